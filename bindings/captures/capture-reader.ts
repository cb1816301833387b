import { LF } from "../../assembly/ascii.js";
import { object } from "../codec/fields.js";
import { type JsonObject, parseJson } from "../util/json.js";
import { BodySplitter, type CaptureSink, type Piece, type StreamHead } from "./body-splitter.js";
import { CaptureError } from "./capture-error.js";
import { type Entry, readEntry } from "./entries.js";
import { type HarEntry, harEntriesOf, harStartIn, readHarEntry } from "./har.js";
import {
  addHeaderLine,
  hasFailed,
  isCurlTrace,
  isInterim,
  type ResponseHead,
  startsCurlTrace,
  statusLineOf,
} from "./http-head.js";
import { keysInError, keysInErrorJson, keysInJson, keysInText } from "./keys/find.js";
import { isRandom } from "./keys/forms.js";
import type { KeyMask } from "./keys/key-mask.js";
import { type CaptureRecord, RecordScanner } from "./records.js";
import { DONE } from "./registry.js";

export interface CapturedStream extends StreamHead {
  pieces: Piece[];
}

export function collectingSink(streams: CapturedStream[]): CaptureSink {
  return {
    begin: (head) => streams.push({ ...head, pieces: [] }),
    write: (piece) => streams.at(-1)?.pieces.push(piece),
  };
}

/** The keys that an entry states. Those that a model writes are found as its stream is decoded. */
function keysOf({ kind, text, event, facts, framing }: Entry, body: BodySplitter | undefined): string[] {
  const isRefusal = hasFailed(body?.head.response);
  if (kind === "blank" || facts === DONE) return [];
  if (event && (facts?.role === "error" || isRefusal)) return keysInErrorJson(event);
  if (event && !facts) return keysInJson(event);
  if (event) {
    const aside = event.error ?? object(event.response).error ?? event.sdkHttpResponse;
    return aside ? keysInErrorJson(aside) : [];
  }
  // The decoder quotes only the start of what it cannot read, which may end inside a key.
  const isDamagedFrame = framing === "sse" || (framing !== undefined && body?.recognized);
  return isDamagedFrame || isRefusal ? keysInError(text) : keysInText(text);
}

/** The streams in the response of a HAR entry, or none if it is no LLM call. */
function streamsOf({ label, response, body, isCall }: HarEntry, keys: KeyMask): CapturedStream[] {
  const streams: CapturedStream[] = [];
  const head: StreamHead = { label, response };
  if (!response) head.note = "The request got no response";
  else if (body.length === 0 && !hasFailed(response)) head.note = "The HAR file was saved without this response's body";
  const splitter = new BodySplitter(collectingSink(streams), head, keys);
  const scanner = new RecordScanner();
  const entries = [...scanner.push(body), ...scanner.end()].map(readEntry);
  for (const entry of entries) splitter.add(entry);
  splitter.end();
  if (!isCall && !splitter.recognized) return [];
  keys.add(entries.flatMap((entry) => keysOf(entry, splitter)));
  return streams;
}

/**
 * Finds the streams in a capture as its bytes arrive: bodies, whole responses, logs of events, the output of `curl -i`
 * and HAR files, in any number and order. The bytes of a body reach the sink as they are, and the keys that
 * the capture states reach `keys` before them.
 */
export class CaptureReader {
  private readonly scanner = new RecordScanner();
  private body: BodySplitter;
  /** Set from a status line to the end of its headers. */
  private head: ResponseHead | undefined;
  private lastByte: number | undefined;
  private isCurlVerbose = false;
  /** Whether any of the capture was a HAR file, or a part of one. */
  hasHar = false;
  private hasStream = false;

  constructor(
    private readonly sink: CaptureSink,
    private readonly keys: KeyMask,
  ) {
    this.body = new BodySplitter(sink, {}, keys);
  }

  push(chunk: Uint8Array): void {
    for (const record of this.scanner.push(chunk)) this.read(record);
  }

  end(): void {
    for (const record of this.scanner.end()) this.read(record);
    if (!this.hasHar || this.body.hasBegun || this.body.head.response) this.body.end();
    else if (!this.hasStream) throw new CaptureError("The HAR file holds no LLM call");
  }

  private read(record: CaptureRecord): void {
    const entry = readEntry(record);
    if (!this.head && this.readHar(entry)) return;
    this.keys.add(keysOf(entry, this.head ? undefined : this.body));
    this.isCurlVerbose ||= startsCurlTrace(entry.text);
    if (this.isCurlVerbose && entry.kind === "line" && isCurlTrace(entry.text)) {
      if (entry.text.startsWith("<")) this.head = undefined;
      this.lastByte = entry.bytes.at(-1);
      return;
    }
    if (this.head && this.readHeadLine(this.head, entry)) return;
    this.head = undefined;
    const statusLine = entry.event ? undefined : statusLineOf(entry.text);
    if (!statusLine) {
      this.body.add(entry);
      return;
    }
    const before = entry.bytes.subarray(0, -statusLine.length);
    if (before.length > 0 && !startsCurlTrace(entry.text))
      this.body.add(readEntry({ kind: entry.kind, bytes: before }));
    this.head = { status: statusLine.status, headers: new Headers() };
    this.lastByte = entry.bytes.at(-1);
    this.nextBody({ response: this.head });
  }

  /** False at the blank line that ends the headers, or at the body if that line was lost. */
  private readHeadLine(head: ResponseHead, { kind, bytes, text }: Entry): boolean {
    const completesCrlf = kind === "blank" && bytes[0] === LF && this.lastByte !== LF;
    this.lastByte = bytes.at(-1);
    return completesCrlf || (kind === "line" && addHeaderLine(head.headers, text));
  }

  /** What stands before the first head, such as the command that was typed, is no stream. */
  private nextBody(head: StreamHead): void {
    const { body } = this;
    const { response } = body.head;
    if (response ? !(body.isEmpty && isInterim(response)) : body.hasBegun) body.end();
    this.hasStream ||= body.hasBegun;
    this.body = new BodySplitter(this.sink, head, this.keys);
  }

  /** False if the entry is no HAR file, nor a part of one. */
  private readHar({ text, event, facts, framing }: Entry): boolean {
    if (facts || (framing && framing !== "json") || this.body.inPage) return false;
    const start = event ? -1 : harStartIn(text);
    // Other text may stand before it on its line, as in `const har = {…};`.
    const value = start < 0 ? event : parseJson(text.slice(start, text.lastIndexOf("}") + 1));
    const entries = value ? harEntriesOf(value) : undefined;
    // A damaged event of a log may hold anything, and is reported with its stream.
    const isDamagedHar = !value && framing && (start === 0 || (start > 0 && !this.body.hasBegun));
    if (!entries && !isDamagedHar) return false;
    this.hasHar = true;
    this.nextBody({});
    // None of its text is quoted, since it holds keys.
    if (!entries) throw new CaptureError("The HAR file is cut short, or is not valid JSON");
    for (const { pieces, ...head } of entries.flatMap((entry) => this.streamsOfEntry(entry))) {
      this.hasStream = true;
      this.sink.begin(head);
      for (const piece of pieces) this.sink.write(piece);
    }
    return true;
  }

  private streamsOfEntry(json: JsonObject): CapturedStream[] {
    const entry = readHarEntry(json);
    const streams = entry ? streamsOf(entry, this.keys) : [];
    // Another request's parameters, such as a search's words, may be the answer's words too.
    this.keys.add(entry && streams.length > 0 ? entry.keys : keysInJson(json.request).filter(isRandom));
    return streams;
  }
}
