import type { Block, Ending, Origin, ResponseWriter } from "../../codec/answer/answer.js";
import { onOneLine, withJsonMember } from "../../codec/answer/json-text.js";
import { madeUpId } from "../../codec/answer/made-up-id.js";

const REASONS = {
  stop: "STOP",
  "tool-calls": "STOP",
  length: "MAX_TOKENS",
  "content-filter": "SAFETY",
  other: "OTHER",
};
/** Gemini's own words for a filter, which say more than `SAFETY`. */
const FINER_REASON = /^(RECITATION|BLOCKLIST|PROHIBITED_CONTENT|SPII|IMAGE_[A-Z_]+)$/;

/** The SDK's chat discards a turn in which any chunk has no parts, so a chunk with nothing to say has this one. */
export const EMPTY_PART = '{"text":""}';

export function responseFields({ responseId, messageId, model }: Origin): object {
  return { modelVersion: model, responseId: responseId || messageId || madeUpId("resp_") };
}

function usageMetadata({ usage }: Ending): object {
  // Some hosts count more reasoning tokens than output tokens. The two counters here must add up to the output.
  const thoughts = Math.min(usage.reasoningTokens, usage.outputTokens);
  return {
    promptTokenCount: usage.inputTokens,
    cachedContentTokenCount: usage.cachedInputTokens || undefined,
    candidatesTokenCount: usage.outputTokens - thoughts,
    thoughtsTokenCount: thoughts || undefined,
    totalTokenCount: usage.totalTokens,
  };
}

function finishFields({ reason, nativeReason }: Ending): object {
  const finishReason = FINER_REASON.test(nativeReason) ? nativeReason : REASONS[reason];
  return { finishReason, finishMessage: reason === "other" ? nativeReason : undefined };
}

/** A chunk or a whole response, from the JSON text of its parts. The parts come last. */
export function responseJson(fields: object, parts: string, ending?: Ending): string {
  const content = `{"role":"model","parts":[${parts}]}`;
  const candidate = withJsonMember({ index: 0, ...(ending && finishFields(ending)) }, "content", content);
  return withJsonMember({ ...fields, usageMetadata: ending && usageMetadata(ending) }, "candidates", `[${candidate}]`);
}

export function signatureOf(block: Block): string | undefined {
  switch (block.kind) {
    case "text":
    case "refusal":
      return block.signature;
    case "reasoning":
      return block.envelope ?? block.signed?.content.findLast((piece) => piece.type === "text")?.signature;
    case "call":
      return block.envelope ?? block.attached?.signature;
  }
}

/** The block as a part. `text` stands for the block's own, and is the part's last string. */
export function partJson(block: Block, text: string, thoughtSignature?: string): string {
  if (block.kind === "call") {
    const call = `"functionCall":${withJsonMember({ id: block.id, name: block.name }, "args", onOneLine(text))}`;
    return thoughtSignature ? `{${call},"thoughtSignature":${JSON.stringify(thoughtSignature)}}` : `{${call}}`;
  }
  // Some clients drop thought parts, so an envelope goes on a plain one.
  const thought = (block.kind === "reasoning" && !block.envelope) || undefined;
  return JSON.stringify({ thought, thoughtSignature, text });
}

export const writeGeminiResponse: ResponseWriter = (origin, blocks, ending) => {
  const parts = blocks.map((block) => partJson(block, block.text, signatureOf(block)));
  const [before, last] = [blocks.at(-2), blocks.at(-1)];
  // More clients send a signature back from a text than from an empty part after it.
  if (before?.kind === "text" && last?.kind === "reasoning" && last.envelope) {
    parts.splice(-2, 2, partJson(before, before.text, last.envelope));
  }
  return responseJson(responseFields(origin), parts.join(",") || EMPTY_PART, ending);
};
