import type { Engine, EngineFramer } from "../engines/engine.js";
import { ArrayFramer } from "../engines/framing/array-framer.js";
import { Carry } from "../engines/framing/carry.js";
import type { Framer } from "../engines/framing/framer.js";
import { limitFault } from "../model/options.js";
import { readBedrockMessage } from "./bedrock-messages.js";
import type { FrameReader } from "./frame-reader.js";
import { LineReader } from "./line-reader.js";
import { type Framing, SNIFFED_BYTES, sniff, trimLead } from "./sniff.js";

/** The bytes of a successful response: picks their framer, and holds every frame to the size limit. */
export class Body {
  private framer: Framer | undefined;
  /** The first bytes, while they are too few to tell the framing. */
  private head: Carry | undefined;
  private readonly frameBytes: number;

  constructor(
    private readonly engine: Engine,
    private readonly frames: FrameReader,
    private readonly expectsEventStream: boolean,
  ) {
    this.frameBytes = frames.limits.frameBytes;
  }

  /** Whether it has had nothing but white space. */
  get isEmpty(): boolean {
    return !this.framer && !this.head?.length;
  }

  feed(bytes: Uint8Array): void {
    const { framer } = this;
    if (!framer) this.feedHead(bytes);
    else if (bytes.length + framer.pending <= this.frameBytes) framer.feed(bytes);
    else this.feedInPieces(framer, bytes);
  }

  /** Reads a last frame that is whole but lacks its line break. Returns whether the body ended inside a frame. */
  end(): boolean {
    if (!this.framer && this.head?.length) this.start(this.head.take());
    return this.framer?.end() ?? false;
  }

  private feedHead(bytes: Uint8Array): void {
    const head = trimLead(this.head?.take(bytes) ?? bytes);
    if (head.length >= SNIFFED_BYTES) {
      this.start(head);
    } else {
      this.head ??= new Carry();
      this.head.append(head);
    }
  }

  private start(head: Uint8Array): void {
    const framer = this.createFramer(sniff(head, this.expectsEventStream));
    this.head = undefined;
    this.framer = framer;
    this.frames.shapes.fastPath = framer.fastPath;
    this.feed(head);
  }

  private createFramer(framing: Framing): EngineFramer {
    const { engine, frames } = this;
    switch (framing) {
      case "lines":
        return engine.frameLines(new LineReader(frames), frames);
      case "event-stream":
        return engine.frameMessages((headers, payload) => readBedrockMessage(frames, headers, payload), frames);
      case "array":
        return new ArrayFramer((text, isUtf8) => frames.readText(text, isUtf8));
    }
  }

  /** No piece lets a frame pass the limit unseen, so the limit strikes at the same byte however chunks are cut. */
  private feedInPieces(framer: Framer, bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length && !this.frames.ended; ) {
      const room = this.frameBytes - framer.pending;
      if (room === 0) throw limitFault(this.frames.limits, "frameBytes");
      framer.feed(bytes.subarray(at, at + room));
      at += room;
    }
  }
}
