import { describe, expect, test, vi } from "vitest";
import { splitCallId } from "../../bindings/codec/answer/envelope-marker.js";
import { errorResponse, openExchange, RequestError } from "../../bindings/gateway/index.js";
import { concat, framesOf, syntheticChunks, utf8 } from "../support/bodies.js";
import { callPiece, callStart, finish, says } from "../support/events.js";
import { ofType } from "../support/parts.js";
import { collect, idle } from "../support/sources.js";
import { SAMPLE_TURN, WIRES } from "../support/synthetic.js";
import { CLIENT_MODEL, HISTORY_OF, readAnswer, requestOf, translated, upstreamOf } from "./exchange-support.js";
import { CLIENT_WIRES, eventsOf, readWithSdk } from "./support.js";

const OLLAMA = { wire: "ollama", model: "m" };
const CHAT = { wire: "openai-chat", model: "m" };
const lines = (...values) => values.map((value) => utf8(`${JSON.stringify(value)}\n`));
const saying = (content, done = false) => ({ model: "m", message: { role: "assistant", content }, done });
const chatFrames = (...events) => framesOf("openai-chat", [...events, "[DONE]"]);
const textOf = ({ choice }) => choice.map((part) => part.text ?? "").join("");
const withUsage = (wire) => (wire === "openai-chat" ? { stream_options: { include_usage: true } } : {});

describe.each(CLIENT_WIRES.flatMap((wire) => [true, false].map((stream) => [wire, stream])))(
  "a client on %s, with stream %s,",
  (wire, stream) => {
    const open = (target = OLLAMA) => translated(requestOf(wire, { stream, ...(stream && withUsage(wire)) }), target);

    test.each(WIRES.filter((other) => other !== wire))("gets the answer of %s in its own form", async (upstream) => {
      const { respond, completion } = open({ wire: upstream, model: "m" });
      const response = await respond(upstreamOf(syntheticChunks(upstream)));
      expect(response.headers.get("content-type")).toBe(stream ? "text/event-stream" : "application/json");
      const answer = await readAnswer(response, wire);
      const calls = ({ choice }) =>
        ofType(choice, "tool-call").map(({ id, function: called }) => [splitCallId(id).id, called.arguments]);
      expect([answer.status, answer.model, textOf(answer), calls(answer), answer.usage]).toStrictEqual([
        "complete",
        CLIENT_MODEL,
        SAMPLE_TURN.text.join(""),
        calls(await completion),
        (await completion).usage,
      ]);
    });

    test.each([
      [429, "Rate limit reached", "rate-limit", 429],
      [400, "prompt is too long: 9 tokens > 8 maximum", "context-length", 400],
      [400, "This model's maximum context length is 8 tokens", "context-length", 400],
      [503, "Overloaded", "overloaded", wire === "anthropic" ? 529 : 503],
      [401, "Bad key", "auth", 401],
      [307, "Moved", "server", 502],
    ])("learns the meaning of the refusal %d %s", async (status, message, kind, expected) => {
      const headers = { "retry-after": "7", "x-request-id": "req_1" };
      const response = await open().respond(upstreamOf(lines({ error: { message } }), { status, headers }));
      expect((await readAnswer(response, wire)).errors).toMatchObject([
        { kind, status: expected, retryAfterMs: 7000, requestId: "req_1", message: expect.stringContaining(message) },
      ]);
    });

    test("gets an error that precedes all content as an HTTP error, and a later one in its stream", async () => {
      const failing = (...before) => open().respond(upstreamOf(lines(...before, { error: "It broke" })));
      const [early, late] = [await failing(saying("")), await failing(saying("Hel"))];
      expect([early.ok, late.ok]).toStrictEqual([false, stream]);
      for (const response of [early, late]) {
        expect((await readAnswer(response, wire)).errors.at(-1).message).toContain("It broke");
      }
    });

    test("is not told of success when the upstream breaks off", async () => {
      const { respond, completion } = open();
      const answer = await readAnswer(
        await respond(upstreamOf(lines(saying("Hel")), { ending: new Error("reset") })),
        wire,
      );
      expect(answer.status).toBe("failed");
      expect(await completion).toMatchObject({ choice: [{ text: "Hel" }], errors: [{ code: "transport" }] });
    });

    test("ends the upstream by aborting before any content", async () => {
      const [{ respond, completion }, upstream, client] = [
        open(),
        upstreamOf([], { ending: "hang" }),
        new AbortController(),
      ];
      const answer = respond(upstream, { signal: client.signal });
      client.abort();
      expect([(await answer).status, (await completion).status]).toStrictEqual([499, "cancelled"]);
      await vi.waitFor(() => expect(upstream.source.cancelled).toBe(true));
    });

    test("has its answer without the end of the upstream's body, which is then cancelled", async () => {
      const upstream = upstreamOf(lines(saying("Hello", true)), { ending: "hang" });
      expect(textOf(await readAnswer(await open().respond(upstream), wire))).toBe("Hello");
      await vi.waitFor(() => expect(upstream.source.cancelled).toBe(true), 5000);
    });

    test("gets a refusal whose body stalls", async () => {
      const upstream = upstreamOf([], { status: 429, ending: "hang" });
      expect((await open().respond(upstream, { keepAliveMs: 10 })).status).toBe(429);
      await vi.waitFor(() => expect(upstream.source.cancelled).toBe(true));
    });
  },
);

