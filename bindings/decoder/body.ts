import type { Message } from "../accumulator/message.js";
import { Carry } from "../engines/framing/carry.js";
import { EventStreamFramer } from "../engines/framing/event-stream-framer.js";
import type { Framer } from "../engines/framing/framer.js";
import { JsonFramer } from "../engines/framing/json-framer.js";
import { limitFault } from "../model/options.js";
import { readBedrockMessage } from "./bedrock-messages.js";
import type { FrameReader } from "./frame-reader.js";
import { SNIFFED_BYTES, sniff, trimLead } from "./sniff.js";

/** The bytes of a successful response: picks their framer, and holds every frame to the size limit. */
export class Body {
  private framer: Framer | undefined;
  /** The first bytes, while they are too few to tell the framing. */
  private head: Carry | undefined;
  private readonly frameBytes: number;

  constructor(
    private readonly message: Message,
    private readonly reader: FrameReader,
  ) {
    this.frameBytes = message.out.limits.frameBytes;
  }

  feed(bytes: Uint8Array): void {
    const { framer } = this;
    if (!framer) this.feedHead(bytes);
    else if (bytes.length + framer.pending <= this.frameBytes) framer.feed(bytes);
    else this.feedInPieces(framer, bytes);
  }

  end(): void {
    const { reader } = this;
    if (!this.framer && this.head?.length) this.start(this.head.take());
    const { parsed } = reader;
    reader.atEnd = true;
    const unterminated = this.framer?.end() ?? false;
    reader.end(unterminated && reader.parsed === parsed);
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
    const { message, reader } = this;
    const framing = sniff(head, message.wire === "bedrock");
    this.head = undefined;
    reader.bare = framing === "lines" || framing === "json-values";
    if (framing === "sse" || framing === "lines") {
      const framer = message.engine.createFramer(framing, reader);
      reader.fastPath = framer.fastPath;
      this.framer = framer;
    } else if (framing === "event-stream") {
      this.framer = new EventStreamFramer(message.out.limits, (headers, payload) =>
        readBedrockMessage(reader, headers, payload),
      );
    } else {
      this.framer = new JsonFramer(reader);
    }
    this.feed(head);
  }

  /** No piece lets a frame pass the limit unseen, so the limit strikes at the same byte however chunks are cut. */
  private feedInPieces(framer: Framer, bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length && !this.message.ended; ) {
      const room = this.frameBytes - framer.pending;
      if (room === 0) throw limitFault(this.message.out.limits, "frameBytes");
      framer.feed(bytes.subarray(at, at + room));
      at += room;
    }
  }
}
