import type { JsonObject } from "../util/json.js";
import { decodeUtf8, encodeUtf8 } from "../util/utf8.js";
import { CaptureError } from "./capture-error.js";
import type { Entry } from "./entries.js";
import { hasFailed, type ResponseHead } from "./http-head.js";
import type { KeyMask } from "./keys/key-mask.js";
import { restoreEvent } from "./logged-event.js";
import { DONE } from "./registry.js";
import { isRequest, requestSyntaxFault } from "./request-body.js";
import { StreamTracker } from "./stream-tracker.js";

/** What a capture says of a stream, apart from its body. */
export interface StreamHead {
  /** The request's method and address, in a HAR file. */
  label?: string;
  response?: ResponseHead | undefined;
  /** Why the body is missing, where the capture knows. */
  note?: string;
}

/** A piece of a stream's body. With `event` it is a line of a log, which goes to `pushEvent` and not to `push`. */
export interface Piece {
  bytes: Uint8Array;
  event?: JsonObject | string;
}

export interface CaptureSink {
  /** A stream begins, so the one before it has ended. */
  begin(head: StreamHead): void;
  write(piece: Piece): void;
}

/** Past this, text of no known kind goes to the decoder, which says what it is. */
const MAX_HELD_BYTES = 65536;
const SSE_FIELD = /^(event|id|retry|error)?:/;
/** A line of a log with none of these is a title or a fence. With one it may be a damaged event, which must be reported. */
const MAY_BE_EVENT = /[{}"]/;
const PAGE_START = /^<(!doctype|\?xml|html|head|body|meta|title|style|script|div|pre|center|h1|p)[\s>]/i;
const PAGE_END = /<\/html>/i;
/** What a terminal shows after a command's output: `me@host:~$ `, `PS C:\> `, or zsh's lone `%`. */
const PROMPT = /^(?!data:|event:|id:|:)[^{"<\p{Cc}]{0,200}[$#%>❯➜](\s|$)/u;

/** How the decoder takes a stream: as it is, event by event, or as one response with nothing after it. */
type Form = "bytes" | "events" | "whole";

function formOf({ framing, facts, event, isVerbatim }: Entry, opensArray: boolean, inArray: boolean): Form {
  if (framing !== "json") return "bytes";
  if (!isVerbatim) return "events";
  if (facts?.role === "whole") return "whole";
  const isGeminiBody = opensArray && facts?.wire === "gemini" && !event?.sdkHttpResponse;
  return isGeminiBody || (facts?.wire === "ollama" && !inArray) ? "bytes" : "events";
}

/** Whether an entry that stands before a stream's first event is part of the stream, be it framing or a damaged frame. */
function belongsBefore(framing: Entry["framing"], { kind, text, event }: Entry): boolean {
  if (framing === "sse") return kind === "blank" || SSE_FIELD.test(text);
  if (framing === "binary") return text.includes("\0");
  return text === "[" || (kind === "object" && !event);
}

/** Splits the entries of a body, which may be several bodies or logs one after another, into streams. */
export class BodySplitter {
  /** Whether any event was of a known wire. */
  recognized = false;
  /** Absent until the first stream has begun. */
  private form: Form | undefined;
  private tracker = new StreamTracker();
  /** Entries that belong with the next frame, whichever stream that is in: `event:` lines, an opening bracket, a title. */
  private held: Entry[] = [];
  private heldBytes = 0;
  private followsComma = false;
  /** Set inside an HTML page, where nothing is an event, whatever it looks like. */
  inPage = false;
  /** Whether a refusal's body has ended, which is known only of JSON. */
  private hasWholeRefusal = false;

  constructor(
    private readonly sink: CaptureSink,
    readonly head: StreamHead,
    private readonly keys: KeyMask,
  ) {}

  get hasBegun(): boolean {
    return this.form !== undefined;
  }

  get isEmpty(): boolean {
    return !this.form && this.held.every((entry) => entry.kind === "blank");
  }

  add(entry: Entry): void {
    const { facts, framing, text } = entry;
    if (hasFailed(this.head.response)) {
      this.addToRefusal(entry);
    } else if (this.inPage || ((!this.form || this.tracker.isClosed) && PAGE_START.test(text))) {
      this.addToPage(entry);
    } else if (facts && framing) {
      const seen = { facts, framing, text };
      if (!this.form || this.opensArray || this.tracker.isOfNextStream(seen)) this.beginAt(entry);
      this.tracker.add(seen);
      this.recognized ||= facts.wire !== undefined;
      this.flush(entry);
    } else if (this.continuesStream(entry)) {
      this.flush(entry);
    } else {
      // A log may start with its request, which is one long object.
      if (this.held.push(entry) > 1 || entry.kind !== "object") this.heldBytes += entry.bytes.length;
      if (this.heldBytes > MAX_HELD_BYTES) this.writeHeld();
    }
  }

  end(): void {
    const hasOnlyRequest = !this.form && !this.head.response && this.held.some(({ event }) => isRequest(event));
    if (hasOnlyRequest) throw new CaptureError("This is a request, not a response. Give what the provider sent back.");
    this.writeHeld();
  }

  /** For entries that no frame follows. */
  private writeHeld(): void {
    if (!this.form) this.refuseBrokenRequest();
    else if (this.promptAt >= 0) this.held.length = this.promptAt;
    // Text straight after Ollama's last object would spoil its line. Binary data is Bedrock's usage, cut short.
    const endsInText = this.tracker.isClosed && !this.held.some(({ text }) => text.includes("\0"));
    if (endsInText) this.held = this.held.filter(({ kind }) => kind !== "line");
    this.flush();
  }

  /** The decoder would call it a stream that was cut. */
  private refuseBrokenRequest(): void {
    const first = this.held.findIndex(({ kind }) => kind === "object");
    if (first < 0 || this.held[first]?.event || this.head.response) return;
    const texts = this.held.slice(first).map(({ bytes }) => decodeUtf8(bytes));
    const fault = requestSyntaxFault(this.keys.text(texts.join("")));
    if (fault) throw new CaptureError(fault);
  }

  private addToRefusal(entry: Entry): void {
    if (this.hasWholeRefusal || (!this.form && entry.kind === "blank")) return;
    this.hasWholeRefusal = !this.form && entry.kind === "object" && entry.event !== undefined;
    this.flush(entry);
  }

  /** The page is a stream of its own, which the decoder names from its first byte. */
  private addToPage(entry: Entry): void {
    if (!this.inPage) {
      this.held = [];
      this.sink.begin(this.form ? { label: this.head.label } : this.head);
      this.form = "bytes";
      this.tracker = new StreamTracker();
      this.tracker.add({ facts: { role: "error" }, framing: "json", text: "" });
    }
    this.inPage = !PAGE_END.test(entry.text);
    this.write(entry);
  }

  /** The place of a shell's prompt among the held entries, or -1. What follows it is another command's. */
  private get promptAt(): number {
    return this.held.findIndex(({ kind, text }) => kind === "line" && PROMPT.test(text));
  }

  private get opensArray(): boolean {
    return this.held.some(({ text }) => text === "[");
  }

  private continuesStream({ kind, framing, text, event }: Entry): boolean {
    if (framing === "sse" || framing === "binary") return true;
    if (!this.form) return false;
    // Bedrock's usage follows its last event. A damaged line there is more likely the next stream's first.
    if (framing === "json") return (event !== undefined || !this.tracker.isClosed) && this.promptAt < 0;
    return this.held.length === 0 && kind !== "line" && text !== "[";
  }

  private beginAt(entry: Entry): void {
    const { opensArray } = this;
    this.held = this.held.filter((held) => belongsBefore(entry.framing, held));
    // One array may log several streams, and Gemini's array form is cut unless it is closed.
    if (this.followsComma && this.form === "bytes" && !opensArray) this.sink.write({ bytes: encodeUtf8("]") });
    this.sink.begin(this.form ? { label: this.head.label } : this.head);
    this.form = formOf(entry, opensArray, opensArray || this.followsComma);
    this.tracker = new StreamTracker();
  }

  private flush(last?: Entry): void {
    if (!this.form) this.sink.begin(this.head);
    this.form ??= "bytes";
    for (const entry of this.held) this.write(entry);
    this.held = [];
    this.heldBytes = 0;
    if (last) this.write(last);
  }

  private write({ kind, bytes, text, event, facts, isVerbatim }: Entry): void {
    if (kind !== "blank") this.followsComma = text === ",";
    if (this.form === "bytes" || (this.form === "whole" && facts?.role === "whole")) {
      this.sink.write({ bytes });
    } else if (this.form === "events" && (facts || MAY_BE_EVENT.test(text))) {
      const unparsed = facts === DONE ? "[DONE]" : text;
      this.sink.write({ bytes, event: event ? restoreEvent(event, isVerbatim ? text : "") : unparsed });
    }
  }
}
