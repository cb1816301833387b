import type { Budget } from "../accumulator/budget.js";
import type { Finish } from "../accumulator/message.js";
import type { ReasoningParts } from "../accumulator/reasoning-parts.js";
import type { TextBlocks } from "../accumulator/text-blocks.js";
import type { ToolCalls, Verdict } from "../accumulator/tool-calls.js";
import type { UnknownItems } from "../accumulator/unknown-items.js";
import type { Usage } from "../model/final.js";
import type { ProviderError } from "../model/stream-error.js";
import type { JsonObject } from "../util/json.js";

/** All that a wire's reader may tell the message. The accumulator alone decides how parts combine. */
export interface MessageSink {
  readonly text: Omit<TextBlocks, "flush">;
  readonly reasoning: Omit<ReasoningParts, "endAll" | "hasParts">;
  readonly calls: Omit<ToolCalls, "peek" | "resolveAll" | "damageOpen" | "anyDelivered">;
  readonly unknown: Omit<UnknownItems, "damageOpen">;
  /** Counts the memory that the reader itself holds against the limits. */
  readonly budget: Pick<Budget, "keepsContent" | "reserve" | "spend" | "keepValues">;
  // "" until known.
  model: string;
  messageId: string;
  responseId: string;
  readonly usage: Usage | undefined;
  readonly hasOutput: boolean;
  readonly hasIntactCall: boolean;
  readonly ended: boolean;
  /** Whether the current frame had invalid UTF-8. What it restates must not replace what is held. */
  readonly readsGarbledFrame: boolean;
  intact(text: string): string;
  reportUsage(counts: Partial<Usage>): void;
  damageOpenParts(): void;
  resolveCalls(verdict: Verdict): void;
  complete(finish: Finish): void;
  fail(error: ProviderError): void;
}

/** Passes on an event of no known type. One with a `delta` may be a call's fragment whose type was damaged. */
export function passUnknownEvent(sink: MessageSink, frame: JsonObject): void {
  if (frame.delta !== undefined) sink.damageOpenParts();
  sink.unknown.pass(frame);
}
