// Fits a request's tools, and the choice among them, to the target.
import type { ModelRequest, Tool, ToolChoice } from "../../model/request.js";
import type { CacheMark } from "../../model/turn.js";
import type { JsonObject } from "../../util/json.js";
import { carry, isObjectRange, join, type Lazy, plainJson, type Range, type Text } from "../../util/text.js";
import { string } from "../fields.js";
import type { TurnContext } from "./context.js";
import { nativeMembers } from "./input-parts.js";
import { fitParameters, type SchemaNote } from "./schema-fit.js";
import { ClaudeStrictTools, isStrictForOpenAI } from "./schema-strict.js";
import { type ToolNames, WRAPPED_TEXT } from "./tool-names.js";

type ClientTool = Exclude<Lazy<Tool>, { type: "hosted" }>;

/** A tool that the client runs, as the target takes it. */
export interface DeclaredTool {
  name: string;
  description: Text | undefined;
  schema: JsonObject | Range;
  strict: boolean;
  /** Present for a free-text tool, on a host that has them. */
  custom: { format?: JsonObject } | undefined;
  /** Present only on a host that has namespaces. */
  namespace: { name: string; description: string } | undefined;
  cache: CacheMark | undefined;
  members: JsonObject | undefined;
}

export interface HostedTool {
  value: JsonObject;
  cache?: CacheMark;
}

export type Choice = "auto" | "none" | "required" | { name: string; isCustom: boolean };

/** The choices that a wire has a word for. Leaving tools out holds the target to the others. */
export interface ChoiceSupport {
  none: boolean;
  name: boolean;
}

/** Reports each kind of change to one schema once. */
export function schemaNotes(owner: string, what: "tool" | "setting", context: TurnContext): SchemaNote {
  let noted: Set<string> | undefined;
  return (how) => {
    noted ??= new Set();
    if (!noted.has(how)) context.report("rewritten", what, `The schema of ${owner} ${how}`);
    noted.add(how);
  };
}

function hostedName({ type, name, ...rest }: JsonObject): string {
  return [string(type), string(name)].filter(Boolean).join(" ") || Object.keys(rest).join(", ");
}

/** A grammar is no longer enforced, but the model can still read it. */
function wrapped(format: JsonObject | undefined): JsonObject {
  const grammar = string(format?.definition);
  const description = `The tool's whole input, as plain text.${grammar && ` It follows this ${string(format?.syntax)} grammar:\n${grammar}`}`;
  return { type: "object", properties: { [WRAPPED_TEXT]: { type: "string", description } }, required: [WRAPPED_TEXT] };
}

export class Tools {
  declared: DeclaredTool[] = [];
  hosted: HostedTool[] = [];
  /** Absent if the target's default will do. */
  choice: Choice | undefined;
  /** Whether a turn declares further tools, in the target's own way. */
  private areInTurns = false;
  private readonly strictTools = new ClaudeStrictTools();

  constructor(
    { tools = [], toolChoice, allowedTools }: Lazy<ModelRequest>,
    private readonly names: ToolNames,
    support: ChoiceSupport,
    private readonly context: TurnContext,
  ) {
    for (const tool of tools) if (tool.type !== "hosted" && !tool.namespace) names.reserve(tool.name);
    const allowed = allowedTools && new Set(allowedTools);
    const seen = new Set<string>();
    for (const tool of tools) {
      if (tool.type === "hosted") {
        if (tool.wire === context.scope.wire) this.hosted.push(tool);
        else context.report("dropped", "tool", `The hosted tool ${hostedName(tool.value)} runs only on ${tool.wire}`);
        continue;
      }
      const key = tool.namespace ? `${tool.namespace}\n${tool.name}` : tool.name;
      if (tool.declaredInTurn && tool.native?.wire === context.scope.wire) this.areInTurns = true;
      else if (seen.has(key)) context.report("dropped", "tool", `The tool ${tool.name} is declared twice`);
      else if (allowed?.has(tool.name) === false)
        context.report("dropped", "tool", `The tool ${tool.name} is not allowed this time`);
      else this.declared.push(this.declare(tool));
      seen.add(key);
    }
    if (!context.host.hostedWithFunctions && this.declared.length > 0) {
      for (const { value } of this.hosted.splice(0)) {
        context.report("dropped", "tool", `The hosted tool ${hostedName(value)} cannot be declared beside functions`);
      }
    }
    this.choice = toolChoice && this.choose(toolChoice, support);
    names.areDeclared = !this.isEmpty;
  }

