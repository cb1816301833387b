import type { Message } from "../accumulator/message.js";
import type { FrameTemplate } from "../engines/engine.js";
import type { Block } from "../gateway/blocks.js";
import type { Outbox } from "../gateway/outbox.js";
import type { FinishReason, Usage } from "../model/final.js";
import type { FatalError } from "../model/stream-error.js";

export type Origin = Pick<Message, "model" | "responseId" | "messageId">;

/** Stands where a delta's fragment goes, while its frame is serialised. It must be the frame's last string. */
export const FRAGMENT = "<fragment>";

/** Cuts a frame's text at its fragment. */
export function templateOf(frame: string): FrameTemplate {
  const at = frame.lastIndexOf(FRAGMENT);
  return { prefix: frame.slice(0, at), infix: "", numbered: false, suffix: frame.slice(at + FRAGMENT.length) };
}

/** An SSE event. Its data is always made by `JSON.stringify`, so no string in it can end the line. */
export function sse(data: object, name?: string): string {
  return `${name ? `event: ${name}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
}

export function errorCode(error: FatalError): string {
  return ("providerCode" in error && error.providerCode) || error.code;
}

/** Writes one wire. Blocks never overlap, and `fail` may come at any point. */
export abstract class Encoder {
  /** How many frames have been written, on wires that number them. */
  sequence = 0;

  constructor(protected readonly outbox: Outbox) {}

  abstract start(origin: Origin): void;
  /** Returns the form of the block's deltas. */
  abstract open(block: Block): FrameTemplate;
  abstract close(block: Block): void;
  /** `native` is the upstream's word for the reason, and is sent where the target has none. */
  abstract finish(reason: FinishReason, native: string, usage: Usage): void;
  abstract fail(error: FatalError): void;

  delta({ prefix, infix, numbered, suffix }: FrameTemplate, text: string): void {
    const number = numbered ? this.sequence++ : "";
    this.outbox.writeText(prefix + JSON.stringify(text).slice(1, -1) + infix + number + suffix);
  }

  /** Deltas that the Wasm engine wrote from a template. */
  echo(bytes: Uint8Array, frames: number): void {
    this.outbox.writeBytes(bytes);
    this.sequence += frames;
  }
}
