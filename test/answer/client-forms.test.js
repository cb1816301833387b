// What clients act on, in their errors and their frames.
import { describe, expect, test } from "vitest";
import { requestOf, translated, upstreamOf } from "../gateway/exchange-support.js";
import { CLIENT_WIRES, eventsOf } from "../gateway/support.js";
import { framesOf, syntheticChunks, utf8 } from "../support/bodies.js";
import { ENGINES } from "../support/decode.js";
import { chunk, finish, says } from "../support/events.js";
import { answer, planOf } from "./support.js";

const CHAT = "openai-chat";
const RESPONSES = "openai-responses";

async function refusal(plan, status, body, headers = {}) {
  const result = await answer(plan, [utf8(JSON.stringify(body))], { head: { status, headers } });
  return { ...result, error: JSON.parse(result.text).error };
}

const quotaFailure = {
  "@type": "type.googleapis.com/google.rpc.QuotaFailure",
  violations: [{ quotaId: "RequestsPerDay" }],
};

test.each([
  [CHAT, 400, { message: "No.", type: "invalid_request_error", param: "top_p", code: null, failed_generation: "x" }],
  [CHAT, 403, { message: "No.", type: "request_forbidden", param: null, code: "unsupported_country_region_territory" }],
  [RESPONSES, 400, { message: "No.", type: "invalid_request_error", param: "input", code: "invalid_value" }],
  ["anthropic", 400, { type: "invalid_request_error", message: "Your credit balance is too low", details: { a: 1 } }],
  [
    "anthropic",
    400,
    { type: "invalid_request_error", message: "input length and `max_tokens` exceed context limit: 9 + 2 > 10" },
  ],
  ["gemini", 429, { code: 429, message: "Spent.", status: "RESOURCE_EXHAUSTED", details: [quotaFailure] }],
  ["gemini", 400, { code: 400, message: "Billing is off.", status: "FAILED_PRECONDITION" }],
])("on %s, the vendor's own refusal %d keeps its members and its rate limits", async (wire, status, error) => {
  const got = await refusal(planOf(wire), status, { error }, { "x-ratelimit-reset-tokens": "1s", "set-cookie": "a" });
  expect([got.status, got.error]).toStrictEqual([status, error]);
  expect([got.headers["x-ratelimit-reset-tokens"], got.headers["set-cookie"]]).toStrictEqual(["1s", undefined]);
});

describe.each(CLIENT_WIRES)("a client on %s, of another wire's host,", (wire) => {
  const from = wire === CHAT ? RESPONSES : CHAT;
  const plan = planOf(wire, { from });
  const saying = (...text) => syntheticChunks(from, { text });

  test.each([
    [500, "false"],
    [400, "true"],
    [429, "true"],
  ])("gets the x-should-retry of a %d", async (status, value) => {
    const { headers } = await refusal(plan, status, { error: { message: "No." } }, { "x-should-retry": value });
    expect(headers["x-should-retry"]).toBe(value);
  });

  test.each([422, 429, 500])("gets an overflow with status %d as a 400", async (status) => {
    const got = await refusal(plan, status, { error: { message: "Too much.", code: "context_length_exceeded" } });
    expect(got.seen.errors).toMatchObject([{ status: 400, kind: "context-length" }]);
  });

  test("can tell a spent quota from a rate limit, and a forbidden request from a bad key", async () => {
    const spent = await refusal(
      plan,
      429,
      { error: { message: "No.", code: "insufficient_quota" } },
      { "retry-after": "5" },
    );
    expect(spent.seen.errors).toMatchObject([{ kind: "quota", retryable: false }]);
    expect(spent.headers["retry-after"]).toBe("5");
    expect((await refusal(plan, 403, { error: { message: "No." } })).text).not.toMatch(
      /invalid_api_key|authentication/i,
    );
  });

  test.each(["sk-secret-0123456789abcdef", "k3y"])("never sees the key %s, nor does the completion", async (secret) => {
    const error = { message: `Bad key ${secret}, which starts "${secret.slice(0, 15)}…"`, param: secret, code: secret };
    const early = await refusal({ ...plan, secret }, 401, { error }, { "x-request-id": secret });
    const late = await answer(
      { ...plan, secret },
      [...saying("a", "b").slice(0, 5), ...framesOf(CHAT, [{ error }])].toSpliced(
        from === CHAT ? 3 : 5,
        from === CHAT ? 2 : 0,
      ),
    );
    for (const { text, headers, completion } of [early, late]) {
      expect(JSON.stringify([text, headers, completion])).not.toContain(secret.slice(0, 12));
      expect(text).toContain("Bad key [redacted], which");
    }
  });

  test.each(ENGINES)("gets line separators escaped, by %s", async (engine) => {
    const pieces = ["a", "é", "b", "c\u2028", "d", "e", "\u2029f", "g", "h\x85", "…"];
    const { text, seen } = await answer(planOf(wire, { from, engine }), saying(...pieces));
    expect(text).not.toMatch(/[\x85\u2028\u2029]/);
    expect(seen.choice[0].text).toBe(pieces.join(""));
  });

  test("does not get a very long name or id in every frame", async () => {
    const long = { model: "m".repeat(1e5), id: "i".repeat(1e5) };
    const events = [{ ...chunk({ content: [] }), ...long }, ...Array(100).fill(says("a")), finish()];
    const { bytes } = await answer(planOf(wire, { from: CHAT, model: undefined }), framesOf(CHAT, events));
    expect(bytes.length).toBeLessThan(1e5);
  });
});

