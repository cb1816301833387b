import { verdictOf } from "../../accumulator/tool-calls.js";
import { list, object, pick, string } from "../../codec/fields.js";
import type { ResponseReader } from "../../codec/stream-reader.js";
import type { JsonObject } from "../../util/json.js";
import { REASONS } from "./read-stream.js";

export const readAnthropicResponse: ResponseReader = (body): JsonObject[] | undefined => {
  if (body.type !== "message" && !("stop_reason" in body && Array.isArray(body.content))) return undefined;
  const { id = null, model = null, stop_reason = null, stop_sequence = null, usage = null } = body;
  const wasStopped = verdictOf(REASONS.normalize(string(stop_reason))) === "incomplete";
  const blocks = list(body.content).flatMap((entry, index, all): JsonObject[] => {
    const block = object(entry);
    const start = { type: "content_block_start", index, content_block: block };
    if (block.type !== "tool_use") return [start, { type: "content_block_stop", index }];
    const delta = { type: "input_json_delta", partial_json: block.input ?? "{}" };
    // The API closes the JSON of a call that it cut, so the last call of a stopped turn only looks whole.
    const incomplete = wasStopped && index === all.length - 1;
    return [
      { ...start, content_block: { ...block, input: null } },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index, incomplete },
    ];
  });
  const outcome = { stop_reason, stop_sequence, ...pick(body, "stop_details", "container") };
  return [
    { type: "message_start", message: { id, model, usage } },
    ...blocks,
    { type: "message_delta", delta: outcome, usage, ...pick(body, "context_management") },
    { type: "message_stop" },
  ];
};
