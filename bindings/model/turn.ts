import type { JsonObject } from "../util/json.js";
import type { Completion } from "./completion.js";
import type { Media } from "./media.js";
import type { Wire } from "./wire.js";

/** Asks the provider to cache the request up to here. `ttl` is `"5m"` or `"1h"`. */
export interface CacheMark {
  ttl?: string;
}

/** Members that the neutral types do not name. They go only to `wire`. */
export interface Native {
  wire: Wire;
  members: JsonObject;
  /** Where they were in the body that was read, such as `messages[1].content[0]`. */
  path?: string;
}

/**
 * Input to the model. A `native` part is a whole block that only its own wire knows. The others get its `text`, and
 * then its `parts`.
 */
export type Part =
  | (({ type: "text"; text: string } | Media) & { cache?: CacheMark; native?: Native })
  | { type: "native"; native: Native; text?: string; parts?: Part[]; cache?: CacheMark };

export interface ToolResult {
  /** The `id` of the call that this answers. */
  toolCallId: string;
  /**
   * A string goes as it is, an `Error` as its message, and anything else as JSON with its keys sorted. Bytes at any
   * depth become a notice such as `[9 bytes, not sent]`, and a vendor's media block stays JSON text, so put media in
   * `parts`.
   */
  content: unknown;
  /** Where a wire has no error flag, this puts `Error: ` before the text. */
  isError?: boolean;
  /** What follows `content`, for a result with media. */
  parts?: Part[];
  cache?: CacheMark;
}

/** One step of a conversation. An assistant's turn holds the results of its calls, which are sent in call order. */
export type Turn =
  { role: "user"; text: string } | { role: "assistant"; completion: Completion; results?: ToolResult[] };

/** A turn in which the model's own output goes back to it. */
export type CompletionTurn = Extract<Turn, { role: "assistant" }> & { cache?: CacheMark };

/** A `Turn`, a system turn, a user's turn with media, or an assistant's plain text. */
export type RequestTurn =
  | Extract<Turn, { role: "user" }>
  | CompletionTurn
  | { role: "system"; content: string | Part[] }
  | { role: "user"; content: string | Part[] }
  | { role: "assistant"; text: string };
