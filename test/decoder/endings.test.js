import { describe, expect, test } from "vitest";
import { createDecoder } from "../../bindings/index.js";
import { concat, syntheticBody, syntheticChunks } from "../support/bodies.js";
import { decode, decodeChunks, ENGINES } from "../support/decode.js";
import { callPiece, callStart, chatBody, chunk, finish, says } from "../support/events.js";
import { callParts } from "../support/parts.js";
import { SAMPLE_TURN, WIRES } from "../support/synthetic.js";

const ending = ({ items, completion }) => [completion.status, items.at(-1).error?.code ?? items.at(-1).type];

test("an empty body is truncated", () => {
  expect(ending(decode(""))).toStrictEqual(["truncated", "truncated"]);
});

test("a provider's error after the finish reason fails the stream, and what came first is kept", () => {
  const error = { message: "Overloaded", code: 529, type: "server_error" };
  const { completion } = decode(chatBody(says("Hi"), callStart(0, "a", "f", '{"a":1}'), finish(), { error }, "[DONE]"));
  expect(completion).toMatchObject({ status: "failed", choice: [{ text: "Hi" }, { id: "a" }] });
  expect(completion.errors).toStrictEqual([
    {
      fatal: true,
      code: "provider",
      message: "Overloaded",
      status: 529,
      providerCode: "server_error",
      kind: "overloaded",
      retryable: true,
      raw: { error },
    },
  ]);
  expect(completion).not.toHaveProperty("final");
});

test.each([
  [
    429,
    { "retry-after": "2" },
    '{"error":{"message":"Slow","code":"rate"}}',
    { message: "HTTP 429: Slow", providerCode: "rate", retryAfterMs: 2000 },
  ],
  [400, {}, '[{"error":{"message":"Bad","status":"INVALID"}}]', { message: "HTTP 400: Bad", providerCode: "INVALID" }],
  [403, { "x-amzn-errortype": "Denied:urn" }, '{"message":"No"}', { message: "HTTP 403: No", providerCode: "Denied" }],
  [502, {}, "<html>\nBad gateway", { message: "HTTP 502: <html> Bad gateway" }],
  [503, {}, "", { message: "HTTP 503" }],
])("HTTP %d gives the provider's message", (status, headers, body, error) => {
  const { completion } = decode(body, { response: { status, headers: new Headers(headers) } });
  expect(completion).toMatchObject({ status: "failed", errors: [{ fatal: true, code: "http", status, ...error }] });
});

test("the request id comes from the response's headers", () => {
  const response = { status: 200, headers: new Headers({ "request-id": "req_1" }) };
  expect(decode(syntheticBody("anthropic"), { response }).completion.final.providerRequestId).toBe("req_1");
});

test("a malformed frame is reported, and the stream goes on", () => {
  const { completion } = decode(chatBody(says("a"), '{"choices":[{"delta"', says("b"), finish()));
  expect(completion).toMatchObject({
    status: "complete",
    choice: [{ text: "ab" }],
    errors: [{ fatal: false, code: "malformed-frame" }],
  });
});

test("a call that may have lost a fragment to a malformed frame is not delivered", () => {
  const lost = JSON.stringify(callPiece(0, "23")).slice(0, -1);
  const { completion } = decode(chatBody(callStart(0, "a", "f", '{"n":1'), lost, callPiece(0, "}"), finish()));
  expect([completion.choice, completion.errors.map((error) => error.code)]).toStrictEqual([
    [],
    ["malformed-frame", "malformed-tool-call"],
  ]);
});

describe.each(ENGINES)("on %s", (engine) => {
  test.each(["cancel", Symbol.dispose])("%s keeps what has arrived, reports nothing and ignores the rest", (method) => {
    const decoder = createDecoder({ engine, events: false });
    decoder.push(
      chatBody(
        ["a", "b", "c"].map(says),
        chunk({ content: "d" }, null, { usage: { prompt_tokens: 3 } }),
        says("e"),
        says("f"),
      ),
    );
    decoder[method]();
    expect([decoder.push(chatBody(finish())), decoder.end()]).toStrictEqual([[], []]);
    expect(decoder.completion()).toMatchObject({
      status: "cancelled",
      choice: [{ text: "abcdef" }],
      usage: { inputTokens: 3 },
      errors: [],
    });
  });

  test.each(WIRES)("a snapshot of %s is current, and changing it changes nothing else", (wire) => {
    const [decoder, reference] = [createDecoder({ engine }), createDecoder({ engine: "ts" })];
    const scramble = (value) => {
      for (const key of typeof value === "object" && value ? Object.keys(value) : []) value[key] = scramble(value[key]);
      return "scrambled";
    };
    for (const frame of syntheticChunks(wire)) {
      scramble(decoder.push(frame));
      scramble(decoder.completion());
      reference.push(frame);
      expect(decoder.completion()).toStrictEqual(reference.completion());
    }
  });

  test.each(WIRES)("%s, cut at any byte, delivers only real calls and is complete only when whole", (wire) => {
    const turn = { ...SAMPLE_TURN, calls: [{ id: "call_0", name: "ping", fragments: [] }, ...SAMPLE_TURN.calls] };
    const bytes = concat(syntheticChunks(wire, turn));
    const whole = decodeChunks([bytes]).completion;
    for (let length = 0; length < bytes.length; length++) {
      const cut = decodeChunks([bytes.subarray(0, length)], { engine });
      const calls = callParts(cut.completion);
      expect(callParts(whole)).toEqual(expect.arrayContaining(calls));
      if (cut.completion.status === "complete") expect(cut.completion.choice).toStrictEqual(whole.choice);
      else expect(ending(cut)).toStrictEqual(["truncated", "truncated"]);
    }
  });
});

test.each([
  [{ wire: "openai" }, "wire must be one of"],
  [{ engine: "gpu" }, "engine must be"],
  [{ choice: -1 }, "choice must be"],
  [{ limits: { parts: 0 } }, "limits.parts must be"],
])("the option %j throws", (options, message) => {
  expect(() => createDecoder(options)).toThrow(message);
});
