import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { afterEach, expect, test, vi } from "vitest";
import { cutEvery } from "../support/bodies.js";
import { callPiece, callStart, chatBody, finish, says } from "../support/events.js";

const { Instance, Module } = WebAssembly;
const opening = chatBody(["a", "b", "c"].map(says));
const closing = chatBody(says("d"), finish(), "[DONE]");
const unfinishedFrame = (length) => Buffer.alloc(length, "data: ");

afterEach(() => vi.restoreAllMocks());

/** A fresh copy of the library, and the exports of each instance that it makes, which a test may replace. */
async function load(patchBinary = () => {}) {
  const instances = [];
  vi.resetModules();
  vi.spyOn(WebAssembly, "Module").mockImplementation(function compile(bytes) {
    patchBinary(Buffer.from(bytes.buffer));
    return new Module(bytes);
  });
  vi.spyOn(WebAssembly, "Instance").mockImplementation(function instantiate(module, imports) {
    this.exports = { ...new Instance(module, imports).exports };
    instances.push(this.exports);
  });
  const { createDecoder } = await import("../../bindings/index.js");
  const open = (...chunks) => {
    const decoder = createDecoder();
    for (const chunk of [opening, ...chunks]) decoder.push(chunk);
    return decoder;
  };
  return { instances, open, createDecoder };
}

function expectToFinish(decoder) {
  decoder.push(closing);
  expect(decoder.completion()).toMatchObject({ status: "complete", choice: [{ text: "abcd" }] });
}

test.each(["end", "cancel", Symbol.dispose])("%s gives a stream's memory back", async (method) => {
  const { instances, open } = await load();
  open(unfinishedFrame(8000))[method]();
  const before = instances[0].memory.buffer.byteLength;
  for (let count = 0; count < 5000; count++) open(unfinishedFrame(8000))[method]();
  expect(instances.map(({ memory }) => memory.buffer.byteLength)).toStrictEqual([before]);
});

test("an abandoned stream is freed when it is collected", async () => {
  setFlagsFromString("--expose-gc");
  const { instances, open } = await load();
  const kept = open();
  const closeStream = vi.spyOn(instances[0], "closeStream");
  for (let count = 0; count < 100; count++) open(unfinishedFrame(100));
  await vi.waitFor(() => {
    runInNewContext("gc")();
    expect(closeStream).toHaveBeenCalledTimes(100);
  }, 20_000);
  expectToFinish(kept);
});

test("a stream that has ended cannot reach the one that took its place", async () => {
  const { open } = await load();
  const stale = open();
  stale.cancel();
  const fresh = open();
  stale.push(chatBody(says("x")));
  stale.end();
  stale.cancel();
  expect(stale.completion().choice).toStrictEqual([{ type: "text", text: "abc" }]);
  expectToFinish(fresh);
});

test("a stream goes on in TS when Wasm memory is full", async () => {
  // The memory's limits, in LEB128: a maximum of 32,767 pages becomes one of 16.
  const { instances, open, createDecoder } = await load((binary) =>
    binary.set([0x90, 0x80, 0x00], binary.indexOf(Uint8Array.of(1, 16, 0xff, 0xff, 1)) + 2),
  );
  const calls = Array.from({ length: 300 }, (_, index) => callStart(index, `call_${index}`, "f", `{"n":${index}`));
  const ends = calls.map((_, index) => callPiece(index, "}"));
  const words = Array(500).fill(says("word "));
  const body = chatBody(words, calls, ends, finish(), "[DONE]");
  const late = open();
  // Unfinished frames of ever smaller sizes take every block that is left.
  const sizes = [30_000, 4000, 1000, 200, 20];
  const crowd = sizes.flatMap((size) => Array.from({ length: 12 }, () => [size, open()]));
  for (const [size, decoder] of crowd) decoder.push(unfinishedFrame(size));
  const reference = createDecoder({ engine: "ts" });
  reference.push(opening);
  for (const chunk of cutEvery(body, 5000)) for (const decoder of [late, reference]) decoder.push(chunk);
  expect(late.engine).toBe("wasm");
  expect(late.completion()).toStrictEqual(reference.completion());
  expect(late.completion().choice).toHaveLength(301);
  for (const [, decoder] of crowd) decoder.cancel();
  expect(instances[0].heapInUse()).toBe(0);
});

test("a trap fails only its own stream, and retires the instance", async () => {
  const { instances, open } = await load();
  const [bystander, victim] = [open(), open()];
  vi.spyOn(instances[0], "feed").mockImplementationOnce(() => {
    throw new WebAssembly.RuntimeError("unreachable");
  });
  expect(victim.push(closing)).toMatchObject([{ error: { code: "engine" } }]);
  expectToFinish(open());
  expectToFinish(bystander);
  expect(instances).toHaveLength(2);
});

test("instances that have grown large are retired, and past their cap streams run on TS", async () => {
  const { instances, open } = await load();
  const frame = unfinishedFrame(60_000);
  const crowd = [];
  while (crowd.length < 20_000 && crowd.at(-1)?.engine !== "ts") crowd.push(open(frame));
  expect([instances.length, open().engine]).toStrictEqual([8, "ts"]);
  expectToFinish(open());
  for (const decoder of crowd) decoder.cancel();
  expect(open().engine).toBe("wasm");
});

test("a huge frame waits outside Wasm memory, and the fast path resumes after it", async () => {
  const { instances, open } = await load();
  const huge = "x".repeat(20_000_000);
  const decoder = open(...cutEvery(chatBody(says(huge), Array(500).fill(says("y"))), 1000));
  const parse = vi.spyOn(JSON, "parse");
  expect([decoder.push(chatBody(says("z"))), parse.mock.calls]).toStrictEqual([[{ type: "text", text: "z" }], []]);
  expect(decoder.completion().choice[0].text === `abc${huge}${"y".repeat(500)}z`).toBe(true);
  expect(instances[0].memory.buffer.byteLength).toBeLessThan(2_000_000);
});

test("where Wasm cannot start, the default is TS and asking for Wasm throws", async () => {
  const { open, createDecoder } = await load((binary) => binary.fill(0));
  expect(open().engine).toBe("ts");
  expectToFinish(open());
  expect(() => createDecoder({ engine: "wasm" })).toThrow("The Wasm engine cannot start here");
});
