import { describe, expect, test } from "vitest";
import { fold, IncompleteStreamError } from "../../bindings/index.js";
import { concat, syntheticBody, syntheticChunks } from "../support/bodies.js";
import { collect, idle } from "../support/sources.js";
import { asking, calling, outline, saying, staged, stalled } from "./staged.js";
import { agent, call, custom, event, finished, result, started, user } from "./support.js";

const LONG_TEXT = Array(300).fill("a");

describe("inputs", () => {
  test("a final user transcript starts a generation, and the conversation is kept", async () => {
    const { frames, requests, send } = staged([saying("Hel", "lo")]);
    await send(user("Hi"));
    expect(frames).toEqual([started, agent("Hel"), agent("Hello"), agent("Hello", true), finished]);
    await send(user("Bye"));
    expect(requests).toEqual([["Hi"], ["Hi", ["Hello"], "Bye"]]);
  });

  test("other frames pass through, and a blank utterance does nothing", async () => {
    const { stage, frames, send } = staged([]);
    const others = [custom(1), user("H", false), agent("Hi", true), call("a"), started];
    await send(...others, user(" "));
    expect([frames, stage.history]).toEqual([others, []]);
  });

  test("context only adds to the history, and respond also generates", async () => {
    const { stage, requests, send } = staged([]);
    await send(event("context", "one"));
    expect([requests, stage.history]).toEqual([[], [{ role: "user", text: "[door/bell] one" }]]);
    await send(event("respond", "two"));
    expect(requests).toEqual([["[door/bell] one", "[door/bell] two"]]);
  });

  test("inputs during a generation follow it, and one generation answers them all", async () => {
    const reply = stalled({ text: ["Well"], calls: calling("a") });
    const { requests, send } = staged([reply.source]);
    await send(user("Hi"), user("And"), result("respond", "a", "A"), event("context", "ring"));
    expect(requests).toEqual([["Hi"]]);
    reply.finish();
    await idle();
    expect(requests).toEqual([
      ["Hi"],
      ["Hi", ["Well", "a", { toolCallId: "a", content: "A" }], "And", "[door/bell] ring"],
    ]);
  });

  test.each([
    ["a respond input", [result("respond", "b", "B", { isError: true })], []],
    ["a user transcript", [result("context", "b", "B", { isError: true }), user("And")], ["And"]],
  ])("%s waits for outstanding results", async (_, inputs, later) => {
    const { requests, send } = staged([asking("a", "b")]);
    await send(user("Hi"), ...inputs);
    expect(requests).toHaveLength(1);
    await send(result("context", "a", "A"));
    const results = [
      { toolCallId: "b", content: "B", isError: true },
      { toolCallId: "a", content: "A" },
    ];
    expect(requests[1]).toStrictEqual(["Hi", ["a", "b", ...results], ...later]);
  });

  test("after a barge-in the user does not wait for a tool, whose result becomes an event", async () => {
    const { stage, requests, send } = staged([asking("a"), saying("Fine")]);
    await send(user("Hi"));
    stage.interrupt();
    await send(user("Never mind"), result("respond", "a", "A"));
    expect(requests[2]).toEqual(["Hi", ["a"], "Never mind", ["Fine"], "[lookup/tool-result a] A"]);
  });

  test("a second result and a result without a call become events", async () => {
    const { stage, send } = staged([asking("a")]);
    await send(user("Hi"), result("context", "a", "started"), result("context", "a", "no", { isError: true }));
    await send(result("context", "z", "Z"));
    expect(outline(stage.history)).toEqual([
      "Hi",
      ["a", { toolCallId: "a", content: "started" }],
      "[lookup/tool-error a] no",
      "[lookup/tool-result z] Z",
    ]);
  });

  test("a given history is resumed and left unchanged", async () => {
    const history = [
      { role: "user", text: "Hi" },
      { role: "assistant", completion: await fold(asking("a")) },
    ];
    const { requests, send } = staged([], { history });
    await send(result("respond", "a", "A"));
    expect(requests).toEqual([["Hi", ["a", { toolCallId: "a", content: "A" }]]]);
    expect(outline(history)).toEqual(["Hi", ["a"]]);
  });

  test("decode options reach the decoder", async () => {
    const body = syntheticBody("openai-chat", { text: ["<think>Hm</think>", "Yes"] });
    const { frames, send } = staged([body], { decode: { thinkTags: true } });
    await send(user("Hi"));
    expect(frames).toEqual([started, agent("Yes"), agent("Yes", true), finished]);
  });
});

