import { list, object, string } from "../../codec/fields.js";
import { SKIP_SIGNATURE } from "../../codec/request/assistant-turn.js";
import { NINE_ALPHANUMERICS } from "../../codec/request/call-ids.js";
import type { TurnContext } from "../../codec/request/context.js";
import { taggedContent } from "../../codec/request/input-parts.js";
import { ifChanged, type PassThrough } from "../../codec/request/request-writer.js";
import { verbatim } from "../../codec/request/turn-writer.js";
import type { JsonObject, JsonValue } from "../../util/json.js";
import { plain } from "../../util/text.js";
import { mendSettings } from "./pass-settings.js";
import type { ChatRequestMessage } from "./schema.js";
import { append } from "./write-turns.js";

function fitInstruction(message: JsonObject, isFirst: boolean, context: TurnContext): JsonObject {
  const { instructionRoles: roles, lateSystem } = context.host;
  const role = isFirst || lateSystem ? (roles.find((each) => each === message.role) ?? roles[0]) : undefined;
  if (role === message.role) return message;
  context.report(
    "rewritten",
    "turn",
    `The host takes no ${message.role} message here, so it goes as ${role ?? "user"}`,
  );
  return role ? { ...message, role } : { role: "user", content: taggedContent(message.content) };
}

/** Notes in `ids` what each id became, for the results that follow. */
function fitCalls(message: JsonObject, ids: Map<string, string>, context: TurnContext): JsonObject {
  const { host, scope } = context;
  const calls = list(message.tool_calls).map((given, place) => {
    const call = { ...object(given) };
    const id = plain(string(call.id));
    if (host.nineCharacterIds && !NINE_ALPHANUMERICS.test(id)) {
      call.id = scope.ids.claim(id, NINE_ALPHANUMERICS);
      ids.set(id, call.id);
      context.report("rewritten", "id", `The id ${id} is unfit, and became ${call.id}`);
    }
    if (host.requiresCallSignature && place === 0 && !call.extra_content) {
      call.extra_content = { google: { thought_signature: SKIP_SIGNATURE } };
      context.report("filled", "signature", "The first call has Gemini's placeholder");
    }
    return call;
  });
  const fitted: JsonObject = { ...message, tool_calls: calls };
  if (host.requiresReasoning && message[host.reasoningField] == null) {
    fitted[host.reasoningField] = "";
    context.report("filled", "reasoning", `The host wants ${host.reasoningField} beside calls, so it is empty`);
  }
  return fitted;
}

/** Mends each message where it stands, so that the others keep their bytes. */
function fitMessages(given: readonly JsonValue[], context: TurnContext): ChatRequestMessage[] {
  const { host } = context;
  const minds = host.nineCharacterIds || host.requiresCallSignature || host.requiresReasoning;
  const messages: ChatRequestMessage[] = [];
  const ids = new Map<string, string>();
  for (let message of given.map(object)) {
    const { role } = message;
    if (role === "system" || role === "developer") {
      message = fitInstruction(message, messages.length === 0, context);
    } else if (minds && list(message.tool_calls).length > 0) {
      message = fitCalls(message, ids, context);
    } else if (role === "tool" && ids.size > 0) {
      const id = ids.get(plain(string(message.tool_call_id)));
      if (id) message = { ...message, tool_call_id: id };
    }
    // Joining two messages changes the first.
    append(messages, verbatim(host.alternatesRoles ? { ...message } : message), context);
  }
  return messages;
}

export const chatDemands: PassThrough = (body, draft) => {
  const { host, context } = draft;
  const members: Record<string, unknown> = {};
  const messages = ifChanged(draft, () => fitMessages(list(body.messages), context));
  if (messages) members.messages = messages;
  if (body.stream_options != null && !host.streamOptions) {
    context.report("dropped", "setting", "stream_options is not sent: the host has no such member");
    members.stream_options = undefined;
  }
  mendSettings(body, draft, members);
  return members;
};
