import type { Completion } from "../model/completion.js";
import type { Usage } from "../model/final.js";
import type { StreamItem } from "../model/items.js";
import type { StreamError } from "../model/stream-error.js";
import type { ToolCall } from "../model/tool-call.js";
import type { JsonValue } from "../util/json.js";

/**
 * `key` is unique in its view and never changes. A `failed` part did not finish, and a failed call must not be run.
 * A text ends at any other part, or at a further message.
 */
export type ViewPart = { key: string; state: "streaming" | "done" | "failed" } & (
  | { type: "text"; text: string; refusal?: true }
  /** The text is empty if the provider sent only encrypted data. */
  | { type: "reasoning"; text: string }
  | {
      type: "tool-call";
      name?: string;
      /**
       * The value so far, for display only. A failed call has none, since it would look repaired. It is a getter that
       * parses the fragments since the last read, so read it when you draw.
       */
      arguments?: JsonValue;
      /** The arguments as the model wrote them. */
      argumentsText: string;
      /** Present exactly when the state is `done`. */
      toolCall?: ToolCall;
    }
  /** Output that deltafold does not model, such as a hosted tool's call. Progress events are left out. */
  | { type: "unknown"; name: string; value: JsonValue }
);

export type CallPart = Extract<ViewPart, { type: "tool-call" }>;

/** A message as far as it has arrived. A view is never changed. */
export interface View {
  readonly status: Completion["status"];
  /** In the order in which they began. */
  readonly parts: readonly ViewPart[];
  /** That of the `final` item, the only one that carries usage. */
  readonly usage?: Usage;
  readonly errors: readonly StreamError[];
}

/** An item as it is, or after `JSON.stringify`, which writes an unknown payload as its bare value. */
export type ViewItem = StreamItem | { type: "unknown"; payload: JsonValue };

/** The view before the first item. Start from it for each stream. */
export const emptyView: View = { status: "streaming", parts: [], errors: [] };