describe("failure", () => {
  const offline = new Error("offline");
  const throwing = () => {
    throw offline;
  };

  test.each([
    ["throws", throwing, offline],
    ["rejects", () => Promise.reject(offline), offline],
    ["gets a 429", () => new Response("Slow down", { status: 429 }), expect.any(IncompleteStreamError)],
  ])("the stage lives on when generate %s", async (_, reply, error) => {
    const { stage, frames, errors, send } = staged([reply]);
    await send(user("Hi"), user("Again"));
    expect(errors).toEqual([error]);
    expect(frames).toEqual([started, started, agent("Done"), agent("Done", true), finished]);
    expect(outline(stage.history)).toEqual(["Hi", "Again", ["Done"]]);
  });

  test("a cut generation keeps its text and calls, and never finishes", async () => {
    const cut = concat(syntheticChunks("anthropic", { text: ["Well"], calls: calling("a") }).slice(0, -2));
    const { stage, frames, errors, send } = staged([cut]);
    await send(user("Hi"));
    expect(frames).toEqual([started, agent("Well"), call("a")]);
    expect(outline(stage.history)).toEqual(["Hi", ["Well", "a"]]);
    expect(errors.map((error) => error.completion)).toEqual([stage.history[1].completion]);
  });
});

describe("an interrupt", () => {
  test("aborts the request, and keeps calls with their signed reasoning", async () => {
    const reply = stalled({ reasoning: ["Hm."], signature: "c2ln", text: ["Let me see"], calls: calling("a") });
    const { stage, signals, errors, send } = staged([reply.source]);
    await send(user("Hi"));
    stage.interrupt({ heardChars: 3.9 });
    expect(stage.history[1].completion).toMatchObject({
      status: "cancelled",
      choice: [{ content: [{ type: "text", text: "Hm.", signature: "c2ln" }] }, { text: "Let" }, { id: "a" }],
    });
    await idle();
    expect([signals[0].aborted, reply.cancel.mock.calls.length, errors]).toEqual([true, 1, []]);
  });

  test.each([
    [{}, ["Hi", ["Hi 😀 there", ""]]],
    [{ heardChars: 4 }, ["Hi", ["Hi "]]],
    [{ unheardChars: 7 }, ["Hi", ["Hi "]]],
    [{ heardChars: 0 }, ["Hi"]],
  ])("with %j cuts a finished generation, and no later one cuts it further", async (heard, expected) => {
    const { stage, send } = staged([syntheticBody("gemini", { text: ["Hi 😀 there"], signature: "c2ln" })]);
    await send(user("Hi"));
    const before = stage.history;
    for (const options of [heard, { heardChars: 0 }, { unheardChars: 99 }]) stage.interrupt(options);
    expect([outline(stage.history), outline(before)]).toEqual([expected, ["Hi", ["Hi 😀 there", ""]]]);
  });

  test("by default keeps the text that was read", async () => {
    const { stage, send } = staged([saying("One ", "two ", "three")], { read: false });
    await send(user("Hi"));
    for await (const frame of stage.frames) if (frame.transcript?.text === "One two ") break;
    stage.interrupt();
    expect(outline(stage.history)).toEqual(["Hi", ["One two "]]);
  });

  test("emits the calls that were decoded behind a full lane", async () => {
    const body = syntheticBody("anthropic", { text: LONG_TEXT, calls: calling("a", "b") });
    const { stage, send } = staged([body], { read: false });
    await send(user("Hi"), custom("before"));
    stage.interrupt({ heardChars: 2 });
    await send(custom("after"));
    stage.close();
    expect(await collect(stage.frames)).toEqual([call("a"), call("b"), custom("after")]);
    expect(outline(stage.history)).toEqual(["Hi", ["aa", "a", "b"]]);
  });

  test("does not wait for a request that ignores its signal, and cancels the response when it comes", async () => {
    const late = stalled({ text: ["Too late"] });
    let respond;
    const { stage, frames, send } = staged([new Promise((resolve) => (respond = resolve))]);
    await send(user("Hi"), user("Hello?"));
    stage.interrupt();
    respond(late.source);
    await idle();
    expect(frames).toEqual([started, started, agent("Done"), agent("Done", true), finished]);
    expect(late.cancel).toHaveBeenCalledOnce();
  });

  test("is no error, though the aborted request rejects", async () => {
    const request = (signal) => new Promise((_, reject) => signal.addEventListener("abort", reject));
    const { stage, errors, send } = staged([request]);
    await send(user("Hi"));
    stage.interrupt({ heardChars: 0 });
    await idle();
    expect([errors, outline(stage.history)]).toEqual([[], ["Hi"]]);
  });

  test("leaves earlier generations whole", async () => {
    const { stage, send } = staged([saying("First"), new Promise(() => {})]);
    await send(user("Hi"), user("More"));
    stage.interrupt({ heardChars: 0 });
    expect(outline(stage.history)).toEqual(["Hi", ["First"], "More"]);
  });

  test.each([
    ["cuts the generation being read and silences the next", { text: ["Next"] }, ["Hi", ["Fi"], "More"]],
    [
      "spares the turns that later signed thinking is bound to",
      { reasoning: ["Hm."], signature: "c2ln", text: ["Next"], calls: calling("a") },
      ["Hi", ["First"], "More", ["reasoning", "a"]],
    ],
  ])("behind a slow reader %s", async (_, next, expected) => {
    const { stage, send } = staged([saying("First"), syntheticBody("anthropic", next)], { read: false });
    await send(user("Hi"), user("More"));
    await stage.frames[Symbol.asyncIterator]().next();
    stage.interrupt({ heardChars: 2 });
    expect(outline(stage.history)).toEqual(expected);
  });

  test.each([
    [{ heardChars: -1 }, new RangeError("heardChars must be at least 0, got -1")],
    [{ heardChars: Number.NaN }, new RangeError("heardChars must be at least 0, got NaN")],
    [{ unheardChars: -1 }, new RangeError("unheardChars must be at least 0, got -1")],
    [{ heardChars: 1, unheardChars: 1 }, new TypeError("Give either heardChars or unheardChars, not both")],
  ])("refuses %o", (options, error) => {
    expect(() => staged([]).stage.interrupt(options)).toThrow(error);
  });
});

