import { list, object } from "../../codec/fields.js";
import type { ResponseReader } from "../../codec/stream-reader.js";
import type { JsonObject } from "../../util/json.js";

/** A background response that has not finished is no answer yet. */
export const PENDING = ["queued", "in_progress"];

export const readResponsesResponse: ResponseReader = (body) => {
  if (body.object !== "response" && !(Array.isArray(body.output) && typeof body.status === "string")) return undefined;
  const isPending = PENDING.includes(body.status as string);
  const isAnswer = body.status === undefined || body.status === "completed" || body.status === "incomplete";
  const items = list(body.output).map((entry, output_index): JsonObject => {
    const item = object(entry);
    // A call that a failed or pending response had not finished stays open, so that it is never delivered.
    const staysOpen = !isAnswer && "call_id" in item && item.status !== "completed";
    return { type: `response.output_item.${staysOpen ? "added" : "done"}`, output_index, item };
  });
  const start = { type: "response.created", response: body };
  return isPending ? [start, ...items] : [start, ...items, { type: "response.done", response: body }];
};
