import { COLON, CR, LF, OPEN_BRACE, OPEN_BRACKET, SPACE } from "../../assembly/ascii.js";
import type { StreamDecoder } from "../decoder/decoder.js";
import type { FrameWatcher, SeenFrame } from "../decoder/relay.js";
import { Carry } from "../engines/framing/carry.js";
import { decodeUtf8, encodeUtf8 } from "../util/utf8.js";

const DATA = /* @__PURE__ */ encodeUtf8("data:");
const EVENT = /* @__PURE__ */ encodeUtf8("event:");
/** The fast path stops at an event that it cannot take, or to be called again. With this little left, it is the first. */
const SHORT_REST = 1024;
/** A piece that is shorter than this is valid only while its listener is being called. */
export const SHORT_BYTES = 1024;
const SSE_STARTS = [DATA[0], EVENT[0], COLON, CR, LF];

/** One SSE event as it came: its `event:` line if it has one, one `data:` line and a blank line. */
export interface SseEvent {
  readonly bytes: Uint8Array;
  readonly name: string | undefined;
}

/** Takes a body in the pieces that the decoder has just read. Their bytes are mostly views of the caller's chunk. */
export interface EventListener {
  /** Events that the fast path took. Each has the shape of the last frame that was seen. */
  matched(bytes: Uint8Array): void;
  /** A comment or a blank line. */
  ignored(bytes: Uint8Array): void;
  /** Anything else. `event` is present if there is one frame, and it came as one. Returns whether to go on splitting. */
  read(frames: SeenFrame[], event: SseEvent | undefined): boolean;
}

function startsWith(bytes: Uint8Array, at: number, prefix: Uint8Array): boolean {
  return prefix.every((byte, index) => bytes[at + index] === byte);
}

/** Whether a `data:` line with JSON or `[DONE]` starts here. */
function isJsonData(bytes: Uint8Array, at: number): boolean {
  const value = bytes[at + DATA.length + (bytes[at + DATA.length] === SPACE ? 1 : 0)];
  return (value === OPEN_BRACE || value === OPEN_BRACKET) && startsWith(bytes, at, DATA);
}

function blankLength(bytes: Uint8Array, at: number): number {
  return bytes[at] === LF ? 1 : bytes[at] === CR && bytes[at + 1] === LF ? 2 : 0;
}

/** The end of the first blank line, or of the bytes if there is none. */
function firstEventEnd(bytes: Uint8Array): number {
  for (let at = bytes.indexOf(LF) + 1; at > 0; at = bytes.indexOf(LF, at) + 1) {
    if (blankLength(bytes, at) > 0) return at + blankLength(bytes, at);
  }
  return bytes.length;
}

/** Gives a decoder its body event by event, so that each frame is known together with its bytes. */
export class EventSplitter implements FrameWatcher {
  hasBytes = false;
  readonly seen: SeenFrame[] = [];
  /** The start of an event whose last line has not ended. */
  private readonly pending = new Carry();
  /** A body that is not SSE with line feeds is read as it comes. */
  private framing: "unknown" | "sse" | "other" = "unknown";
  /** What the last piece was, if it bears on the next: an event without its blank line, or a line that gave no frame. */
  private after: "open-event" | "debris" | undefined;

  constructor(
    private readonly decoder: StreamDecoder,
    private readonly listener: EventListener,
  ) {}

  /** Returns `true`, and tells the listener nothing, if the fast path took exactly this chunk. Most chunks are so. */
  push(chunk: Uint8Array): boolean {
    const { pending, decoder } = this;
    if (this.framing === "sse" && pending.length === 0 && !this.after) {
      const taken = decoder.matchEvents(chunk);
      if (taken === chunk.length) return true;
      if (taken > 0) this.listener.matched(chunk.subarray(0, taken));
      this.split(chunk.subarray(taken), taken > 0 && chunk.length - taken > SHORT_REST);
    } else if (this.framing === "other") {
      this.read(chunk, undefined);
    } else if (chunk.includes(LF)) {
      // Only the event that began in an earlier chunk is copied.
      const cut = pending.length > 0 ? firstEventEnd(chunk) : chunk.length;
      const joined = pending.take(chunk.subarray(0, cut));
      const bytes = joined.length > cut && joined.length >= SHORT_BYTES ? joined.slice() : joined;
      if (this.framing === "unknown") this.framing = SSE_STARTS.includes(bytes[0]) ? "sse" : "other";
      this.split(bytes, true);
      const rest = chunk.subarray(cut);
      if (rest.length > 0 && this.push(rest)) this.listener.matched(rest);
    } else {
      this.wait(chunk);
    }
    return false;
  }

