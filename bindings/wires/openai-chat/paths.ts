import { deltaPaths } from "../../codec/stream-reader.js";
import type { DeltaPaths } from "../../engines/fast-path.js";

/** What a delta did: append to one kind of part, nothing at all, or something that the fast path cannot repeat. */
export type DeltaKind = keyof typeof FRAGMENTS | "none" | "other";

export const REASONING_FIELDS = ["reasoning_content", "reasoning", "reasoning_text", "thinking"];

const FRAGMENTS = {
  text: ["content", "content.text", "refusal"],
  arguments: ["tool_calls.function.arguments", "tool_calls.custom.input", "function_call.arguments"],
  reasoning: [
    ...REASONING_FIELDS,
    "reasoning_details.text",
    "reasoning_details.summary",
    "content.thinking",
    "content.thinking.text",
  ],
};
const PINNED_IN_DELTA = [
  ...REASONING_FIELDS,
  "content",
  "refusal",
  "reasoning_details",
  "reasoning_opaque",
  "tool_calls",
  "function_call",
  "extra_content",
];

const inDelta = (names: string[]): string[] => names.map((name) => `choices.delta.${name}`);
const made: Partial<Record<keyof typeof FRAGMENTS, DeltaPaths>>[] = [{}, {}];

/** With `pinsId`, a chunk with another id misses, since it may begin a second generation. */
export function pathsOf(kind: keyof typeof FRAGMENTS, pinsId: boolean): DeltaPaths {
  const byKind = made[Number(pinsId)] as (typeof made)[number];
  byKind[kind] ??= deltaPaths(
    inDelta(FRAGMENTS[kind]),
    [
      "choices.index",
      "choices.finish_reason",
      "choices.native_finish_reason",
      ...inDelta(PINNED_IN_DELTA),
      ...(pinsId ? ["id"] : []),
    ],
    ["usage", "x_groq.usage", "choices.usage"],
  );
  return byKind[kind];
}
