/** The exports of `assembly/index.ts`. `stream` is the handle that `openStream` returned. */
export interface Exports {
  memory: WebAssembly.Memory;
  heapInUse(): number;
  openStream(): number;
  closeStream(stream: number): void;
  configure(stream: number, options: number, maxMessageBytes: number): void;
  feed(stream: number, length: number, budget: number): number;
  matchEvents(stream: number, length: number, budget: number): number;
  resume(stream: number, budget: number): number;
  takeCarry(stream: number): void;
  learn(stream: number, options: number, prefix: number, infix: number, suffix: number, nesting: number): number;
  prune(): number;
  forgetShapes(stream: number): void;
  reportRun(stream: number): void;
  clearRun(stream: number): void;
  extractLongStrings(start: number, end: number, top: number): number;
  openPart(stream: number, key: number): number;
  closePart(stream: number, key: number): number;
  supersedePart(stream: number, key: number): number;
  latestPart(stream: number, key: number): number;
  deriveId(callIdLength: number, toolIdLength: number): number;
}

/** A running Wasm module, with views of its memory that are renewed whenever it grows. */
export class Memory {
  readonly exports: Exports;
  buffer!: ArrayBuffer;
  bytes!: Uint8Array;
  words!: Int32Array;

  constructor(module: WebAssembly.Module) {
    const imports = { heap: { grew: () => this.renewViews() } };
    this.exports = new WebAssembly.Instance(module, imports).exports as unknown as Exports;
    this.renewViews();
  }

  word(index: number): number {
    return this.words[index] as number;
  }

  span(start: number, length: number): Uint8Array {
    return new Uint8Array(this.buffer, start, length);
  }

  /** The bytes between the addresses that two words of RESULT hold. */
  between(startWord: number, endWord: number): Uint8Array {
    const start = this.word(startWord);
    return this.span(start, this.word(endWord) - start);
  }

  private renewViews(): void {
    this.buffer = this.exports.memory.buffer;
    this.bytes = new Uint8Array(this.buffer);
    this.words = new Int32Array(this.buffer);
  }
}
