import { Readable } from "node:stream";
import { describe, expect, test, vi } from "vitest";
import { fold, IncompleteStreamError, stream } from "../../bindings/index.js";
import { concat, syntheticChunks } from "../support/bodies.js";
import { decode } from "../support/decode.js";
import { numberMinted } from "../support/minted.js";
import { collect, idle, watchedStream } from "../support/sources.js";
import { syntheticEvents, WIRES } from "../support/synthetic.js";

const chunks = syntheticChunks("openai-chat");
const bytes = concat(chunks);
const expected = decode(bytes);

test.each(
  Object.entries({
    "a Response": () => new Response(bytes),
    "a ReadableStream": () => watchedStream(chunks).readable,
    bytes: () => bytes,
    "a string": () => new TextDecoder().decode(bytes),
    "a Node stream": () => Readable.from(chunks),
  }),
)("%s is a source", async (_, open) => {
  expect(await fold(open())).toStrictEqual(expected.completion);
  expect(numberMinted(await collect(stream(open())))).toStrictEqual(expected.items);
});

test.each(WIRES)("parsed events of %s give the same message as its bytes", async (wire) => {
  const events = syntheticEvents(wire).filter((event) => event !== "[DONE]");
  expect(await fold(Readable.from(events))).toStrictEqual(await fold(concat(syntheticChunks(wire))));
});

test.each([
  [Promise.resolve(new Response("")), "await it first"],
  [null, "The source must be"],
])("a source that is none throws", (source, message) => {
  expect(() => stream(source)).toThrow(message);
});

test.each([
  ["close", "truncated", "truncated"],
  [new Error("reset"), "failed", "transport"],
])("fold rejects when the source ends early by %s", async (ending, status, code) => {
  const error = await fold(watchedStream(chunks.slice(0, 7), ending).readable).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(IncompleteStreamError);
  expect(error.completion).toMatchObject({
    status,
    choice: [{ type: "reasoning" }, { text: "Checking Zürich " }],
    errors: [{ code }],
  });
});

test("a Response that is not 2xx gives an http error", async () => {
  await expect(fold(new Response('{"error":"No key"}', { status: 401 }))).rejects.toThrow("HTTP 401: No key");
});

test("nothing reads ahead of the consumer", async () => {
  const source = watchedStream(chunks.slice(1));
  const items = stream(source.readable)[Symbol.asyncIterator]();
  for (const pulls of [0, 1, 2]) {
    await idle();
    expect(source.pulls).toBe(pulls);
    await items.next();
  }
});

describe("ends without an error item, and cancels the source", () => {
  const stalled = () => watchedStream(chunks.slice(0, 3), "hang");

  test.each(["cancel", "abort"])("%s during a read", async (how) => {
    const [source, controller] = [stalled(), new AbortController()];
    const items = stream(source.readable, { signal: controller.signal });
    const collected = collect(items);
    await idle();
    if (how === "cancel") items.cancel();
    else controller.abort();
    expect((await collected).map((item) => item.type)).toStrictEqual(["reasoning-delta", "reasoning-delta"]);
    expect([source.cancelled, items.completion().status]).toStrictEqual([true, "cancelled"]);
  });

  test("leaving the loop", async () => {
    const source = stalled();
    const items = stream(source.readable);
    for await (const _ of items) break;
    expect([source.cancelled, items.completion().status]).toStrictEqual([true, "cancelled"]);
  });

  test("a signal that has already aborted", async () => {
    const source = stalled();
    await expect(fold(source.readable, { signal: AbortSignal.abort() })).rejects.toThrow("The stream was cancelled");
    expect([source.cancelled, source.pulls]).toStrictEqual([true, 0]);
  });
});

test("a source that stays open after the end signal does not hold the result up, and is let go", async () => {
  const source = watchedStream(chunks, "hang");
  expect([(await fold(source.readable)).status, source.cancelled]).toStrictEqual(["complete", false]);
  await vi.waitFor(() => expect(source.cancelled).toBe(true), 5000);
});

describe.each([
  ["a Node stream", (body) => body],
  ["a response whose body is a Node stream", (body) => ({ status: 200, headers: new Headers(), body })],
])("%s is destroyed", (_, wrap) => {
  function openReadable(sent) {
    const readable = new Readable({ read() {} });
    readable.push(concat(sent));
    return readable;
  }

  test.each(["before any read", "during a read"])("by a cancel %s", async (when) => {
    const readable = openReadable(chunks.slice(0, 3));
    const items = stream(wrap(readable));
    const reading = when === "during a read" && collect(items);
    await idle();
    items.cancel();
    await reading;
    expect([readable.destroyed, items.completion().status]).toStrictEqual([true, "cancelled"]);
  });

  test("if it stays open after the end signal, but not at once", async () => {
    const readable = openReadable(chunks);
    expect([(await fold(wrap(readable))).status, readable.destroyed]).toStrictEqual(["complete", false]);
    await vi.waitFor(() => expect(readable.destroyed).toBe(true), 5000);
  });
});

test("a generator that would hang after the end signal is closed without another read", async () => {
  let closed = false;
  async function* source() {
    try {
      yield bytes;
      await new Promise(() => {});
    } finally {
      closed = true;
    }
  }
  await fold(source());
  await idle();
  expect(closed).toBe(true);
});

test("each value of a hand-written iterable is read once", async () => {
  const rest = [...chunks];
  const next = async () => ({
    done: rest.length === 0,
    get value() {
      return rest.shift();
    },
  });
  expect(await fold({ [Symbol.asyncIterator]: () => ({ next }) })).toStrictEqual(expected.completion);
});
