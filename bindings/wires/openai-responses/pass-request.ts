import { list, object } from "../../codec/fields.js";
import { ifChanged, type PassThrough } from "../../codec/request/request-writer.js";
import { settingsOf } from "./write-request.js";

export const responsesDemands: PassThrough = (body, draft) => {
  const { host, context } = draft;
  const members: Record<string, unknown> = {};
  const settings = ifChanged(draft, () => settingsOf(draft));
  if (settings) {
    // With no effort or summary, as in `"reasoning":{"context":"all_turns"}`, there is nothing to mend.
    const reasoning = draft.request.reasoning
      ? settings.reasoning && { ...object(body.reasoning), effort: settings.reasoning.effort }
      : body.reasoning;
    Object.assign(members, settings, { reasoning });
  }
  if (host.streamsOnly && (body.stream !== true || body.store !== false)) {
    context.report("rewritten", "setting", "store is off: the host stores nothing");
    Object.assign(members, { stream: true, store: false });
  }
  const items = list(body.input).map(object);
  if (!host.instructionRoles.includes("system") && items.some(({ role }) => role === "system")) {
    const role = host.instructionRoles[0] ?? "user";
    context.report("rewritten", "turn", `The host has no system role, so those messages go as ${role}`);
    members.input = items.map((item) => (item.role === "system" ? { ...item, role } : item));
  }
  return members;
};
