import { object } from "../../codec/fields.js";
import type { ClientTool, Forms, NeutralRequest, Thinking, Tool } from "../../codec/request/neutral.js";
import {
  type BodyWriter,
  functionDeclaration,
  marked,
  spellAll,
  verbatim,
  withMembers,
} from "../../codec/request/writer.js";
import { compact } from "../../util/json.js";
import { ifAny } from "../../util/lists.js";
import { carry } from "../../util/text.js";
import type { ChatBody, ChatRequestMessage, ChatTool } from "./schema.js";

function declarationOf(tool: ClientTool): object {
  const declared = functionDeclaration(tool);
  return withMembers(tool.strict ? { ...declared, strict: true } : declared, tool);
}

function toolOf(tool: Tool): ChatTool {
  if (tool.type === "hosted") return verbatim(tool.value);
  if (tool.type === "function")
    return marked(verbatim<ChatTool>({ type: "function", function: declarationOf(tool) }), tool.cache);
  const { type, ...grammar } = object(carry(tool.schema));
  const format = type === "grammar" ? { type, grammar } : tool.schema;
  const custom = compact({ name: tool.name, description: carry(tool.description) || undefined, format });
  return marked<ChatTool>({ type: "custom", custom }, tool.cache);
}

function choiceOf({ toolChoice: choice, allowedTools }: NeutralRequest): ChatBody["tool_choice"] {
  if (allowedTools) {
    const tools = allowedTools.map((name) => ({ type: "function", function: { name } }));
    return verbatim({ type: "allowed_tools", allowed_tools: { mode: choice, tools } });
  }
  if (typeof choice !== "object") return choice;
  const { name } = choice;
  return choice.isCustom ? { type: "custom", custom: { name } } : { type: "function", function: { name } };
}

function formatOf({
  name = "output",
  description,
  schema,
  strict,
}: NonNullable<NeutralRequest["output"]>): ChatBody["response_format"] {
  if (!schema) return { type: "json_object" };
  return { type: "json_schema", json_schema: compact({ name, description, schema, strict: strict || undefined }) };
}

/** The members of a host's own switch, which `reasoning_effort` is not. */
function switchOf({ effort, budgetTokens }: Thinking, field: Forms["effortField"]): object | undefined {
  const isOn = effort !== "none";
  switch (field) {
    case "reasoning":
      return {
        reasoning:
          isOn && budgetTokens ? { max_tokens: budgetTokens } : isOn && effort ? { effort } : { enabled: isOn },
      };
    case "thinking":
      return { thinking: { type: isOn ? "enabled" : "disabled" }, reasoning_effort: isOn ? effort : undefined };
    case "enable_thinking":
      return { enable_thinking: isOn, thinking_budget: budgetTokens };
    case "chat_template_kwargs":
      return { chat_template_kwargs: { enable_thinking: isOn }, reasoning_effort: isOn ? effort : undefined };
    default:
      return undefined;
  }
}

export const writeChatBody: BodyWriter<ChatBody, ChatRequestMessage> = (request, messages, spelling) => {
  const { sampling, reasoning, forms, toolChoice, includeUsage } = request;
  const { limitField, seedField, legacyFunctions } = forms;
  const ownSwitch = reasoning && switchOf(reasoning, forms.effortField);
  const body: ChatBody = {
    model: request.model as string,
    stream: request.stream || undefined,
    stream_options: includeUsage === undefined ? undefined : { include_usage: includeUsage },
    max_tokens: limitField === "max_completion_tokens" ? undefined : sampling.maxOutputTokens,
    max_completion_tokens:
      limitField === "max_completion_tokens" || limitField === "both" ? sampling.maxOutputTokens : undefined,
    temperature: sampling.temperature,
    top_p: sampling.topP,
    top_k: sampling.topK,
    stop: verbatim(sampling.stop),
    seed: seedField === "seed" ? sampling.seed : undefined,
    random_seed: seedField === "seed" ? undefined : sampling.seed,
    reasoning_effort: ownSwitch ? undefined : reasoning?.effort,
    response_format: request.output && formatOf(request.output),
    tool_choice: legacyFunctions ? undefined : choiceOf(request),
    parallel_tool_calls: request.parallelCalls,
    tools: legacyFunctions ? undefined : ifAny(spellAll(request.tools, toolOf, spelling)),
    messages,
  };
  if (legacyFunctions) {
    const functions = ifAny((request.tools as ClientTool[]).map(declarationOf));
    Object.assign(body, {
      functions,
      function_call: typeof toolChoice === "object" ? { name: toolChoice.name } : toolChoice,
    });
  }
  return Object.assign(body, ownSwitch);
};
