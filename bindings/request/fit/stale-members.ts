// A client's own members may speak of something that an edit or a rule has taken out or changed.
import { list, object, string } from "../../codec/fields.js";
import type { NeutralRequest } from "../../codec/request/neutral.js";
import { asRead } from "../../codec/request/source.js";
import { type Field, type JsonObject, type JsonValue, unlessEmpty } from "../../util/json.js";
import { ifAny } from "../../util/lists.js";
import type { Context } from "./context.js";

function hostedIn({ tools }: NeutralRequest): JsonObject[] {
  return tools.flatMap((tool) => (tool.type === "hosted" ? [tool.value] : []));
}

/** An MCP server's entry holds its token, so it goes only where its tools go. */
function keptServers(
  servers: readonly JsonValue[],
  read: NeutralRequest,
  fitted: NeutralRequest,
  context: Context,
): JsonValue[] {
  const serversOf = (request: NeutralRequest): Set<Field> =>
    new Set(hostedIn(request).map((tool) => tool.mcp_server_name));
  const [before, after] = [serversOf(read), serversOf(fitted)];
  const isKept = ({ name }: JsonObject): boolean => !before.has(name) || after.has(name);
  return context.profile.hostedTools ? servers.filter((server) => isKept(object(server))) : [];
}

/** What is to be laid over the body. `null` takes a member out. */
export function staleMembers(
  request: NeutralRequest,
  fitted: NeutralRequest,
  context: Context,
): JsonObject | undefined {
  const members = context.fitting.isAtHome ? request.native?.members : undefined;
  if (!members) return undefined;
  const read = asRead(request);
  const stale: JsonObject = {};
  if (members.tool_choice != null && hostedIn(fitted).length < hostedIn(read).length) {
    context.report("dropped", "setting", "The tool choice is not sent: its tool is not");
    stale.tool_choice = null;
  }
  const servers = list(members.mcp_servers);
  const kept = servers.length > 0 ? keptServers(servers, read, fitted, context) : [];
  if (kept.length < servers.length) {
    context.report("dropped", "tool", "An MCP server is not sent: its tools are not");
    stale.mcp_servers = ifAny(kept) ?? null;
  }
  // The older name of the limit may have had another value than the one that was read.
  if (fitted.forms.limitField === "both" && request.sampling !== read.sampling)
    stale.max_tokens = fitted.sampling.maxOutputTokens ?? null;
  // Clearing thinking is refused where there is none to clear.
  const given = list(object(members.context_management).edits);
  const edits = given.filter((edit) => !string(object(edit).type).startsWith("clear_thinking"));
  const thinks = fitted.reasoning && fitted.reasoning.effort !== "none";
  if (edits.length < given.length && !thinks && context.profile.budgetExcludes) {
    context.report("dropped", "setting", "clear_thinking is not sent: thinking is off");
    stale.context_management = edits.length > 0 ? { ...object(members.context_management), edits } : null;
  }
  return unlessEmpty(stale);
}
