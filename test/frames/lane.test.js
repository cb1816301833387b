import { expect, test } from "vitest";
import { createLane, DataFrame, ModelFrame } from "../../bindings/frames/index.js";
import { collect } from "../support/sources.js";
import { agent, call, custom, event, finished, hasSettled, started, toolCall, user } from "./support.js";

test("only inputs and calls survive a flush", () => {
  const survivors = [event("context", "a"), event("respond", "b"), call("c")];
  const others = [started, finished, agent("hi"), agent("hi", true), user("hi"), custom(1)];
  expect([...others, ...survivors].filter(DataFrame.survivesFlush)).toEqual(survivors);
  expect(DataFrame.fromModel(ModelFrame.fromToolCall(toolCall("c")))).toEqual({
    type: "model",
    frame: { type: "tool-call", toolCall: toolCall("c") },
  });
});

test("a full lane holds senders back, and each read admits the next", async () => {
  const lane = createLane({ capacity: 2 });
  const sends = [1, 2, 3, 4].map((value) => lane.send(custom(value)));
  expect(await Promise.all(sends.map(hasSettled))).toEqual([true, true, false, false]);
  expect(await lane[Symbol.asyncIterator]().next()).toEqual({ done: false, value: custom(1) });
  expect(await Promise.all(sends.map(hasSettled))).toEqual([true, true, true, false]);
});

test("frames keep their order through a lane of one", async () => {
  const lane = createLane({ capacity: 1 });
  const frames = Array.from({ length: 500 }, (_, index) => custom(index));
  const read = collect(lane);
  await Promise.all(frames.map((frame) => lane.send(frame)));
  lane.close();
  expect(await read).toEqual(frames);
});

test("an interrupt flushes earlier frames, waiting ones too, and spares later ones", async () => {
  const lane = createLane({ capacity: 1 });
  const sends = [started, call("a"), agent("x"), event("context", "b"), finished].map((frame) => lane.send(frame));
  lane.interrupt();
  sends.push(lane.send(agent("later")));
  expect(await Promise.all(sends.map(hasSettled))).toEqual([true, true, true, false, true, false]);
  lane.close();
  expect(await collect(lane)).toEqual([call("a"), event("context", "b"), agent("later")]);
});

test("closing releases senders, keeps what they sent and drops what comes later", async () => {
  const lane = createLane({ capacity: 1 });
  const sends = [lane.send(custom(1)), lane.send(custom(2))];
  lane.close();
  await Promise.all([...sends, lane.send(custom(3))]);
  expect([lane.closed, await collect(lane)]).toEqual([true, [custom(1), custom(2)]]);
});

test("a read that was given up does not swallow a frame", async () => {
  const lane = createLane();
  const reader = lane[Symbol.asyncIterator]();
  const abandoned = reader.next();
  await reader.return();
  await lane.send(call("a"));
  lane.close();
  expect([await abandoned, await collect(lane)]).toEqual([{ done: true, value: undefined }, [call("a")]]);
});

test.each([0, -1, Number.NaN])("a capacity of %d is refused", (capacity) => {
  expect(() => createLane({ capacity })).toThrow(new RangeError(`capacity must be at least 1, got ${capacity}`));
});
