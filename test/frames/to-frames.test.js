import { expect, test, vi } from "vitest";
import { toFrames } from "../../bindings/frames/index.js";
import { IncompleteStreamError, stream } from "../../bindings/index.js";
import { syntheticBody, utf8 } from "../support/bodies.js";
import { text } from "../support/parts.js";
import { collect } from "../support/sources.js";
import { syntheticFrames, WIRES } from "../support/synthetic.js";
import { agent, call, finished, started, toolCall } from "./support.js";

const whole = (id) => ({ type: "tool-call", toolCall: toolCall(id), internalCallId: `internal-${id}` });
const final = { type: "final", final: {} };

async function* itemsOf(...items) {
  yield* items;
}

test.each(WIRES)("reasoning is never a transcript on %s", async (wire) => {
  const body = syntheticBody(wire, { reasoning: ["Hm."], signature: "c2ln", text: ["Hel", "lo"] });
  expect(await collect(toFrames(stream(body)))).toEqual([
    started,
    agent("Hel"),
    agent("Hello"),
    agent("Hello", true),
    finished,
  ]);
});

test("text and calls keep their interleaving", async () => {
  const frames = await collect(toFrames(itemsOf(text("A"), whole("a"), text("B"), whole("b"), final)));
  expect(frames).toEqual([started, agent("A"), call("a"), agent("A B"), call("b"), agent("A B", true), finished]);
});

test("a generation with only calls has no transcript", async () => {
  expect(await collect(toFrames(itemsOf(text(""), whole("a"), final)))).toEqual([started, call("a"), finished]);
});

test("a recoverable error does not fail the generation", async () => {
  const error = { type: "error", error: { fatal: false, code: "malformed-frame", message: "bad" } };
  expect(await collect(toFrames(itemsOf(error, final)))).toEqual([started, finished]);
});

test("a cut stream throws with its completion in place of the ending", async () => {
  const items = stream(
    syntheticFrames("openai-chat", { text: ["Hel", "lo"] })
      .slice(0, 2)
      .join(""),
  );
  const frames = [];
  const error = await collect(toFrames(items), frames).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(IncompleteStreamError);
  expect([frames, error.completion]).toEqual([[started, agent("Hel")], items.completion()]);
});

test("a fatal error among bare items throws too", async () => {
  const error = { fatal: true, code: "provider", message: "Overloaded" };
  await expect(collect(toFrames(itemsOf({ type: "error", error })))).rejects.toMatchObject({
    message: "Overloaded",
    completion: { status: "failed", errors: [error] },
  });
});

test("a cancelled stream just ends", async () => {
  const items = stream(syntheticBody("anthropic", { text: ["Hel", "lo"] }));
  const frames = [];
  for await (const frame of toFrames(items)) if (frames.push(frame) === 2) items.cancel();
  expect(frames).toEqual([started, agent("Hel")]);
});

test.each([1, 2])("leaving at frame %d cancels the source", async (count) => {
  const cancel = vi.fn();
  const opening = utf8(
    syntheticFrames("openai-chat", { text: ["Hel"] })
      .slice(0, 2)
      .join(""),
  );
  const source = new ReadableStream({ start: (controller) => controller.enqueue(opening), cancel });
  const frames = [];
  for await (const frame of toFrames(stream(source))) if (frames.push(frame) === count) break;
  expect(cancel).toHaveBeenCalledOnce();
});