test("param crosses between OpenAI's wires", async () => {
  const { error } = await refusal(planOf(CHAT, { from: RESPONSES }), 400, {
    error: { message: "No.", param: "top_p" },
  });
  expect(error.param).toBe("top_p");
});

test.each([RESPONSES, CHAT])("an overload of %s has no code on which Codex gives up", async (from) => {
  const error = { message: "Busy.", code: "server_is_overloaded" };
  const early = await refusal(planOf(RESPONSES, { from }), 503, { error });
  const late = await answer(planOf(RESPONSES, { from }), [
    ...syntheticChunks(from).slice(0, 6),
    ...framesOf(CHAT, [{ error }]),
  ]);
  for (const { text, seen } of [early, late]) {
    expect([text.includes("server_is_overloaded"), seen.errors[0].kind]).toStrictEqual([false, "overloaded"]);
  }
});

test("a Gemini host's own frames have their line separators escaped", async () => {
  const { text, seen } = await answer(
    planOf("gemini"),
    syntheticChunks("gemini", { text: ["a", "b", "c", "\u2028", "d"] }),
  );
  expect([text.includes("\u2028"), seen.choice[0].text]).toStrictEqual([false, "abc\u2028d"]);
});

test.each([CHAT, "anthropic"].flatMap((from) => [true, false].map((stream) => [from, stream])))(
  "a client that sent functions gets one function_call from %s, with stream %s",
  async (from, stream) => {
    const { text, seen } = await answer(planOf(CHAT, { from, stream, functionCalls: true }), syntheticChunks(from));
    expect(text).not.toContain("tool_calls");
    expect([seen.final.nativeFinishReason, seen.choice.at(-1).function.arguments]).toStrictEqual([
      "function_call",
      { city: "Zürich" },
    ]);
  },
);

test("a host's own function_call passes to a client that sent functions", async () => {
  const events = [
    chunk({ role: "assistant", function_call: { name: "f", arguments: "" } }),
    chunk({ function_call: { arguments: "{}" } }),
    finish("function_call"),
  ];
  const { text } = await answer(planOf(CHAT, { functionCalls: true }), framesOf(CHAT, events));
  expect(eventsOf(text)).toStrictEqual(events);
});

test.each(["gemini", CHAT])("a Gemini stream from %s is a JSON array if its query lacks alt=sse", async (wire) => {
  const read = async (query, chunks = syntheticChunks(wire)) => {
    const { path, body } = requestOf("gemini");
    return translated({ path: path + query, body }, { wire, model: "m" }).respond(upstreamOf(chunks));
  };
  const [array, events] = [await read("?key=k"), await read("?key=k&alt=sse")];
  const parts = (chunks) => chunks.flatMap(({ candidates }) => candidates[0].content.parts.map(({ text }) => text));
  expect(array.headers.get("content-type")).toBe("application/json");
  expect(parts(await array.json())).toStrictEqual(parts(eventsOf(await events.text())));
  expect((await (await read("?key=k", syntheticChunks(wire).slice(0, 3))).json()).at(-1).error.code).toBe(502);
});