describe.each(CLIENT_WIRES)("a client on %s", (wire) => {
  test("reads past keep-alives, before the first content and after it", async () => {
    const frames = lines(...["a", "b", "c", "d", "e"].map((text) => saying(text)), saying("f", true));
    const written = [];
    const sink = { writeHead() {}, write: (bytes) => written.push(bytes), end() {} };
    vi.useFakeTimers();
    const responder = translated(requestOf(wire, withUsage(wire)), OLLAMA).createResponder(
      { statusCode: 200, headers: {} },
      sink,
    );
    for (const frame of frames) {
      const before = written.length;
      vi.advanceTimersByTime(15_000);
      expect(written.length).toBe(before + 1);
      responder.push(frame);
    }
    expect([responder.finished, vi.getTimerCount()]).toStrictEqual([true, 0]);
    vi.useRealTimers();
    expect((await readWithSdk(wire, concat(written))).text).toBe("abcdef");
    if (wire !== "openai-responses") return;
    const restated = ofType(eventsOf(Buffer.concat(written).toString()), "response.in_progress");
    expect(restated.at(-1).response.output[0].content[0].text).toBe("abcde");
  });

  test("holds the upstream back while it does not read, and ends it by hanging up", async () => {
    const { respond, completion } = translated(requestOf(wire), OLLAMA);
    const upstream = upstreamOf(lines(...Array(50).fill(saying("a"))));
    const { body } = await respond(upstream);
    await idle();
    expect(upstream.source.pulls).toBe(1);
    await body.cancel();
    expect([(await completion).status, upstream.source.cancelled]).toStrictEqual(["cancelled", true]);
  });

  test("gets an answer on its own wire as it came, without the gateway's account", async () => {
    const request = requestOf(wire, withUsage(wire));
    const { respond, completion, sent, changes } = translated(request, { wire, model: CLIENT_MODEL });
    const headers = { "x-request-id": "req_1", "set-cookie": "a=b", "content-length": "1" };
    const response = await respond(upstreamOf(syntheticChunks(wire), { headers }));
    expect([sent, changes]).toStrictEqual([request.body, []]);
    expect([...response.headers.keys()]).toStrictEqual([
      "cache-control",
      "content-type",
      ...(wire === "anthropic" ? ["request-id"] : []),
      "x-accel-buffering",
      "x-request-id",
    ]);
    expect(concat(await collect(response.body))).toStrictEqual(concat(syntheticChunks(wire)));
    expect((await completion).status).toBe("complete");
  });

  test("gets a RequestError in its own form", async () => {
    const response = errorResponse(new RequestError("Too much", 413), wire);
    expect([response.status, (await response.json()).error.message]).toStrictEqual([413, "Too much"]);
  });

  test("never sees a call id twice in one conversation", async () => {
    const upstream = wire === "openai-chat" ? "anthropic" : "openai-chat";
    const turn = { calls: [{ id: "call_0", name: "f", fragments: ["{}"] }] };
    const [history, ids] = [[], new Set()];
    for (let round = 0; round < 3; round++) {
      const { respond } = translated(requestOf(wire, { stream: false, history }), { wire: upstream, model: "m" });
      const response = await respond(upstreamOf(syntheticChunks(upstream, turn)));
      history.push(...HISTORY_OF[wire](await response.clone().json()));
      ids.add((await readAnswer(response, wire)).choice[0].id);
    }
    expect(ids.size).toBe(3);
  });
});

test.each([true, false])("custom and namespaced calls return in the client's form, with stream %s", async (stream) => {
  const search = { type: "function", name: "search", parameters: { type: "object" } };
  const tools = [
    { type: "custom", name: "patch" },
    { type: "namespace", name: "mail", description: "Mail", tools: [search] },
  ];
  const { respond, sent } = translated(requestOf("openai-responses", { stream, tools }), { ...CHAT, provider: "vllm" });
  const [patch, mail] = sent.tools.map((tool) => tool.function.name);
  const calls = [callStart(0, "a", patch, '{"input":'), callPiece(0, '"x\\ny"}'), callStart(1, "b", mail, '{"q":1}')];
  const answer = await readAnswer(await respond(upstreamOf(chatFrames(...calls, finish()))), "openai-responses");
  expect(answer.choice).toMatchObject([
    { function: { name: "patch", arguments: "x\ny" }, additionalParams: { custom: true } },
    { function: { name: "search", arguments: { q: 1 } }, additionalParams: { namespace: "mail" } },
  ]);
});

