import type { NeutralRequest, Tool } from "../../codec/request/neutral.js";
import {
  type BodyWriter,
  functionDeclaration,
  joinedText,
  type Spelling,
  spelled,
  verbatim,
  withMembers,
} from "../../codec/request/writer.js";
import { compact, unlessEmpty } from "../../util/json.js";
import { ifAny } from "../../util/lists.js";
import { carry } from "../../util/text.js";
import type { ClientTool, Namespace, ResponsesBody, ResponsesRequestItem } from "./schema.js";

/** A function without `strict` is strict here, and its optional arguments would come back as `""`. */
function toolOf(tool: Tool): ClientTool {
  if (tool.type === "hosted") return verbatim(tool.value);
  const { type, name, description, schema, strict } = tool;
  if (type === "function") return withMembers({ type, ...functionDeclaration(tool), strict: strict === true }, tool);
  return withMembers(compact({ type, name, description: carry(description) || undefined, format: schema }), tool);
}

function toolsOf(given: readonly Tool[], spelling: Spelling): ResponsesBody["tools"] {
  const tools: (ClientTool | Namespace)[] = [];
  const groups = new Map<string, ClientTool[]>();
  for (const tool of given) {
    const namespace = tool.type === "hosted" ? undefined : tool.namespace;
    if (namespace && !groups.has(namespace.name)) {
      const { name, description = "", members } = namespace;
      const group: Namespace = { type: "namespace", name, description, tools: [], ...members };
      groups.set(name, group.tools);
      tools.push(group);
    }
    ((namespace && groups.get(namespace.name)) ?? tools).push(spelled(tool, toolOf, spelling));
  }
  return ifAny(tools);
}

function choiceOf({ toolChoice: choice, allowedTools }: NeutralRequest): ResponsesBody["tool_choice"] {
  if (allowedTools)
    return verbatim({
      type: "allowed_tools",
      mode: choice,
      tools: allowedTools.map((name) => ({ type: "function", name })),
    });
  if (typeof choice !== "object") return choice;
  return compact({ type: choice.isCustom ? "custom" : "function", name: choice.name, namespace: choice.namespace });
}

function textOf({
  name = "output",
  description,
  schema,
  strict = false,
}: NonNullable<NeutralRequest["output"]>): ResponsesBody["text"] {
  return {
    format: schema ? compact({ type: "json_schema", name, description, schema, strict }) : { type: "json_object" },
  };
}

export const writeResponsesBody: BodyWriter<ResponsesBody, ResponsesRequestItem> = (request, input, spelling) => {
  const { sampling, reasoning, stateless } = request;
  return {
    model: request.model as string,
    stream: request.stream || undefined,
    store: stateless && false,
    include: stateless === "encrypted" ? ["reasoning.encrypted_content"] : undefined,
    max_output_tokens: sampling.maxOutputTokens,
    temperature: sampling.temperature,
    top_p: sampling.topP,
    reasoning: reasoning && unlessEmpty({ effort: reasoning.effort, summary: reasoning.summary ? "auto" : undefined }),
    text: request.output && textOf(request.output),
    tool_choice: choiceOf(request),
    parallel_tool_calls: request.parallelCalls,
    tools: toolsOf(request.tools, spelling),
    instructions: joinedText(request.instructions) || undefined,
    input,
  };
};
