// Import this before the first decoder is made, so that it sees every Wasm instance. It needs `node --expose-gc`.
import { setImmediate } from "node:timers/promises";

const memories = [];
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...args) {
    super(...args);
    memories.push(new WeakRef(this.exports.memory));
  }
};

/** Lets finalizers run, and frees what they let go. */
export async function collectGarbage() {
  for (let pass = 0; pass < 3; pass++) {
    await setImmediate();
    globalThis.gc();
  }
}

/** The live bytes of the JS heap, array buffers and Wasm memories. */
export async function heldBytes() {
  await collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return memories.reduce((sum, memory) => sum + (memory.deref()?.buffer.byteLength ?? 0), heapUsed + arrayBuffers);
}

export const MIB = 2 ** 20;
