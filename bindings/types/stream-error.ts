import type { JsonValue } from "./json.js";

export type StreamError = { message: string } & (
  | {
      fatal: true;
      code: "provider" | "http";
      status?: number;
      providerCode?: string;
      retryAfterMs?: number;
      raw?: JsonValue;
    }
  | { fatal: true; code: "transport" | "truncated" | "not-a-stream" | "limit" | "engine" }
  | { fatal: false; code: "malformed-frame" }
  | {
      fatal: false;
      code: "incomplete-tool-call" | "malformed-tool-call" | "retracted-tool-call";
      internalCallId: string;
      name?: string;
      argumentsJson: string;
    }
);

export type FatalError = Extract<StreamError, { fatal: true }>;

/** Unwinds from wherever a stream is found to be beyond saving. It never reaches a caller. */
export class StreamFault extends Error {
  constructor(
    readonly code: "not-a-stream" | "transport" | "limit" | "engine",
    message: string,
  ) {
    super(message);
  }
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