test.each(["anthropic", "gemini"])("a whole answer for %s keeps the digits of a big integer", async (wire) => {
  const { respond } = translated(requestOf(wire, { stream: false }), CHAT);
  const response = await respond(upstreamOf(chatFrames(callStart(0, "a", "f", '{"n":\n9007199254740993}'), finish())));
  expect(await response.text()).toContain("9007199254740993");
});

test("a Chat client gets usage only if it asked for it", async () => {
  const choiceCounts = async (more) => {
    const response = await translated(requestOf("openai-chat", more), OLLAMA).respond(
      upstreamOf(lines(saying("a", true))),
    );
    return eventsOf(await response.text()).flatMap((event) => (event.usage ? event.choices.length : []));
  };
  expect([await choiceCounts(), await choiceCounts({ stream_options: { include_usage: true } })]).toStrictEqual([
    [],
    [0],
  ]);
});

test("a Gemini client gets a late error again as a last chunk of its own", async () => {
  const { respond } = translated(requestOf("gemini"), CHAT);
  const chunks = await collect(
    (await respond(upstreamOf(chatFrames(says("a"), { error: { message: "It broke" } })))).body,
  );
  expect(JSON.parse(Buffer.from(chunks.at(-1))).error.message).toBe("It broke");
});

test("a request id that no header can hold is left out", () => {
  const { headers } = errorResponse(
    { fatal: true, code: "provider", message: "m", requestId: "a\r\nb: c" },
    "anthropic",
  );
  expect([...headers.keys()]).toStrictEqual(["content-type"]);
});

test("headers that switch on a wire's features go only to that wire", () => {
  const { path, body } = requestOf("anthropic");
  const headers = new Headers({ "anthropic-beta": "new-1", "x-api-key": "k" });
  const exchange = openExchange(utf8(JSON.stringify(body)), { path, headers });
  const [own, other] = [{ wire: "anthropic" }, CHAT].map((target) => exchange.translate(target).headers);
  expect([own["anthropic-beta"], own["x-api-key"], other["anthropic-beta"]]).toStrictEqual([
    "new-1",
    undefined,
    undefined,
  ]);
});

test.each([null, ""])("an upstream with the body %j is a failure", async (body) => {
  const { respond, completion } = translated(requestOf("anthropic"), CHAT);
  expect([(await respond(new Response(body))).status, (await completion).status]).toStrictEqual([502, "truncated"]);
});

test("a Gemini client may hang up between an error and its repeat", async () => {
  const upstream = upstreamOf(chatFrames(says("a"), { error: { message: "It broke" } }));
  const reader = (await translated(requestOf("gemini"), CHAT).respond(upstream)).body.getReader();
  vi.useFakeTimers();
  await reader.read();
  expect(Buffer.from((await reader.read()).value).toString()).toContain("It broke");
  await reader.cancel();
  expect(() => vi.runAllTimers()).not.toThrow();
  vi.useRealTimers();
});

test("Chat's older functions are listed as a change across wires", () => {
  const request = requestOf("openai-chat", { functions: [{ name: "f" }] });
  const { changes } = translated(request, { wire: "ollama", model: "m" });
  expect(changes).toMatchObject([{ kind: "rewritten", what: "tool", message: "functions go as tools" }]);
});

test.each([
  ["its path or its wire", () => openExchange(utf8("{}"))],
  ["path must be a string", () => openExchange(utf8("{}"), { path: new URL("http://127.0.0.1/v1/messages") })],
  ["model must be a string", () => translated(requestOf("anthropic"), { wire: "gemini", model: 7 })],
  ["awaited", () => translated(requestOf("anthropic"), CHAT).respond(Promise.resolve(upstreamOf([])))],
])("a wrong argument is named: %s", async (message, call) => {
  await expect(async () => call()).rejects.toThrow(message);
});

test("a caller's mistakes reject, and cancel the upstream", async () => {
  for (const [chunk, options, message] of [
    [{}, {}, "Uint8Array"],
    [utf8(""), { keepAliveMs: 0 }, "keepAliveMs"],
  ]) {
    const upstream = upstreamOf([chunk], { ending: "hang" });
    await expect(translated(requestOf("anthropic"), CHAT).respond(upstream, options)).rejects.toThrow(message);
    await vi.waitFor(() => expect(upstream.source.cancelled).toBe(true));
  }
});
