import { list, object, string } from "../../codec/fields.js";
import { NINE_ALPHANUMERICS } from "../../codec/request/call-ids.js";
import { ifChanged, type PassThrough } from "../../codec/request/request-writer.js";
import type { HostProfile } from "../../model/host-profile.js";
import type { JsonObject, JsonValue } from "../../util/json.js";
import { settingsOf } from "./write-request.js";
import { openaiChat } from "./write-turns.js";

function isRefused(message: JsonObject, previous: JsonValue | undefined, host: HostProfile): boolean {
  const { role } = message;
  if (role === "system" || role === "developer") {
    return !host.instructionRoles.includes(role) || (previous !== undefined && !host.lateSystem);
  }
  if (role === "tool") return false;
  if (host.alternatesRoles && role === previous) return true;
  if (role !== "assistant") return previous === "tool" && !host.userAfterResult;
  const calls = list(message.tool_calls).map(object);
  if (calls.length === 0) return false;
  return (
    (host.nineCharacterIds && !calls.every(({ id }) => NINE_ALPHANUMERICS.test(string(id)))) ||
    (host.requiresReasoning && message[host.reasoningField] == null) ||
    (host.requiresCallSignature && !calls[0]?.extra_content)
  );
}

export const chatDemands: PassThrough = (body, draft) => {
  const { host, context, request } = draft;
  const members: Record<string, unknown> = {};
  const messages = list(body.messages).map(object);
  if (messages.some((message, index) => isRefused(message, messages[index - 1]?.role, host))) {
    context.report("rewritten", "turn", "The host does not take the messages as they came, so they are written anew");
    for (const change of request.changes ?? []) draft.changes.push(change);
    members.messages = draft.historyWithInstructions(openaiChat).messages;
  }
  if (body.stream_options != null && !host.streamOptions) {
    context.report("dropped", "setting", "stream_options is not sent: the host has no such member");
    members.stream_options = undefined;
  }
  const settings = ifChanged(draft, () => {
    const refused = host.tokenLimitField === "max_tokens" ? "max_completion_tokens" : "max_tokens";
    if (host.tokenLimitField !== "either" && body[refused] != null) {
      context.report("rewritten", "setting", `${refused} goes as ${host.tokenLimitField}`);
    }
    if (body.seed != null && host.seedField === "random_seed")
      context.report("rewritten", "setting", "seed goes as random_seed");
    const hasFunctions = request.tools?.some(({ type }) => type === "function") ?? false;
    return settingsOf(draft, hasFunctions, request.toolChoice === "required" || typeof request.toolChoice === "object");
  });
  return { ...members, ...settings };
};
