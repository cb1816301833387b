import { string } from "../../codec/fields.js";
import { quoted } from "../../codec/request/change-list.js";
import type { NeutralRequest, Tool } from "../../codec/request/neutral.js";
import { asRead } from "../../codec/request/source.js";
import type { ToolAlias } from "../../model/request.js";
import { mapped } from "../../util/lists.js";
import type { Context } from "./context.js";
import type { ToolNames } from "./tool-names.js";
import { dropHosted, fitTools, isClientTool } from "./tools.js";

export type Offer = Pick<NeutralRequest, "tools" | "toolChoice" | "allowedTools" | "parallelCalls">;

export function forcesCall({ toolChoice }: Offer): boolean {
  return toolChoice === "required" || typeof toolChoice === "object";
}

function onlyAllowed(
  tools: readonly Tool[],
  allowedTools: readonly string[],
  names: ToolNames,
  context: Context,
): readonly Tool[] {
  const allowed = new Set(allowedTools);
  return mapped(tools, (tool) => {
    if (tool.type === "hosted") {
      // Only a client's own list can name a hosted tool, and only one that has a type.
      const type = context.keepsSources && string(tool.value.type);
      return !type || allowed.has(type) ? tool : dropHosted(tool, "is not allowed this time", context);
    }
    const { name, namespace = tool.namespace?.name }: ToolAlias = names.aliases.get(tool.name) ?? { name: tool.name };
    return tool.isDeclaredInTurn || allowed.has(name) || (namespace && allowed.has(namespace))
      ? tool
      : context.report("dropped", "tool", `The tool ${quoted(name)} is not allowed this time`);
  });
}

/** Where a wire has no word for a choice, leaving tools out holds the model to it. `isChecked`: it must name a tool. */
function choose(offer: Offer, isChecked: boolean, names: ToolNames, context: Context): void {
  const { profile } = context;
  const { tools, toolChoice: wanted } = offer;
  const drop = (why: string): void => {
    offer.toolChoice = context.report("dropped", "setting", `The tool choice is not sent: ${why}`);
  };
  if (isChecked && tools.length === 0) {
    if (forcesCall(offer) || context.keepsSources) drop("no tool is left to call");
    offer.toolChoice = undefined;
  } else if (wanted === "none" && profile.lacksChoices.includes(wanted)) {
    offer.tools = [];
    drop("the target has no word for none, so the tools are left out");
  } else if (typeof wanted === "object") {
    const name = names.nameOf(wanted.name, wanted.namespace);
    const tool = tools.find((each) => (isClientTool(each) ? each.name : each.value.name) === name);
    if (!tool) {
      if (isChecked) drop(`no tool is named ${quoted(wanted.name)}`);
    } else if (profile.lacksChoices.includes("name")) {
      context.report(
        "rewritten",
        "setting",
        `The tool choice cannot name ${quoted(wanted.name)}, so only that tool is sent`,
      );
      offer.tools = [tool];
      offer.toolChoice = "required";
    } else if (tool.source?.node !== tool || !context.keepsSources) {
      offer.toolChoice = {
        name,
        namespace: profile.namespaces ? wanted.namespace : undefined,
        isCustom: tool.type === "custom",
      };
    }
  }
  if (profile.forcedCalls === "never" && forcesCall(offer)) drop("the model cannot be made to call a tool");
}

/** The tools that the model is offered, and how it may choose among them. */
export function fitOffer(request: NeutralRequest, names: ToolNames, context: Context): Offer {
  const { profile, keepsSources } = context;
  const { toolChoice, allowedTools, parallelCalls } = request;
  const offer: Offer = { tools: fitTools(request.tools, names, context), toolChoice, allowedTools, parallelCalls };
  // A host may have tools that a client on its wire never declares, such as those of an MCP server.
  const isAsSent = keepsSources && offer.tools === asRead(request).tools;
  const isChecked = !isAsSent || profile.choiceNeedsTools;
  if (allowedTools && !(isAsSent && profile.hostedTools)) {
    offer.tools = onlyAllowed(offer.tools, allowedTools, names, context);
    offer.allowedTools = undefined;
    if (keepsSources)
      context.report("rewritten", "setting", "The list of allowed tools is kept by leaving the others out");
  }
  if (toolChoice) choose(offer, isChecked, names, context);
  names.areDeclared = offer.tools.length > 0;
  if (parallelCalls !== undefined && (names.areDeclared ? !profile.serialCalls : isChecked)) {
    const why = names.areDeclared ? "the target has no such setting" : "no tool is declared";
    if (keepsSources || (names.areDeclared && !parallelCalls))
      context.report("dropped", "setting", `parallelCalls is not sent: ${why}`);
    offer.parallelCalls = undefined;
  }
  return offer;
}
