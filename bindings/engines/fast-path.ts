// The contract between the Wasm engine, which matches frames against shapes, and the decoder, which hosts it.
import type { StreamItem } from "../model/items.js";
import type { Limits } from "../model/options.js";
import type { JsonObject } from "../util/json.js";

/** An open part, as the fast path sees it. Every text it is given is well-formed and not empty. */
export interface FragmentTarget {
  /** Whether a fragment that starts with `{` must take the slow path. */
  readonly refusesBrace: boolean;
  /** Whether, in the shape being learned, a fragment that holds `<` must take the slow path. */
  readonly refusesTag: boolean;
  /** The item for one more fragment, if the part has any. */
  deltaItem(fragment: string): StreamItem | undefined;
  /** Adds to the part's content. Neighbouring fragments may come merged. */
  store(text: string): void;
}

/** JSON paths, dotted and without array indexes, that describe one kind of delta frame. */
export interface DeltaPaths {
  /** Where the appended string may stand. All non-empty strings at these paths must be equal. */
  readonly fragment: readonly string[];
  /** Every other value that decides what the frame does, with all that lies beneath it. It must not change. */
  readonly pinned: readonly string[];
  /** Running totals, such as usage. A count beneath these may change, but not to or from zero. */
  readonly totals?: readonly string[];
  /** A number that must rise by one from each frame to the next. */
  readonly counter?: string;
}

/** Kinds of frame that are mostly unread, such as those that echo the request. The engine need not parse all of them. */
export interface PrunableFrames {
  /** Their names, which stand in their `event:` line and in their `type`. */
  readonly events: readonly string[];
  /** Top-level objects of which nothing is read but the paths in `kept`. */
  readonly pruned: readonly string[];
  readonly kept: readonly string[];
}

/** A delta frame of another wire: prefix, the fragment still escaped, infix, a running number if wanted, suffix. */
export interface FrameTemplate {
  prefix: string;
  infix: string;
  numbered: boolean;
  suffix: string;
  /** For a call: `JsonScanner.nesting` after its arguments so far. The fragment that closes them takes the slow path. */
  nesting?: number;
}

/** How to build a shape from the current frame. A frame that matches the shape appends its fragment to `target`. */
export interface ShapeSpec {
  paths: DeltaPaths;
  target: FragmentTarget;
  /** The frame has values of which the last counts, such as usage, so the last match of a run must still be parsed. */
  keepsLastMatch: boolean;
  /** When transcoding: the frame to write for each match, in place of a delta item. */
  template: FrameTemplate | undefined;
}

/** Takes the frames that the fast path writes from a template. */
export interface TemplateSink {
  /** The number that the next numbered frame carries. */
  readonly sequence: number;
  /** `bytes` is a view that is valid only during the call. */
  wroteFrames(bytes: Uint8Array, frames: number): void;
  /** The fragments of those frames, merged. They arrive before any later item. */
  wroteText(text: string): void;
}

export interface FastPathHost {
  readonly events: boolean;
  readonly keepsContent: boolean;
  readonly limits: Limits;
  readonly templateSink: TemplateSink | undefined;
  /** The content bytes that the stream may still gain. */
  readonly room: number;
  /** Whether a frame has shown which wire this is. Until then, an error may quote a frame's own text. */
  readonly recognized: boolean;
  readonly prunable: PrunableFrames | undefined;
  /** Whether reading this pruned frame does all that reading the whole one would. */
  needsNoMore(pruned: JsonObject): boolean;
  /** `source` is text with the frame's structure and its numbers. */
  read(frame: JsonObject, source: string): void;
  emit(item: StreamItem): void;
  spend(bytes: number): void;
  /** Takes the JSON of the last match of a shape that `keepsLastMatch`. */
  readLastMatch(text: string): void;
}

export interface FastPath {
  /** The longest chunk that `feedDeltas` takes now. */
  readonly maxChunkBytes: number;
  /**
   * As a framer's `feed`. If every frame in the chunk matched, it returns their items and emits none. That is most
   * chunks of a long stream, and it spares them the queue.
   */
  feedDeltas(bytes: Uint8Array): StreamItem[] | undefined;
  /** Takes the leading SSE events that match the current shape, each with its blank line. Returns their length. */
  matchEvents(bytes: Uint8Array): number;
  /** Has an effect only while the host is reading a frame that the engine gave it. */
  learn(spec: ShapeSpec): void;
  /** Drops every shape, after a `flush`. */
  forget(): void;
  /** Hands over what was matched but not yet stored. The engine does this itself before any slow frame. */
  flush(): void;
}
