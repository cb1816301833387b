import type { FrameTemplate } from "../../engines/fast-path.js";
import type { JsonObject } from "../../util/json.js";
import type { Block, ChatForm, Ending, Origin } from "./answer.js";
import type { ClientError } from "./client-error.js";
import type { OutputBuffer } from "./output-buffer.js";

export type { FrameTemplate };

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

/** The options that only some targets read. */
export interface WriterOptions extends ChatForm {
  /** For `ag-ui`: the ids that the client sent with its request. They are minted if absent. */
  threadId?: string | undefined;
  runId?: string | undefined;
  /** The model that a keep-alive names before the answer has started. */
  model?: string | undefined;
}

/**
 * Writes one wire's stream. The order of calls is `start`, the blocks, then `finish` or `fail`. A block is opened, gets
 * its deltas, and is closed or abandoned before the next opens. `keepAlive` and `fail` may also come before
 * `start`. The first frames may be an upstream's own, which it has followed. It then goes on where they stopped: `open`
 * continues the block that they left open, if that is of the same kind.
 */
export abstract class StreamWriter {
  /** How many frames have been written, on wires that number them. */
  sequence = 0;
  /** Whether the wire has fragments of a call. If not, a call's block opens only once the call is delivered. */
  readonly streamsCalls: boolean = true;

  constructor(
    protected readonly output: OutputBuffer,
    protected readonly options: WriterOptions,
  ) {}

  abstract start(origin: Origin): void;
  /** Returns the form of the block's deltas, or nothing if the wire takes this block only whole, at `close`. */
  abstract open(block: Block): FrameTemplate | undefined;
  abstract close(block: Block): void;
  abstract finish(ending: Ending): void;
  abstract fail(error: ClientError): void;

  /** Leaves a block that will never be whole. It is not closed, since agents run a call at the frame that closes it. */
  abandon(_block: Block): void {}

  /** Whether the wire allows no keep-alive until its first frame has gone out, and that has not happened yet. */
  get needsStart(): boolean {
    return false;
  }

  /** Notes a frame of the upstream that is about to be sent. Returns `false` if the client has had its like already. */
  follow(_frame: JsonObject): boolean {
    return true;
  }

  /** Writes something that the wire's clients count as a sign of life. `open` is the block that is being written. */
  keepAlive(_open: Block | undefined): void {
    this.output.writeText(": keep-alive\n\n");
  }

  delta({ prefix, infix, numbered, suffix }: FrameTemplate, text: string): void {
    const number = numbered ? this.sequence++ : "";
    this.output.writeText(prefix + JSON.stringify(text).slice(1, -1) + infix + number + suffix);
  }

  /** Takes delta frames that the Wasm engine wrote from a template. */
  writeFrames(bytes: Uint8Array, frames: number): void {
    this.output.writeBytes(bytes);
    this.sequence += frames;
  }
}
