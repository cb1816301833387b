// Fits the declarations of a request's tools.
import { string } from "../../codec/fields.js";
import { quoted } from "../../codec/request/change-list.js";
import type { ClientTool, HostedTool, Namespace, Tool } from "../../codec/request/neutral.js";
import type { JsonObject } from "../../util/json.js";
import { haveSameElements, mapped } from "../../util/lists.js";
import { carry, join } from "../../util/text.js";
import type { Context } from "./context.js";
import { withOwnMembers } from "./input.js";
import { fitParameters, schemaNotes } from "./schemas.js";
import { ClaudeStrictTools, isStrictForOpenAI } from "./strict-schemas.js";
import { type ToolNames, WRAPPED_TEXT } from "./tool-names.js";

export function isClientTool(tool: Tool): tool is ClientTool {
  return tool.type !== "hosted";
}

export function dropHosted({ value }: HostedTool, why: string, context: Context): undefined {
  const { type, name, ...rest } = value;
  const label = [string(type), string(name)].filter(Boolean).join(" ") || Object.keys(rest).join(", ");
  return context.report("dropped", "tool", `The hosted tool ${quoted(label)} ${why}`);
}

/** A grammar is no longer enforced, but the model can still read it. */
function wrapped(format: JsonObject | undefined): JsonObject {
  const grammar = string(format?.definition);
  const description = `The tool's whole input, as plain text.${grammar && ` It follows this ${string(format?.syntax)} grammar:\n${grammar}`}`;
  return { type: "object", properties: { [WRAPPED_TEXT]: { type: "string", description } }, required: [WRAPPED_TEXT] };
}

class ToolFitter {
  private readonly seen = new Set<string>();
  private readonly strictTools = new ClaudeStrictTools();
  private described: Set<Namespace> | undefined;

  constructor(
    private readonly names: ToolNames,
    private readonly context: Context,
  ) {}

  fit(tool: Tool): Tool | undefined {
    const { context, seen } = this;
    const { profile, fitting } = context;
    if (tool.type === "hosted") {
      if (tool.wire !== fitting.wire) return dropHosted(tool, `runs only on ${tool.wire}`, context);
      return profile.hostedTools ? tool : dropHosted(tool, "is not one that the host is known to have", context);
    }
    const readsTurns = fitting.isAtHome && profile.toolsInTurns;
    if (readsTurns && tool.isDeclaredInTurn) return tool;
    const key = tool.namespace ? `${tool.namespace.name}\n${tool.name}` : tool.name;
    if (seen.has(key)) return context.report("dropped", "tool", `The tool ${quoted(tool.name)} is declared twice`);
    if (tool.isWithdrawnInTurn && !readsTurns)
      return context.report("dropped", "tool", `The tool ${quoted(tool.name)} was withdrawn`);
    seen.add(key);
    const declared = tool.isDeclaredInTurn ? { ...tool, isDeclaredInTurn: false } : tool;
    if (declared !== tool && context.keepsSources)
      context.report("rewritten", "tool", `The tool ${quoted(tool.name)} is declared with the others`);
    const owner = `the tool ${quoted(tool.name)}`;
    const named = this.named(withOwnMembers(declared, owner, context));
    return tool.type === "custom" ? this.fitCustom(named, tool) : this.fitStrict(this.fitSchema(named, owner), owner);
  }

  private named(tool: ClientTool): ClientTool {
    const { context, names } = this;
    const name = names.nameOf(tool.name, tool.namespace?.name);
    const group = context.profile.namespaces ? undefined : tool.namespace;
    if (name === tool.name && !group) return tool;
    names.reserve(name);
    if (name !== tool.name || context.keepsSources) {
      context.report("rewritten", "tool", `The tool ${quoted(tool.name)} goes under the name ${quoted(name)}`);
    }
    if (!group) return { ...tool, name };
    // The first of a group's tools describes it, since every copy would be paid for in every turn.
    this.described ??= new Set();
    const isFirst = group.description && group.description !== group.name && !this.described.has(group);
    this.described.add(group);
    const texts = [tool.description, isFirst && `Of the group ${group.name}: ${group.description}`].flatMap((text) =>
      text ? [text] : [],
    );
    return { ...tool, name, namespace: undefined, description: texts.length > 0 ? join(texts, "\n\n") : undefined };
  }

  private fitCustom(tool: ClientTool, given: ClientTool): ClientTool {
    const { context, names } = this;
    if (context.profile.customTools) return tool;
    context.report("rewritten", "tool", `The free-text tool ${quoted(given.name)} goes as a function of one string`);
    names.aliases.set(tool.name, { name: given.name, ...names.aliases.get(tool.name), wrapped: true });
    return { ...tool, type: "function", schema: wrapped(carry(tool.schema)) };
  }

  private fitSchema(tool: ClientTool, owner: string): ClientTool {
    const { context } = this;
    const { profile, fitting } = context;
    const { schema } = tool;
    // The scan leaves a schema unread only if every vendor takes it as it is.
    if (!schema || (fitting.ranges.isObject(schema) && !profile.anchoredPatterns)) return tool;
    const given = fitting.ranges.isObject(schema) ? fitting.ranges.plainJson<JsonObject>(schema) : carry(schema);
    const fitted = fitParameters(given, owner, profile, schemaNotes(owner, "tool", context));
    return fitted === given ? tool : { ...tool, schema: fitted };
  }

  private fitStrict(tool: ClientTool, owner: string): ClientTool {
    const { context } = this;
    const rules = context.profile.strictSchemas;
    if (!tool.strict || rules === "any") return tool;
    const schema =
      rules === "none"
        ? {}
        : context.fitting.ranges.plainJson<JsonObject>(tool.schema ?? { type: "object", properties: {} });
    if (
      rules === "openai"
        ? isStrictForOpenAI(schema, owner)
        : rules === "claude" && this.strictTools.admit(schema, owner)
    )
      return tool;
    context.report("dropped", "tool", `The target cannot be strict about the schema of ${owner}`);
    return { ...tool, strict: false };
  }
}

/** A tool that keeps `isDeclaredInTurn` is for the choice to know of, and is not to be declared again. */
export function fitTools(given: readonly Tool[], names: ToolNames, context: Context): readonly Tool[] {
  if (given.length === 0) return given;
  for (const tool of given) if (tool.type !== "hosted" && !tool.namespace) names.reserve(tool.name);
  const fitter = new ToolFitter(names, context);
  const tools = mapped(given, (tool) => fitter.fit(tool));
  if (tools.every(isClientTool) || !tools.some(isClientTool)) return tools;
  if (!context.profile.hostedWithFunctions) {
    return mapped(tools, (tool) =>
      isClientTool(tool) ? tool : dropHosted(tool, "cannot be declared beside functions", context),
    );
  }
  const sorted = [...tools.filter(isClientTool), ...tools.filter((tool) => !isClientTool(tool))];
  return context.keepsSources || haveSameElements(sorted, tools) ? tools : sorted;
}
