import type { Completion } from "./completion.js";

export interface ToolResult {
  /** The `id` of the call that this answers. */
  toolCallId: string;
  content: unknown;
  isError?: boolean;
}

export type Turn =
  { role: "user"; text: string } | { role: "assistant"; completion: Completion; results?: ToolResult[] };
