import { list, object, pick } from "../../codec/fields.js";
import type { ResponseReader } from "../../codec/stream-reader.js";
import { isObject, type JsonObject } from "../../util/json.js";

const event = (type: string, index: number, message: JsonObject = {}): JsonObject => ({
  type,
  index,
  delta: { message },
});

export const readCohereResponse: ResponseReader = (body) => {
  const { id = null, message } = body;
  if (!isObject(message) || !("finish_reason" in body)) return undefined;
  const parts = typeof message.content === "string" ? [{ text: message.content }] : list(message.content);
  return [
    { type: "message-start", id },
    ...(message.tool_plan ? [event("tool-plan-delta", 0, { tool_plan: message.tool_plan })] : []),
    ...parts.flatMap((content, index) => [event("content-start", index, { content }), event("content-end", index)]),
    ...list(message.tool_calls).flatMap((call, index) => [
      event("tool-call-start", index, { tool_calls: object(call) }),
      event("tool-call-end", index),
    ]),
    ...list(message.citations).map((citations, index) => event("citation-start", index, { citations })),
    { type: "message-end", delta: pick(body, "finish_reason", "usage", "error") ?? {} },
  ];
};
