import { createParser, type EventSourceParser } from "eventsource-parser";
import type { FrameSink, TextFraming } from "./framer.js";

/** Reads text that ends on a frame boundary. Both engines use it, so that they agree on irregular frames. */
export class TextReader {
  private parser: EventSourceParser | undefined;

  constructor(
    private readonly framing: TextFraming,
    private readonly sink: FrameSink,
  ) {}

  read(text: string): void {
    if (this.framing === "lines") {
      for (let start = 0, end = text.indexOf("\n"); end >= 0; start = end + 1, end = text.indexOf("\n", start)) {
        this.sink.frame(text.slice(start, end));
      }
      return;
    }
    this.parser ??= this.createParser();
    // The parser would wait for an LF after a last CR, and it searches ahead for both on every line.
    this.parser.feed(text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text);
  }

  /** Reads what was left when the body ended, and returns whether that was the start of a frame. */
  readRemainder(text: string): boolean {
    if (text === "") return false;
    this.read(`${text}\n\n`);
    return /^[^:\s]/m.test(text);
  }

  private createParser(): EventSourceParser {
    const { sink } = this;
    const parser = createParser({
      onEvent: ({ data }) => sink.frame(data),
      onError: ({ type, line }) => type === "unknown-field" && sink.stray(line ?? ""),
    });
    // It looks for a byte-order mark in the first text it is fed, which here may come from the middle of a body.
    parser.feed("");
    return parser;
  }
}
