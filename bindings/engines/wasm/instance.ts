import { LiftedStrings } from "./lifted.js";

/** The exports of `assembly/index.ts`. `stream` is the handle that `openStream` returned. */
export interface Exports {
  memory: WebAssembly.Memory;
  openStream(): number;
  closeStream(stream: number): void;
  configure(stream: number, options: number): void;
  feed(stream: number, length: number, budget: number): number;
  resume(stream: number, budget: number): number;
  learn(stream: number, pathCount: number, options: number, prefix: number, infix: number, suffix: number): number;
  lift(start: number, end: number, top: number): number;
  forgetShapes(stream: number): void;
  exposeRun(stream: number): void;
  clearRun(stream: number): void;
  exposeCarry(stream: number): void;
  clearCarry(stream: number): void;
  openPart(stream: number, key: number): number;
  closePart(stream: number, key: number): number;
  supersedePart(stream: number, key: number): number;
  latestPart(stream: number, key: number): number;
  deriveId(callIdLength: number, toolIdLength: number): number;
}

/** Memory never shrinks, so an instance past this size takes no new streams and goes when its last one does. */
const RETIREMENT_BYTES = 64 * 2 ** 20;

/** One Wasm instance, which serves many streams. */
export class Instance {
  readonly exports: Exports;
  readonly lifted = new LiftedStrings(this);
  buffer!: ArrayBuffer;
  bytes!: Uint8Array;
  words!: Int32Array;
  streams = 0;
  retired = false;

  constructor(module: WebAssembly.Module) {
    const imports = { heap: { grew: () => this.view() } };
    this.exports = new WebAssembly.Instance(module, imports).exports as unknown as Exports;
    this.view();
  }

  word(index: number): number {
    return this.words[index] as number;
  }

  span(start: number, length: number): Uint8Array {
    return new Uint8Array(this.buffer, start, length);
  }

  private view(): void {
    this.buffer = this.exports.memory.buffer;
    this.bytes = new Uint8Array(this.buffer);
    this.words = new Int32Array(this.buffer);
    if (this.bytes.length > RETIREMENT_BYTES) this.retired = true;
  }
}
