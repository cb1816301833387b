import type { ToolCall } from "../model/tool-call.js";

/**
 * An event becomes the user turn `[source/kind] content`. So does a result that is late, repeated or for an unknown
 * call, as `[name/tool-result toolCallId] content`, with `tool-error` under `isError`.
 */
export type ModelMessage =
  | { type: "tool-result"; toolCallId: string; name: string; content: string; isError?: boolean }
  | { type: "event"; source: string; kind: string; content: string };

/** Both kinds add to the conversation. `respond` also starts a generation. */
export type ModelInput = { type: "context" | "respond"; message: ModelMessage };

export type ModelFrame =
  | { type: "input"; input: ModelInput }
  | { type: "generation-started" }
  | { type: "tool-call"; toolCall: ToolCall }
  /** Sent only for a generation that completed. */
  | { type: "generation-finished" };

export type Transcript = {
  role: "user" | "agent";
  /** All the text so far. */
  text: string;
  final: boolean;
  /** The length, in UTF-16 units, of the prefix that will not change. */
  stable: number;
};

export type DataFrame =
  | { type: "model"; frame: ModelFrame }
  | { type: "transcript"; transcript: Transcript }
  | { type: "custom"; value: unknown };

export const ModelFrame = {
  fromToolCall(toolCall: ToolCall): ModelFrame {
    return { type: "tool-call", toolCall };
  },

  /** Inputs and calls are part of the conversation. The boundaries only describe speech that an interrupt ends. */
  survivesFlush(frame: ModelFrame): boolean {
    return frame.type === "input" || frame.type === "tool-call";
  },
};

export const DataFrame = {
  fromModel(frame: ModelFrame): DataFrame {
    return { type: "model", frame };
  },

  survivesFlush(frame: DataFrame): boolean {
    return frame.type === "model" && ModelFrame.survivesFlush(frame.frame);
  },
};
