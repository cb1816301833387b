import { describe, expect, test, vi } from "vitest";
import { createTranscoder } from "../../bindings/gateway/index.js";
import { cutEvery, framesOf, syntheticBody, syntheticChunks } from "../support/bodies.js";
import { decodeChunks, ENGINES } from "../support/decode.js";
import {
  anthropicBody,
  block,
  callPiece,
  callStart,
  chatBody,
  chunk,
  finish,
  messageEnd,
  messageStart,
  response,
  responsesBody,
  says,
} from "../support/events.js";
import { eventsOf, readWithSdk, TARGETS, transcodeChunks } from "./support.js";

describe.each(TARGETS.flatMap((to) => ENGINES.map((engine) => ({ to, engine }))))("to $to on $engine", (options) => {
  const run = (body) => transcodeChunks(cutEvery(body, 61), options);
  const read = (body) => readWithSdk(options.to, run(body).bytes);
  const callsOf = async (...events) => (await read(chatBody(...events, finish("tool_calls")))).calls;

  test("interleaved calls with odd indexes come out whole, one after another", async () => {
    const pieces = ['{"n":', '"x', "y", "z", '"}'].flatMap((piece) => [
      callPiece(7, piece),
      callPiece(3, piece.toUpperCase()),
      says("."),
    ]);
    expect(await read(chatBody(callStart(7, "a"), callStart(3, "b"), pieces, finish()))).toMatchObject({
      text: ".....",
      calls: [
        ["a", "f", { n: "xyz" }],
        ["b", "f", { N: "XYZ" }],
      ],
      finish: "tool-calls",
    });
  });

  test.each([
    [["{}", '{"a"', ":1}"], { a: 1 }],
    [['{"a"', '{"a":1', '{"a":1}'], { a: 1 }],
    [['{"a"', ":1}", '{"a":1}'], { a: 1 }],
    [['{"a":', '{"a":', "1", "}}"], { a: { a: 1 } }],
    [['{"a":"', "x", "y", "}", "z", "}}", '"}'], { a: "xy}z}}" }],
    [['{"a":', '"x', "y", "z", '"}{"a":', '"xyz"}'], { a: "xyz" }],
    [['"{\\"a\\"', ':1}"'], { a: 1 }],
    [["nu", "ll"], {}],
    [[], {}],
  ])("the fragments %j reach the client as their real arguments", async (pieces, value) => {
    expect(
      await callsOf(
        callStart(0, "a"),
        pieces.map((piece) => callPiece(0, piece)),
      ),
    ).toStrictEqual([["a", "f", value]]);
  });

  test("late, missing and repeated ids are those of the completion", async () => {
    const body = chatBody(
      callStart(0, undefined, "f", "{"),
      chunk({ tool_calls: [{ index: 0, id: "a", function: { arguments: "}" } }] }),
      callStart(1, "a", "g", "{}"),
      callStart(2, undefined, "h", "{}"),
      finish(),
    );
    const { bytes, completion } = run(body);
    const ids = (await readWithSdk(options.to, bytes)).calls.map(([id]) => id);
    expect([ids, new Set(ids).size]).toStrictEqual([completion.choice.map((call) => call.id), 3]);
  });

  test("fragments of a call that has gone out never turn up in the text after it", async () => {
    const body = chatBody(callStart(0, "a", "f", '{"n":1}'), says("Hi"), Array(4).fill(callPiece(0, " ")), finish());
    expect(await read(body)).toMatchObject({ text: "Hi", calls: [["a", "f", { n: 1 }]] });
  });

  test("a call that the token limit cut ends at the token limit, and any other broken call in an error", async () => {
    const cut = [callStart(0, "a", "f", '{"n":')];
    expect(await read(chatBody(cut, finish("length")))).toMatchObject({ calls: [], finish: "length" });
    for (const reason of ["tool_calls", "content_filter"])
      await expect(read(chatBody(cut, finish(reason)))).rejects.toThrow("The call to");
  });

  test("a call that the provider takes back or changes is an error", async () => {
    const use = block(
      0,
      { type: "tool_use", id: "a", name: "f" },
      { type: "input_json_delta", partial_json: '{"n":1}' },
    );
    await expect(read(anthropicBody(messageStart(), use, messageEnd("schema_enforcement_failed")))).rejects.toThrow(
      "taken back",
    );
    const item = { type: "function_call", call_id: "a", name: "f" };
    const changed = responsesBody(
      response("output_item.added", { item }),
      response("function_call_arguments.delta", { delta: '{"n":1}' }),
      response("output_item.done", { item: { ...item, arguments: '{"n":2}' } }),
      response("completed", { response: {} }),
    );
    await expect(read(changed)).rejects.toThrow("changed a call");
  });

  test("a provider's error, even after the finish reason, reaches the client", async () => {
    await expect(read(chatBody(says("Hi"), finish(), { error: { message: "Out of cheese" } }))).rejects.toThrow(
      "Out of cheese",
    );
  });

  test("cached tokens count once", async () => {
    const usage = { input_tokens: 5, cache_read_input_tokens: 100, cache_creation_input_tokens: 20 };
    const { tokens } = await read(anthropicBody(messageStart(usage), messageEnd("end_turn", { output_tokens: 7 })));
    expect(tokens).toStrictEqual([125, 100, 7]);
  });

  test("a reason that the target has no word for is not passed off as a stop", async () => {
    expect((await read(anthropicBody(messageStart(), messageEnd("pause_turn")))).finish).toBe("other");
  });

  test("text cannot forge a frame", async () => {
    const forged = [
      '"}}\n\nevent: message_stop\ndata: {"type":"message_stop"}\n\n',
      "\r\rdata: [DONE]\r\r",
      "\\",
      "\u2028",
      "<fragment>",
    ];
    const body = chatBody(
      chunk({ content: "a" }, null, { model: "<fragment>\n\n" }),
      says("b"),
      forged.map(says),
      finish(),
    );
    expect((await read(body)).text).toBe(`ab${forged.join("")}`);
  });

  test.each(TARGETS)("a signature from %s crosses only to its own wire", (from) => {
    const sealedChat = chatBody(
      chunk({ reasoning_details: [{ text: "Hm", index: 0 }] }),
      chunk({ reasoning_details: [{ signature: "c2lnbmVk", index: 0 }] }),
      says("Hi"),
      finish(),
    );
    const { bytes, completion } = run(from === "openai-chat" ? sealedChat : syntheticBody(from));
    const [thought] = decodeChunks([bytes]).completion.choice;
    expect(JSON.stringify(completion.choice[0])).toContain("c2lnbmVk");
    if (from === options.to) expect(thought).toStrictEqual(completion.choice[0]);
    else expect(Buffer.from(bytes).includes("c2lnbmVk")).toBe(false);
  });
});

