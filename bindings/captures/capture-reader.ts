import { LF } from "../../assembly/ascii.js";
import { BodySplitter, type CaptureSink, type Piece, type StreamHead } from "./body-splitter.js";
import { CaptureError } from "./capture-error.js";
import { type Entry, readEntry } from "./entries.js";
import { type HarEntry, isHar, readHar, startsLikeHar } from "./har.js";
import { addHeaderLine, hasFailed, isInterim, type ResponseHead, statusLineOf } from "./http-head.js";
import { type CaptureRecord, RecordScanner } from "./records.js";

export interface CapturedStream extends StreamHead {
  pieces: Piece[];
}

export function collectingSink(streams: CapturedStream[]): CaptureSink {
  return {
    begin: (head) => streams.push({ ...head, pieces: [] }),
    write: (piece) => streams.at(-1)?.pieces.push(piece),
  };
}

/** The streams in the response of a HAR entry, or none if it is no LLM call. */
function streamsOf({ label, response, body, isCall }: HarEntry): CapturedStream[] {
  const streams: CapturedStream[] = [];
  const head: StreamHead = { label, response };
  if (!response) head.note = "The request got no response";
  else if (body.length === 0 && !hasFailed(response)) head.note = "The HAR file was saved without this response's body";
  const splitter = new BodySplitter(collectingSink(streams), head);
  const scanner = new RecordScanner();
  for (const record of [...scanner.push(body), ...scanner.end()]) splitter.add(readEntry(record));
  splitter.end();
  return isCall || splitter.recognized ? streams : [];
}

/**
 * Finds the streams in a capture as its bytes arrive: bodies, whole responses, logs of events, the output of `curl -i`
 * and HAR files, in any number and order. The bytes of a body reach the sink as they are.
 */
export class CaptureReader {
  private readonly scanner = new RecordScanner();
  private body: BodySplitter;
  /** Set from a status line to the end of its headers. */
  private head: ResponseHead | undefined;
  private lastByte: number | undefined;
  private sawHar = false;

  constructor(private readonly sink: CaptureSink) {
    this.body = new BodySplitter(sink, {});
  }

  push(chunk: Uint8Array): void {
    for (const record of this.scanner.push(chunk)) this.read(record);
  }

  end(): void {
    for (const record of this.scanner.end()) this.read(record);
    if (!this.sawHar || this.body.hasBegun || this.body.head.response) this.body.end();
  }

  private read(record: CaptureRecord): void {
    const entry = readEntry(record);
    if (this.head && this.readHeadLine(this.head, entry)) return;
    this.head = undefined;
    if (entry.kind === "object" && (entry.event ? isHar(entry.event) : startsLikeHar(entry.text))) {
      this.readHarFile(entry);
      return;
    }
    const statusLine = entry.event ? undefined : statusLineOf(entry.text);
    if (!statusLine) {
      this.body.add(entry);
      return;
    }
    const before = entry.bytes.subarray(0, -statusLine.length);
    if (before.length > 0) this.body.add(readEntry({ kind: entry.kind, bytes: before }));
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
    this.body = new BodySplitter(this.sink, head);
  }

  private readHarFile({ event }: Entry): void {
    this.nextBody({});
    this.sawHar = true;
    // None of its text is quoted, since it holds keys.
    if (!event) throw new CaptureError("The HAR file is cut short, or is not valid JSON");
    const streams = readHar(event).flatMap(streamsOf);
    if (streams.length === 0) throw new CaptureError("The HAR file holds no LLM call");
    for (const { pieces, ...head } of streams) {
      this.sink.begin(head);
      for (const piece of pieces) this.sink.write(piece);
    }
  }
}
