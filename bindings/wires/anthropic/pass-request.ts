import { list, object, string } from "../../codec/fields.js";
import { taggedContent } from "../../codec/request/input-parts.js";
import { ifChanged, type PassThrough, unlessEmpty } from "../../codec/request/request-writer.js";
import { verbatim } from "../../codec/request/turn-writer.js";
import type { JsonObject, JsonValue } from "../../util/json.js";
import { plain } from "../../util/text.js";
import { settingsOf } from "./write-request.js";

/** Blocks other than text, and a message's own `output_config`, have no meaning in a user's message. */
function asUser(message: JsonValue): JsonValue[] {
  const { role, content } = object(message);
  if (role !== "system") return [message];
  const texts = taggedContent(content);
  return texts.length > 0 ? [{ role: "user", content: texts }] : [];
}

export const anthropicDemands: PassThrough = (body, draft) => {
  const { host, context, request } = draft;
  // Nothing is known of a model that is not Claude.
  if (host.efforts === "unknown") return {};
  const members: Record<string, unknown> = {};
  let messages = list(body.messages);
  if (!host.lateSystem && messages.some((message) => object(message).role === "system")) {
    context.report("rewritten", "turn", "The model takes no system messages, so they go as the user's text");
    messages = messages.flatMap(asUser);
    members.messages = messages;
  }
  let forcesTool = request.toolChoice === "required" || typeof request.toolChoice === "object";
  if (forcesTool && host.forcedCalls === "never") {
    context.report("dropped", "setting", "The tool choice is not sent: the model cannot be made to call a tool");
    members.tool_choice = undefined;
    forcesTool = false;
  }
  const settings = ifChanged(draft, () => settingsOf(draft, forcesTool, verbatim(messages)));
  if (!settings) return members;
  const output_config = unlessEmpty({ ...object(body.output_config), effort: settings.output_config?.effort });
  const thinking =
    body.thinking == null
      ? undefined
      : settings.thinking?.type === object(body.thinking).type
        ? { ...object(body.thinking), ...settings.thinking }
        : settings.thinking;
  // Clearing thinking is refused where there is none to clear.
  if (body.context_management && (!thinking || settings.thinking?.type === "disabled")) {
    const edits = list(object(body.context_management).edits).filter(
      (edit) => !plain(string(object(edit).type)).startsWith("clear_thinking"),
    );
    members.context_management = edits.length > 0 ? { ...(body.context_management as JsonObject), edits } : undefined;
  }
  return { ...members, ...settings, thinking, output_config };
};
