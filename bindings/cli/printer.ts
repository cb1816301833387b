import {
  type CaptureSink,
  describeError,
  KeyMask,
  MaskedDecoder,
  type Piece,
  type StreamHead,
} from "../captures/index.js";
import { StreamDecoder } from "../decoder/decoder.js";
import { openDefaultEngine } from "../engines/wasm/engine.js";
import type { StreamItem } from "../model/items.js";
import type { DecodeOptions } from "../model/options.js";
import { complaint, escapeControls } from "./terminal.js";
import { Transcript } from "./transcript.js";

interface PrintOptions {
  format: "transcript" | "json" | "events";
  color: boolean;
  decode: DecodeOptions;
}

export interface Output {
  to: "stdout" | "stderr";
  text: string;
}

/** Input that is no stream may never end, as with `yes | deltafold`. */
const MAX_FOREIGN_LINES = 100_000;

/** Decodes each stream of a capture, and collects what to print. */
export class Printer implements CaptureSink {
  readonly keys = new KeyMask();
  allCompleted = true;
  /** Set when the input has gone on for long, and shown no known wire. */
  givesUp = false;
  private outputs: Output[] = [];
  private streams = 0;
  private pieces = 0;
  private decoder: MaskedDecoder | undefined;
  private readonly transcript: Transcript;
  /** Names the stream in a complaint, where the capture has several. */
  private place = "";

  constructor(private readonly options: PrintOptions) {
    this.transcript = new Transcript(options.color);
    // The decoder checks the options, and a mistake must not wait for the input.
    new StreamDecoder(openDefaultEngine, options.decode).cancel();
  }

  begin({ label, response, note }: StreamHead): void {
    this.end();
    const name = `stream ${++this.streams}`;
    const isNamed = this.streams > 1 || label !== undefined;
    this.place = isNamed ? `${name}: ` : "";
    this.pieces = 0;
    const decoder = new StreamDecoder(openDefaultEngine, { ...this.options.decode, response });
    this.decoder = new MaskedDecoder(decoder, this.keys);
    if (isNamed && this.options.format === "transcript") {
      this.print(
        "stdout",
        `${this.streams > 1 ? "\n" : ""}${this.transcript.heading(name, label && this.keys.text(label))}`,
      );
    }
    if (note) this.print("stderr", complaint(this.place + note));
  }

  write(piece: Piece): void {
    const { decoder } = this;
    if (!decoder) return;
    this.show(decoder, decoder.push(piece));
    if (++this.pieces === MAX_FOREIGN_LINES) this.givesUp = decoder.completion().wire === undefined;
  }

  end(): void {
    if (this.decoder) this.show(this.decoder, this.decoder.end());
  }

  take(): Output[] {
    return this.outputs.splice(0);
  }

  private show(decoder: MaskedDecoder, items: StreamItem[]): void {
    const { format } = this.options;
    for (const item of items) {
      const isLast = item.type === "final" || (item.type === "error" && item.error.fatal);
      const completion = isLast ? decoder.completion() : undefined;
      if (format === "events") this.print("stdout", `${escapeControls(JSON.stringify(item))}\n`);
      if (format === "transcript" && completion) this.print("stdout", this.transcript.citations(completion));
      if (format === "transcript") this.print("stdout", this.transcript.show(item));
      if (item.type === "error")
        this.print("stderr", complaint(`${this.place}${item.error.code}: ${describeError(item.error)}`));
      if (!completion) continue;
      if (format === "json") this.print("stdout", `${escapeControls(JSON.stringify(completion, null, 2))}\n`);
      this.allCompleted &&= completion.status === "complete";
    }
  }

  private print(to: Output["to"], text: string): void {
    const last = this.outputs.at(-1);
    if (last?.to === to) last.text += text;
    else if (text !== "") this.outputs.push({ to, text });
  }
}