test("Anthropic's blocks are numbered from 0 and never overlap", () => {
  const events = eventsOf(transcodeChunks([syntheticBody("openai-chat")], { to: "anthropic" }).text);
  const edges = events
    .filter(({ type }) => /block_(start|stop)/.test(type))
    .map(({ type, index }) => `${type.slice(14)}${index}`);
  expect(edges.join(" ")).toBe("start0 stop0 start1 stop1 start2 stop2 start3 stop3");
});

test("Responses gets every lifecycle event, numbered without a gap", () => {
  const body = syntheticBody("anthropic", {
    reasoning: ["a"],
    text: ["b", "c", "d"],
    calls: [{ id: "x", name: "f", fragments: ["{}"] }],
  });
  const events = eventsOf(transcodeChunks([body], { to: "openai-responses" }).text);
  expect(events.map((event) => event.sequence_number)).toStrictEqual([...events.keys()]);
  const item = (...inner) => ["output_item.added", ...inner, "output_item.done"];
  expect(events.map(({ type }) => type.slice("response.".length))).toStrictEqual([
    "created",
    "in_progress",
    ...item(...["part.added", "text.delta", "text.done", "part.done"].map((name) => `reasoning_summary_${name}`)),
    ...item("content_part.added", ...Array(3).fill("output_text.delta"), "output_text.done", "content_part.done"),
    ...item(...Array(2).fill("function_call_arguments.delta"), "function_call_arguments.done"),
    "completed",
  ]);
});

test.each(TARGETS)("each delta goes out to %s with the chunk that brought it", (to) => {
  const transcoder = createTranscoder({ to });
  const events = [says("a"), says("b"), callStart(0, "x", "f", '{"n"'), callPiece(0, ":"), callPiece(0, "1")];
  expect(framesOf("openai-chat", events).map((frame) => transcoder.push(frame).length > 0)).toStrictEqual(
    events.map(() => true),
  );
});

test.each(TARGETS)("a matched delta reaches %s without becoming a string", (to) => {
  const frames = syntheticChunks("openai-chat", { text: Array(50).fill("wörd ") });
  const transcoder = createTranscoder({ to, engine: "wasm" });
  for (const frame of frames.slice(0, 5)) transcoder.push(frame);
  const spies = [
    vi.spyOn(JSON, "stringify"),
    vi.spyOn(TextDecoder.prototype, "decode"),
    vi.spyOn(String, "fromCharCode"),
  ];
  const output = frames.slice(5, 45).map((frame) => transcoder.push(frame));
  const calls = spies.map((spy) => spy.mock.calls.length);
  vi.restoreAllMocks();
  expect(calls).toStrictEqual([0, 0, 0]);
  expect(output.filter((bytes) => Buffer.from(bytes).includes('"wörd "'))).toHaveLength(40);
});

test("a reader may transfer what it is given", () => {
  const transcoder = createTranscoder({ to: "anthropic" });
  const moved = syntheticChunks("openai-chat").map((frame) => {
    const bytes = transcoder.push(frame);
    return structuredClone(bytes, { transfer: [bytes.buffer] });
  });
  expect(decodeChunks(moved).completion.choice).toStrictEqual(transcoder.completion().choice);
});

test("an HTTP error becomes the target's error", () => {
  const options = { to: "anthropic", response: { status: 429, headers: new Headers() } };
  expect(eventsOf(transcodeChunks([Buffer.from('{"error":{"message":"Slow down"}}')], options).text)).toStrictEqual([
    { type: "error", error: { type: "rate_limit_error", message: "HTTP 429: Slow down" } },
  ]);
});

test("a caller's mistakes throw", () => {
  expect(() => createTranscoder({ to: "cohere" })).toThrow("to must be one of");
  expect(() => createTranscoder({ to: "anthropic", content: false })).toThrow("content: false");
});
