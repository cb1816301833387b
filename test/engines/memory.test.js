import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { afterEach, expect, test, vi } from "vitest";
import { chatBody, finish, says } from "../support/events.js";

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

test("a failed allocation fails only its own stream", async () => {
  // The memory's limits, in LEB128: a maximum of 32,767 pages becomes one of 32.
  const { open } = await load((binary) =>
    binary.set([0xa0, 0x80, 0x00], binary.indexOf(Uint8Array.of(1, 8, 0xff, 0xff, 1)) + 2),
  );
  const bystander = open();
  const greedy = open(unfinishedFrame(3_000_000));
  expect(greedy.completion()).toMatchObject({
    status: "failed",
    choice: [{ text: "abc" }],
    errors: [{ code: "engine" }],
  });
  expectToFinish(bystander);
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
  const frame = unfinishedFrame(34 * 2 ** 20);
  const large = Array.from({ length: 8 }, () => open(frame));
  const overflow = open();
  expect([instances.length, overflow.engine]).toStrictEqual([8, "ts"]);
  expectToFinish(overflow);
  large[0].cancel();
  expect(open().engine).toBe("wasm");
});

test("where Wasm cannot start, the default is TS and asking for Wasm throws", async () => {
  const { open, createDecoder } = await load((binary) => binary.fill(0));
  expect(open().engine).toBe("ts");
  expectToFinish(open());
  expect(() => createDecoder({ engine: "wasm" })).toThrow("The Wasm engine cannot start here");
});