  /** The body has ended, or is no longer to be split. */
  flush(): void {
    this.framing = "other";
    if (this.pending.length > 0) this.read(this.pending.take(), undefined);
  }

  private split(bytes: Uint8Array, mayMatch: boolean): void {
    let rest = bytes;
    let tries = mayMatch;
    while (rest.length > 0 && this.framing === "sse") {
      const matched = tries && !this.after ? this.decoder.matchEvents(rest) : 0;
      if (matched > 0) this.listener.matched(rest.subarray(0, matched));
      const taken = matched || this.readPiece(rest);
      if (taken === 0) break;
      rest = rest.subarray(taken);
      tries = matched === 0 || rest.length > SHORT_REST;
    }
    if (rest.length > 0) this.wait(rest);
  }

  private wait(bytes: Uint8Array): void {
    const { pending, framing } = this;
    pending.append(bytes);
    const isOther =
      framing === "unknown"
        ? pending.length > 0 && (!SSE_STARTS.includes(pending.bytes[0]) || bytes.subarray(0, -1).includes(CR))
        : framing === "other";
    // The decoder refuses a frame that is too long.
    if (isOther || pending.length > this.decoder.message.budget.limits.frameBytes) this.flush();
  }

  /** Reads one event, or else one line. Returns its length, or 0 if it has not ended. */
  private readPiece(bytes: Uint8Array): number {
    const { after } = this;
    const first = bytes.indexOf(LF) + 1;
    const isNamed = first > 0 && startsWith(bytes, 0, EVENT);
    const end = isNamed ? bytes.indexOf(LF, first) + 1 : first;
    if (end === 0) return 0;
    if (after !== "debris" && isJsonData(bytes, isNamed ? first : 0)) {
      const blank = blankLength(bytes, end);
      const whole = bytes.subarray(0, end + blank);
      const name = isNamed ? decodeUtf8(bytes.subarray(EVENT.length, first)).trim() : undefined;
      const hasFrames = this.read(whole, { name, bytes: blank ? whole : withBlankLine(whole) });
      this.after = blank ? undefined : hasFrames ? "open-event" : "debris";
      return whole.length;
    }
    const line = bytes.subarray(0, first);
    const isBlank = blankLength(line, 0) > 0;
    const isIgnored = (isBlank || line[0] === COLON) && !after && !line.subarray(0, -2).includes(CR);
    if (isIgnored) {
      this.decoder.push(line);
      this.listener.ignored(line);
    } else {
      const hasFrames = this.read(line, undefined);
      this.after = isBlank ? undefined : hasFrames ? "open-event" : "debris";
    }
    return first;
  }

  /** Returns whether the bytes gave any frame. */
  private read(bytes: Uint8Array, event: SseEvent | undefined): boolean {
    const { decoder } = this;
    if (blankLength(bytes, 0) < bytes.length) decoder.forgetShapes();
    this.hasBytes = event !== undefined;
    decoder.push(bytes);
    this.hasBytes = false;
    const frames = this.seen.splice(0);
    if (!this.listener.read(frames, frames.length === 1 ? event : undefined)) this.framing = "other";
    return frames.length > 0;
  }
}

/** An event is sent on at the end of its line, as the decoder reads it then. Its blank line may never come. */
function withBlankLine(lines: Uint8Array): Uint8Array {
  const lineBreak = lines.subarray(lines.at(-2) === CR ? -2 : -1);
  const event = new Uint8Array(lines.length + lineBreak.length);
  event.set(lines);
  event.set(lineBreak, lines.length);
  return event;
}