describe("the reader", () => {
  test("holds the response back when it stops, and loses nothing when it returns", async () => {
    let pulled = 0;
    async function* source() {
      for (const chunk of syntheticChunks("ollama", { text: LONG_TEXT })) {
        pulled++;
        yield chunk;
      }
    }
    const { stage, send } = staged([source()], { read: false });
    await send(user("Hi"));
    expect(pulled).toBe(64);
    const frames = collect(stage.frames);
    await idle();
    stage.close();
    const partials = LONG_TEXT.map((_, index) => agent("a".repeat(index + 1)));
    expect(await frames).toEqual([started, ...partials, agent(LONG_TEXT.join(""), true), finished]);
  });

  test("can await send from its own loop while the lane is full", async () => {
    const body = syntheticBody("anthropic", { text: LONG_TEXT, calls: calling("a") });
    const { stage, send } = staged([body], { read: false });
    await send(user("Hi"));
    const atFinish = [];
    for await (const { frame, transcript } of stage.frames) {
      if (transcript?.text === "a") for (let count = 0; count < 200; count++) await stage.send(custom(count));
      if (frame?.type === "tool-call") await stage.send(result("respond", "a", "A"));
      if (frame?.type === "generation-finished" && atFinish.push(outline(stage.history)) === 2) stage.close();
    }
    expect(atFinish[1]).toEqual(["Hi", [LONG_TEXT.join(""), "a", { toolCallId: "a", content: "A" }], ["Done"]]);
  });
});

test("close aborts the request, ends the frames, keeps inputs and starts nothing more", async () => {
  const reply = stalled({ text: ["Well"] });
  const { stage, requests, signals, errors, reading, send } = staged([reply.source]);
  await send(user("Hi"), user("And"));
  stage.close();
  stage.close();
  stage.interrupt({ heardChars: 0 });
  await send(user("Ignored"), custom(1));
  expect(await reading).toEqual([started, agent("Well")]);
  expect(outline(stage.history)).toEqual(["Hi", ["Well"], "And"]);
  expect([requests.length, signals[0].aborted, reply.cancel.mock.calls.length, errors]).toEqual([1, true, 1, []]);
});
