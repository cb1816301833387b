import { claudeEffort, claudeThinking } from "../../codec/request/claude.js";
import type { NeutralRequest, Tool } from "../../codec/request/neutral.js";
import { type BodyWriter, marked, schemaOf, spellAll, verbatim, withMembers } from "../../codec/request/writer.js";
import { unlessEmpty } from "../../util/json.js";
import { ifAny } from "../../util/lists.js";
import { carry } from "../../util/text.js";
import type { AnthropicBody, AnthropicRequestMessage, AnthropicTool, AnthropicToolChoice } from "./schema.js";
import { blockOf } from "./write-messages.js";

function toolOf(tool: Tool): AnthropicTool {
  if (tool.type === "hosted") return marked(verbatim<AnthropicTool>({ ...tool.value }), tool.cache);
  const { name, description } = tool;
  const input_schema = verbatim<AnthropicTool["input_schema"]>(schemaOf(tool));
  const written: AnthropicTool = description
    ? { name, description: carry(description), input_schema }
    : { name, input_schema };
  if (tool.strict) written.strict = true;
  return marked(withMembers(written, tool), tool.cache);
}

function choiceOf({ toolChoice, parallelCalls }: NeutralRequest): AnthropicToolChoice | undefined {
  if (toolChoice === "none") return { type: "none" };
  const serial = parallelCalls === false ? { disable_parallel_tool_use: true } : undefined;
  if (typeof toolChoice === "object") return { type: "tool", name: toolChoice.name, ...serial };
  if (toolChoice === "required") return { type: "any", ...serial };
  return toolChoice || serial ? { type: "auto", ...serial } : undefined;
}

export const writeAnthropicBody: BodyWriter<AnthropicBody, AnthropicRequestMessage> = (request, messages, spelling) => {
  const { sampling, reasoning, output, forms } = request;
  const format = output?.schema && { type: "json_schema" as const, schema: output.schema };
  const body: AnthropicBody = {
    model: request.model as string,
    stream: request.stream || undefined,
    max_tokens: sampling.maxOutputTokens as number,
    thinking: reasoning && claudeThinking(reasoning),
    output_config: unlessEmpty({ effort: claudeEffort(request), format: forms.legacyOutput ? undefined : format }),
    temperature: sampling.temperature,
    top_p: sampling.topP,
    top_k: sampling.topK,
    stop_sequences: verbatim(sampling.stop),
    tool_choice: choiceOf(request),
    tools: ifAny(spellAll(request.tools, toolOf, spelling)),
    system: verbatim(ifAny(spellAll(request.instructions, blockOf, spelling))),
    messages,
  };
  return forms.legacyOutput ? Object.assign(body, { output_format: format }) : body;
};
