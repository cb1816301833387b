import { splitCallId } from "../../codec/answer/envelope-marker.js";
import {
  holdsEnvelope,
  type RequestCleaner,
  reportEnvelope,
  rewriteList,
  without,
} from "../../codec/answer/request-cleaner.js";
import { isGiven, string } from "../../codec/fields.js";
import type { JsonObject } from "../../util/json.js";
import { plain } from "../../util/text.js";

function withPlainId(holder: JsonObject, member: string): JsonObject {
  const { id, envelope } = splitCallId(plain(string(holder[member])));
  return envelope === undefined ? holder : { ...holder, [member]: id };
}

export const cleanChatRequest: RequestCleaner = (body, report) =>
  rewriteList(body, "messages", (message, index) => {
    if (message.role === "tool") return withPlainId(message, "tool_call_id");
    const withPlainIds = rewriteList(message, "tool_calls", (call) => withPlainId(call, "id"));
    const cleaned = rewriteList(withPlainIds, "reasoning_details", (detail) =>
      holdsEnvelope(detail.data) ? undefined : detail,
    );
    if (cleaned === message) return message;
    reportEnvelope(report, `messages[${index}]`);
    if (![cleaned.content, cleaned.refusal, cleaned.tool_calls].some(isGiven)) return undefined;
    // The envelope shows that the turn's readable reasoning is another provider's too.
    const emptied = isGiven(cleaned.reasoning_details) ? [] : ["reasoning_details"];
    return without(cleaned, "reasoning_content", "reasoning", ...emptied);
  });
