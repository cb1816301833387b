import { providerError } from "../codec/provider-error.js";
import { DONE } from "../codec/stream-reader.js";
import type { LineSink } from "../engines/framing/framer.js";
import { JsonScanner } from "../engines/framing/json-scanner.js";
import { limitFault } from "../model/options.js";
import { MAX_MESSAGE_LENGTH } from "../model/stream-error.js";
import { GrowingString } from "../util/growing-string.js";
import type { JsonObject } from "../util/json.js";
import { utf8Length } from "../util/utf8.js";
import { excerpt } from "./excerpt.js";
import type { FrameReader } from "./frame-reader.js";

/** Lines that say nothing: keep-alive words, SSE fields with no value, the sizes of HTTP's chunked encoding, and an array's end. */
const KEEP_ALIVE = /^(ping|keep-?alive|heartbeat)$/i;
const EMPTY_LINE = /^(data|event|id|retry|[\da-f]{1,8}|\])$/i;
/** A field that SSE says to ignore. With a brace or a quote in it, it is more likely a damaged frame. */
const OTHER_FIELD = /^[\w-]{1,64}:[^{"]*$/;
/** A proxy that frames a stream twice sends `data: data: {…}` and `data: : comment`. */
const NESTED_LINE = /^(data|event)?:/;
/** An event's name matters only if it is `error`. */
const PLAIN_EVENT = /^event: (?!error)[\w.-]+$/;
const MAX_NESTING = 4;

/** Text that was no frame on its own line, and may become one with the lines that follow. */
interface Unfinished {
  readonly text: GrowingString;
  readonly scanner: JsonScanner;
  /** Whether it began in a `data:` field, and so ends with its event. */
  readonly isData: boolean;
  bytes: number;
  lines: number;
  isUtf8: boolean;
  /** Whether it ends in `[`, `,` or `:`, so that a whole object on the next line may be part of it. */
  expectsValue: boolean;
}

/**
 * Reads SSE, NDJSON and JSON that spans lines. A line that is a whole JSON object is a frame at once, with or without
 * `data:` and without waiting for a blank line, since servers omit both.
 */
export class LineReader implements LineSink {
  private unfinished: Unfinished | undefined;
  /** Set by `event: error`, after which any data is an error. */
  private inErrorEvent = false;
  /** Set once the body has ended. From then on, what is no frame is dropped, and only sets `torn`. */
  private atEnd = false;
  private torn = false;

  constructor(private readonly frames: FrameReader) {}

  get midEvent(): boolean {
    return this.inErrorEvent || this.unfinished !== undefined;
  }

  line(text: string, isUtf8: boolean, nesting = 0): void {
    if (text === "") this.endEvent();
    else if (this.frames.ended || (text[0] === "e" && PLAIN_EVENT.test(text))) return;
    else if (text.slice(0, 5) === "data:") this.data(text.slice(text[5] === " " ? 6 : 5), isUtf8, nesting);
    else if (text[0] === "{") this.value(text, isUtf8, false);
    else if (text.startsWith("event:") || text.startsWith("id:")) this.label(text);
    else if (text[0] !== ":") this.irregular(text, isUtf8);
  }

  lastLine(text: string, isUtf8: boolean): boolean {
    this.atEnd = true;
    // A cut `[DONE]`, such as `data: [DO`, cannot have held content.
    if (/^data: ?\[(D(O(NE?)?)?)?$/.test(text) && !this.midEvent) return false;
    // The start of a field's name, or a field whose value may be cut, is no whole line.
    this.torn = /^(d(a(t(a:? ?)?)?)?$|e(v(e(n(t(:|$)|$)|$)|$)|$)|i(d(:|$)|$))/.test(text);
    if (text !== "" && (!this.torn || text.startsWith("event:"))) this.line(text, isUtf8);
    if (this.inErrorEvent) this.endEvent();
    else this.giveUp();
    return this.torn;
  }

  private data(text: string, isUtf8: boolean, nesting: number): void {
    if (this.unfinished?.isData === false) this.giveUp();
    if (text[0] === "{") {
      this.value(text, isUtf8, true);
      return;
    }
    const trimmed = text.trim();
    // `data: :{"text":"a"}}` is no comment, but a frame that has lost its start.
    const isTail = trimmed[0] === ":" && trimmed.endsWith("}") && !this.frames.parse(trimmed.replace(/^[^{]*/, ""));
    if (NESTED_LINE.test(trimmed) && !isTail && nesting < MAX_NESTING) this.line(trimmed, isUtf8, nesting + 1);
    else if (trimmed !== "" && (this.inErrorEvent || !KEEP_ALIVE.test(trimmed))) this.value(text, isUtf8, true);
  }

  private label(text: string): void {
    // `event: message_stopdata: {…}` has lost its line break.
    if (text.includes("{") && text.includes("data:")) this.malformed(text);
    else if (text.startsWith("event:") && text.includes("error") && text.slice(6).trim() === "error")
      this.inErrorEvent = true;
  }

  private irregular(text: string, isUtf8: boolean): void {
    const { frames, unfinished } = this;
    const trimmed = text.trim();
    if (trimmed === "") {
      this.endEvent();
    } else if (trimmed !== text && /^(data:|event:|id:|:)/.test(trimmed) && unfinished?.isData !== false) {
      this.line(trimmed, isUtf8, MAX_NESTING);
    } else if (trimmed.startsWith("error:")) {
      this.giveUp();
      this.failWith(trimmed.slice("error:".length).trim());
    } else if (KEEP_ALIVE.test(trimmed)) {
      return;
    } else if (unfinished || trimmed[0] === "{" || trimmed === "[DONE]") {
      this.value(unfinished ? text : trimmed, isUtf8, false);
    } else if (!frames.recognized && !trimmed.includes('{"')) {
      frames.countUnrecognized(trimmed);
    } else if (!OTHER_FIELD.test(trimmed) && !EMPTY_LINE.test(trimmed)) {
      this.malformed(trimmed);
    }
  }

  /** Text that ought to be JSON, or part of it. */
  private value(text: string, isUtf8: boolean, isData: boolean): void {
    const { unfinished } = this;
    const standsApart = !unfinished || (!unfinished.expectsValue && (text[0] === "{" || text === "[DONE]"));
    const frame = standsApart ? this.frames.parse(text) : undefined;
    if (unfinished && standsApart && this.inErrorEvent) {
      this.endEvent();
      return;
    }
    // No JSON goes on with `{` where no value is due, so the text before this line cannot be mended.
    if (unfinished && standsApart) this.giveUp(frame !== undefined);
    if (frame) this.read(frame, text, isUtf8, isData);
    else this.extend(text, isUtf8, isData);
  }

  private extend(line: string, isUtf8: boolean, isData: boolean): void {
    const { frames } = this;
    const isFirst = !this.unfinished;
    this.unfinished ??= {
      text: new GrowingString(),
      scanner: new JsonScanner(),
      isData,
      bytes: 0,
      lines: 0,
      isUtf8,
      expectsValue: false,
    };
    const { unfinished } = this;
    unfinished.bytes += utf8Length(line) + 1;
    if (unfinished.bytes > frames.limits.frameBytes) throw limitFault(frames.limits, "frameBytes");
    // Tens of millions of short lines would fit in a frame, and take many seconds to refuse.
    if (++unfinished.lines > frames.limits.values) throw limitFault(frames.limits, "values");
    unfinished.text.append(isFirst ? line : `\n${line}`);
    unfinished.isUtf8 &&= isUtf8;
    unfinished.expectsValue = "[,:".includes(line.trimEnd().slice(-1));
    const close = unfinished.scanner.findClose(line);
    if (close < 0) return;
    // Indented objects that were cut out of an array, or joined, end in `},` or `}{`.
    const rest = line.slice(close + 1).trim();
    const text = unfinished.text.text.slice(0, unfinished.text.text.length - (line.length - close - 1));
    const frame = !isFirst && /^(,?$|\{)/.test(rest) ? frames.parse(text) : undefined;
    if (frame) {
      this.unfinished = undefined;
      this.read(frame, text, unfinished.isUtf8, unfinished.isData);
      if (rest[0] === "{") this.value(rest, isUtf8, isData);
    } else if (!unfinished.isData) {
      this.giveUp();
    } else {
      // Its brackets have closed, so no later line can mend it, and they must not close a second time.
      unfinished.scanner.stop();
    }
  }

  private read(frame: JsonObject, text: string, isUtf8: boolean, isData: boolean): void {
    if (this.inErrorEvent) this.failWith(frame === DONE ? "" : text);
    else this.frames.read(frame, text, !isData, isUtf8);
  }

  private endEvent(): void {
    if (this.inErrorEvent) this.failWith(this.unfinished?.text.text ?? "");
    else if (this.unfinished?.isData) this.giveUp();
  }

  /** The unfinished text is no frame. Whole frames that it took in for values are read after all. */
  private giveUp(moreFollows = false): void {
    const { unfinished, frames } = this;
    if (!unfinished) return;
    this.unfinished = undefined;
    const { text } = unfinished.text;
    let damagedFrom = 0;
    for (let start = text.indexOf("\n{") + 1; start > 0; start = text.indexOf("\n{", start) + 1) {
      const lineBreak = text.indexOf("\n", start);
      const line = text.slice(start, lineBreak < 0 ? text.length : lineBreak);
      const frame = frames.parse(line);
      if (!frame && !line.trimEnd().endsWith("}")) continue;
      if (start > damagedFrom) frames.reportMalformed(text.slice(damagedFrom, start));
      if (frame) frames.read(frame, line, !unfinished.isData, unfinished.isUtf8);
      else frames.reportMalformed(line);
      damagedFrom = start + line.length + 1;
    }
    if (damagedFrom >= text.length) return;
    if (moreFollows) frames.reportMalformed(text.slice(damagedFrom));
    else this.malformed(text.slice(damagedFrom));
  }

  private malformed(text: string): void {
    if (this.atEnd) this.torn = true;
    else this.frames.reportMalformed(text);
  }

  /** The data of an error event, which may be JSON of any form, plain words or nothing. */
  private failWith(text: string): void {
    const { frames } = this;
    this.unfinished = undefined;
    this.inErrorEvent = false;
    const raw = text === "" ? frames.notice : frames.parse(text);
    const words = excerpt(text.replace(/^"(.*)"$/, "$1"), MAX_MESSAGE_LENGTH);
    frames.fail(providerError(raw && raw !== DONE ? raw : words ? { error: words } : {}, words || undefined));
  }
}
