import type { Draft } from "../../codec/request/draft.js";
import { functionDeclaration } from "../../codec/request/function-calls.js";
import { History } from "../../codec/request/history.js";
import { joinedText } from "../../codec/request/input-parts.js";
import { JSON_INSTRUCTION, type JsonFormat } from "../../codec/request/output.js";
import { ifAny, type RequestWriter, unlessEmpty } from "../../codec/request/request-writer.js";
import { fitReasoning, fitSampling, willReason } from "../../codec/request/settings.js";
import type { DeclaredTool, Tools } from "../../codec/request/tools.js";
import { verbatim } from "../../codec/request/turn-writer.js";
import { compact } from "../../util/json.js";
import { carry } from "../../util/text.js";
import type { ClientTool, Namespace, ResponsesBody, ResponsesRequestItem } from "./schema.js";
import { openaiResponses } from "./write-turns.js";

/** A function without `strict` is strict here, and its optional arguments would come back as `""`. */
function toolOf(tool: DeclaredTool): ClientTool {
  const { name, description, custom, strict, members } = tool;
  if (!custom) return { type: "function", ...functionDeclaration(tool), strict, ...members };
  return compact({ type: "custom", name, description: carry(description), format: custom.format, ...members });
}

function toolsOf({ declared, hosted }: Tools): ResponsesBody["tools"] {
  const tools: (ClientTool | Namespace)[] = [];
  const groups = new Map<string, Namespace>();
  for (const tool of declared) {
    const { namespace } = tool;
    if (namespace && !groups.has(namespace.name)) {
      const group: Namespace = { type: "namespace", ...namespace, tools: [] };
      groups.set(namespace.name, group);
      tools.push(group);
    }
    ((namespace && groups.get(namespace.name)?.tools) ?? tools).push(toolOf(tool));
  }
  for (const { value } of hosted) tools.push(verbatim(value));
  return ifAny(tools);
}

function textOf({ name, description, schema, strict }: JsonFormat): ResponsesBody["text"] {
  return {
    format: schema ? compact({ type: "json_schema", name, description, schema, strict }) : { type: "json_object" },
  };
}

export function settingsOf(draft: Draft): Partial<ResponsesBody> {
  const { request, context, host } = draft;
  const reasoning = fitReasoning(request, context);
  const sampling = fitSampling(request, willReason(reasoning, context), context);
  const level = reasoning?.effort ?? (host.reasons === "if-asked" && !draft.isAtHome ? "medium" : undefined);
  return {
    max_output_tokens: sampling.maxOutputTokens,
    temperature: sampling.temperature,
    top_p: sampling.topP,
    reasoning:
      reasoning &&
      unlessEmpty({ effort: reasoning.isOn ? level : "none", summary: reasoning.summary ? "auto" : undefined }),
  };
}

/** Nothing is stored, unless the history refers to reasoning that only the server has. */
function storageOf(input: ResponsesRequestItem[], { host, isAtHome }: Draft): Partial<ResponsesBody> {
  const refersToStore = input.some((item) => "type" in item && item.type === "reasoning" && !item.encrypted_content);
  if (!host.streamsOnly && (isAtHome || refersToStore || host.storesReasoning)) return {};
  return { store: false, include: host.reasons === "never" ? undefined : ["reasoning.encrypted_content"] };
}

function body(draft: Draft): ResponsesBody {
  const { request, context } = draft;
  const model = draft.requiredModel();
  const tools = draft.tools();
  const { choice } = tools;
  const format = draft.format(tools);
  const instructions = joinedText(draft.instructions(), context);
  const history = new History(openaiResponses);
  // The word must be in the input: `instructions` does not count.
  if (format && !format.schema && draft.lacksJsonMention(false))
    history.addSystem([{ type: "text", text: JSON_INSTRUCTION }], context);
  draft.history(openaiResponses, false, history);
  const input = draft.isAtHome && request.native?.pinned ? history.messages : draft.close(history);
  return {
    model,
    stream: draft.stream || undefined,
    ...storageOf(input, draft),
    ...settingsOf(draft),
    text: format && textOf(format),
    tool_choice:
      typeof choice === "object" ? { type: choice.isCustom ? "custom" : "function", name: choice.name } : choice,
    parallel_tool_calls: tools.isEmpty ? undefined : request.parallelCalls,
    tools: toolsOf(tools),
    instructions: instructions || undefined,
    input,
  };
}

export const responsesRequests: RequestWriter<ResponsesBody> = { route: () => "/responses", body };
