// What the host does with a frame that matched no shape, for each of the two framings that the engine knows.
import { EVENT_STREAM, FRAME_END, FRAME_START, JSON_START, TEXT } from "../../../assembly/abi.js";
import { CR } from "../../../assembly/ascii.js";
import type { JsonObject } from "../../util/json.js";
import { decodeUtf8, isUtf8 } from "../../util/utf8.js";
import type { FastPathHost } from "../fast-path.js";
import { EventStreamFramer, readMessage } from "../framing/event-stream-framer.js";
import type { FallbackFramer, LineSink, MessageSink } from "../framing/framer.js";
import { LineFramer } from "../framing/line-framer.js";
import type { Memory } from "./memory.js";
import { writePaths } from "./paths.js";
import type { Lease } from "./pool.js";

export interface Format {
  /** The stream option that selects it. */
  readonly option: number;
  /** Reads the frame that the engine reported. False if the TS framer must read on from there. */
  readFrame(lease: Lease): boolean;
  /** `lastByte` is the byte before the fallback's input. */
  createFallback(lastByte?: number): FallbackFramer;
}

export class LineFormat implements Format {
  readonly option = 0;

  constructor(
    private readonly sink: LineSink,
    private readonly host: FastPathHost,
  ) {}

  readFrame({ instance, handle }: Lease): boolean {
    const { host, sink } = this;
    const json = instance.word(JSON_START);
    const length = instance.word(FRAME_END) - json;
    // The values of a longer frame must be counted before it is parsed.
    const parsed =
      length <= host.limits.values &&
      (this.parsePruned(instance) ?? (host.recognized && instance.longStrings.parse(handle, json, length)));
    if (parsed) {
      host.read(...parsed);
    } else {
      const line = instance.between(FRAME_START, FRAME_END);
      const text = decodeUtf8(line);
      sink.line(text, isUtf8(line, text));
    }
    return !sink.midEvent;
  }

  createFallback(lastByte?: number): FallbackFramer {
    return new LineFramer(this.sink, lastByte === CR);
  }

  private parsePruned(memory: Memory): [frame: JsonObject, skeleton: string] | undefined {
    const { prunable } = this.host;
    if (!prunable) return undefined;
    writePaths(memory, prunable);
    const length = memory.exports.prune();
    if (length === 0) return undefined;
    const skeleton = decodeUtf8(memory.span(TEXT, length));
    const frame: JsonObject = JSON.parse(skeleton);
    return this.host.needsNoMore(frame) ? [frame, skeleton] : undefined;
  }
}

export class EventStreamFormat implements Format {
  readonly option = EVENT_STREAM;

  constructor(
    private readonly sink: MessageSink,
    private readonly host: FastPathHost,
  ) {}

  readFrame({ instance }: Lease): boolean {
    readMessage(instance.between(FRAME_START, FRAME_END), this.sink);
    return true;
  }

  createFallback(): FallbackFramer {
    return new EventStreamFramer(this.host.limits, this.sink);
  }
}