  get isEmpty(): boolean {
    return this.declared.length === 0 && this.hosted.length === 0 && !this.areInTurns;
  }

  get isForced(): boolean {
    return this.choice === "required" || typeof this.choice === "object";
  }

  private declare(tool: ClientTool): DeclaredTool {
    const { context, names } = this;
    const { host } = context;
    const name = names.nameOf(tool.name, tool.namespace);
    const owner = `the tool ${tool.name}`;
    if (name !== tool.name) context.report("rewritten", "tool", `The tool ${tool.name} goes under the name ${name}`);
    const isGrouped = tool.namespace && host.namespaces;
    const declared: DeclaredTool = {
      name,
      description: tool.description || undefined,
      schema: { type: "object", properties: {} },
      strict: false,
      custom: undefined,
      namespace: isGrouped ? { name: tool.namespace ?? "", description: tool.namespaceDescription ?? "" } : undefined,
      cache: tool.cache,
      members: nativeMembers(tool.native, owner, context),
    };
    if (!isGrouped && tool.namespaceDescription && tool.namespaceDescription !== tool.namespace) {
      const group = `Of the group ${tool.namespace}: ${tool.namespaceDescription}`;
      declared.description = tool.description ? join([tool.description, group], "\n\n") : group;
    }
    if (tool.type === "function") {
      this.fitSchema(declared, tool, owner);
    } else if (host.customTools) {
      declared.custom = { format: tool.format };
    } else {
      context.report("rewritten", "tool", `The free-text tool ${tool.name} goes as a function of one string`);
      declared.schema = wrapped(tool.format);
      names.aliases.set(name, { name: tool.name, ...names.aliases.get(name), wrapped: true });
    }
    return declared;
  }

  private fitSchema(
    declared: DeclaredTool,
    { parameters, strict }: ClientTool & { type: "function" },
    owner: string,
  ): void {
    const { context } = this;
    if (isObjectRange(parameters)) declared.schema = parameters;
    else if (parameters)
      declared.schema = fitParameters(carry(parameters), owner, context.host, schemaNotes(owner, "tool", context));
    if (!strict) return;
    const rules = context.host.strictSchemas;
    if (rules === "openai") declared.strict = isStrictForOpenAI(plainJson(declared.schema), owner);
    else if (rules === "claude") declared.strict = this.strictTools.admit(plainJson(declared.schema), owner);
    if (!declared.strict) context.report("dropped", "tool", `The target cannot be strict about the schema of ${owner}`);
  }

  private choose(wanted: ToolChoice, support: ChoiceSupport): Choice | undefined {
    const { context } = this;
    const drop = (why: string): undefined =>
      void context.report("dropped", "setting", `The tool choice is not sent: ${why}`);
    if (this.isEmpty) return wanted === "auto" || wanted === "none" ? undefined : drop("no tool is left to call");
    if (wanted === "auto" || (wanted === "none" && support.none)) return wanted;
    if (wanted === "none") {
      this.declared = [];
      this.hosted = [];
      return drop("the target has no word for none, so the tools are left out");
    }
    let choice: Choice = "required";
    if (wanted !== "required") {
      const name = this.names.nameOf(wanted.name, wanted.namespace);
      const tool = this.declared.find((each) => each.name === name);
      const exists = tool || this.areInTurns || this.hosted.some(({ value }) => value.name === name);
      if (!exists) return drop(`no tool is named ${wanted.name}`);
      if (support.name) {
        choice = { name, isCustom: tool?.custom !== undefined };
      } else {
        this.declared = tool ? [tool] : [];
        context.report("rewritten", "setting", `The tool choice cannot name ${wanted.name}, so only that tool is sent`);
      }
    }
    return context.host.forcedCalls === "never" ? drop("the model cannot be made to call a tool") : choice;
  }
}
