import {
  type Block,
  boundedId,
  type CallBlock,
  type Ending,
  type Origin,
  type ReasoningBlock,
  type ResponseWriter,
  type TextBlock,
  unixTime,
} from "../../codec/answer/answer.js";
import { madeUpId } from "../../codec/answer/made-up-id.js";
import type { JsonObject } from "../../util/json.js";

type ItemStatus = "in_progress" | "completed" | "incomplete";

const INCOMPLETE_REASONS = { length: "max_output_tokens", "content-filter": "content_filter" };

export function responseFields({ responseId, model }: Origin): object {
  const id = responseId || madeUpId("resp_");
  const unfinished = { status: "in_progress", error: null, incomplete_details: null, output: [], usage: null };
  return { id, object: "response", created_at: unixTime(), model, ...unfinished };
}

export function endingFields({ reason, nativeReason, usage }: Ending): { status: string } {
  const isWhole = reason === "stop" || reason === "tool-calls";
  const fields = {
    status: isWhole ? "completed" : "incomplete",
    incomplete_details: isWhole ? null : { reason: reason === "other" ? nativeReason : INCOMPLETE_REASONS[reason] },
    usage: {
      input_tokens: usage.inputTokens,
      input_tokens_details: { cached_tokens: usage.cachedInputTokens, cache_write_tokens: usage.cacheWriteTokens },
      output_tokens: usage.outputTokens,
      output_tokens_details: { reasoning_tokens: usage.reasoningTokens },
      total_tokens: usage.totalTokens,
    },
  };
  return fields;
}

export function itemIdOf(block: Block): string {
  switch (block.kind) {
    case "text":
    case "refusal":
      return madeUpId("msg_");
    case "reasoning":
      return boundedId(block.providerId) ?? madeUpId("rs_");
    case "call":
      return boundedId(block.attached?.itemId) ?? madeUpId(block.customInput === undefined ? "fc_" : "ctc_");
  }
}

export function partOf(kind: (TextBlock | ReasoningBlock)["kind"], text: string): JsonObject {
  switch (kind) {
    case "text":
      return { type: "output_text", text, annotations: [] };
    case "refusal":
      return { type: "refusal", refusal: text };
    case "reasoning":
      return { type: "summary_text", text };
  }
}

function callItem(id: string, call: CallBlock, status: ItemStatus): object {
  const { name, namespace, customInput, attached } = call;
  const fields = { status, call_id: call.id, name, namespace, caller: attached?.params?.caller };
  return customInput === undefined
    ? { id, type: "function_call", ...fields, arguments: call.text }
    : { id, type: "custom_tool_call", ...fields, input: status === "completed" ? customInput : "" };
}

export function itemOf(id: string, block: Block, status: ItemStatus): object {
  if (block.kind === "call") return callItem(id, block, status);
  const parts = block.text === "" ? [] : [partOf(block.kind, block.text)];
  if (block.kind !== "reasoning") return { id, type: "message", role: "assistant", status, content: parts };
  const encrypted = block.envelope ?? block.signed?.content.find((piece) => piece.type === "encrypted")?.data;
  return { id, type: "reasoning", summary: parts, encrypted_content: status === "completed" ? encrypted : undefined };
}

export const writeResponsesResponse: ResponseWriter = (origin, blocks, ending) => {
  const output = blocks.map((block) => itemOf(itemIdOf(block), block, "completed"));
  return JSON.stringify({ ...responseFields(origin), ...endingFields(ending), output });
};
