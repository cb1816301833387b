import type { EngineName } from "../model/options.js";
import type { OptionalId, ProviderCallId } from "../model/provider-call-id.js";
import type { JsonObject } from "../util/json.js";
import type { Framer, FrameSink, TextFraming } from "./framing/framer.js";

export { NO_PART } from "../../assembly/abi.js";

/** Decides which part a key's fragments and whole blocks belong to. Keys and parts are numbered from 0. */
export interface Ledger {
  /** The open part under the key, or a new one. */
  open(key: number): number;
  /** The part that this closes, or `NO_PART` if none was open. */
  close(key: number): number;
  /** The part that a whole block replaces: the open one, or a new one under a finished key. It ends closed. */
  supersede(key: number): number;
  /** The key's last part, open or closed, or `NO_PART`. */
  latest(key: number): number;
  deriveId(callId: OptionalId, toolId: OptionalId): ProviderCallId | undefined;
}

/** An open part, as the fast path sees it. Every text it is given is well-formed and not empty. */
export interface FragmentTarget {
  /** Emits the delta item for one fragment. */
  announce(fragment: string): void;
  /** Adds to the part's content. Neighbouring fragments may come merged. */
  store(text: string): void;
}

/** JSON paths, dotted and without array indexes, that describe one kind of delta frame. */
export interface DeltaPaths {
  /** Where the appended string may stand. All non-empty strings at these paths must be equal. */
  readonly fragment: readonly string[];
  /** Every other value that decides what the frame does, with all that lies beneath it. */
  readonly reads: readonly string[];
}

/** A delta frame of another wire: prefix, the fragment still escaped, infix, a running number if wanted, suffix. */
export interface FrameTemplate {
  prefix: string;
  infix: string;
  numbered: boolean;
  suffix: string;
}

/** What the frame just read taught: frames like it only append to `target`. */
export interface Lesson {
  paths: DeltaPaths;
  target: FragmentTarget;
  /** Fragments that start with `{` must take the slow path. */
  refusesBrace: boolean;
  /** The frame carries last-one-wins values, such as usage, so the last match must still be parsed. */
  parsedLate: boolean;
  echo: FrameTemplate | undefined;
}

/** Takes the frames that the fast path writes in place of announcing fragments. */
export interface TemplateSink {
  /** The number that the next numbered frame carries. */
  readonly sequence: number;
  /** `bytes` is a view that holds only during the call. */
  wroteFrames(bytes: Uint8Array, frames: number): void;
  /** The text of echoed fragments, merged. It arrives before any later item. */
  wroteText(text: string): void;
}

export interface FastPathHost extends FrameSink {
  readonly events: boolean;
  readonly keepsContent: boolean;
  readonly templateSink: TemplateSink | undefined;
  /** The content bytes that the stream may still gain. */
  readonly room: number;
  /** Whether a frame has shown which wire this is. */
  readonly recognized: boolean;
  /** Takes a frame that is already parsed. `source` has its structure and its numbers. */
  read(frame: JsonObject, source: string): void;
  spend(bytes: number): void;
  lateFrame(text: string): void;
}

export interface FastPath {
  /** Only meaningful while the host is reading a frame. */
  learn(lesson: Lesson): void;
  forget(): void;
  /** Hands over what was matched but not yet stored. The engine does this itself before any slow frame. */
  settle(): void;
}

export interface TextFramer extends Framer {
  readonly fastPath?: FastPath;
}

/** What one stream holds of an engine. */
export interface Engine {
  readonly name: EngineName;
  readonly ledger: Ledger;
  /** Called at most once. */
  createFramer(framing: TextFraming, host: FastPathHost): TextFramer;
  /** Shows the engine an unexpected exception, in case it is a trap of its own. */
  inspect(thrown: unknown): void;
  /** Gives the stream's memory back. Nothing but `release` may be called afterwards. */
  release(): void;
}

/** `owner` is the object whose collection frees the stream, should nobody end it. */
export type OpenEngine = (requested: EngineName | undefined, owner: object) => Engine;
