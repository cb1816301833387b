import { claudeSettings, isUnthinkingLoop, type MessageOutline } from "../../codec/request/claude.js";
import type { Draft } from "../../codec/request/draft.js";
import { ifAny, pathSegment, type RequestWriter, unlessEmpty } from "../../codec/request/request-writer.js";
import { fitReasoning, fitSampling, type Sampling, willReason } from "../../codec/request/settings.js";
import type { Choice, Tools } from "../../codec/request/tools.js";
import { verbatim } from "../../codec/request/turn-writer.js";
import { compact, type JsonObject } from "../../util/json.js";
import { carry } from "../../util/text.js";
import type { BedrockBody, BedrockTool, BedrockToolChoice, BedrockRequestMessage as Message } from "./schema.js";
import { markAfter, markIn } from "./write-input.js";
import { bedrock } from "./write-turns.js";

function toolsOf({ declared, hosted }: Tools, draft: Draft): BedrockTool[] {
  const tools: BedrockTool[] = [];
  for (const { name, description, schema, strict, cache } of declared) {
    const inputSchema = { json: carry(schema) };
    tools.push({
      toolSpec: compact({ name, description: carry(description), inputSchema, strict: strict || undefined }),
    });
    markAfter(tools.at(-1), () => tools, draft.toolMark(cache), draft.context);
  }
  for (const { value } of hosted) tools.push(verbatim(value));
  return tools;
}

/** `auto` is the default, and the only choice that some models take. */
function choiceOf(choice: Choice | undefined): BedrockToolChoice | undefined {
  if (typeof choice === "object") return { tool: { name: choice.name } };
  return choice === "required" ? { any: {} } : undefined;
}

function outline({ role, content }: Message): MessageOutline {
  const opensWithThinking = content[0] !== undefined && "reasoningContent" in content[0];
  return { role, hasResults: content.some((block) => "toolResult" in block), opensWithThinking };
}

/** What Converse has no member for goes in the model's own words. */
function settingsOf(
  draft: Draft,
  tools: Tools,
  messages: Message[],
): { sampling: Sampling; own?: object; isThinking: boolean } {
  const { request, context, host } = draft;
  if (host.requiresSignedReasoning) {
    const sampling = claudeSettings(draft, tools.isForced, () => isUnthinkingLoop(messages, outline));
    const { thinking, effort, topK } = sampling;
    const own = unlessEmpty({ thinking, output_config: unlessEmpty({ effort }), top_k: topK });
    return { sampling, own, isThinking: thinking !== undefined && thinking.type !== "disabled" };
  }
  const reasoning = fitReasoning(request, context);
  const sampling = fitSampling(request, willReason(reasoning, context), context);
  return {
    sampling,
    own: unlessEmpty({ reasoning_effort: reasoning?.effort, top_k: sampling.topK }),
    isThinking: false,
  };
}

function body(draft: Draft): BedrockBody {
  const { context } = draft;
  const fitted = draft.tools({ none: false, name: true });
  const tools = toolsOf(fitted, draft);
  const format = draft.format(fitted);
  const system: NonNullable<BedrockBody["system"]> = [];
  for (const { text, cache } of draft.instructions()) {
    system.push({ text: carry(text) });
    markAfter(system.at(-1), () => system, cache, context);
  }
  const history = draft.history(bedrock, true);
  const { sampling, own, isThinking } = settingsOf(draft, fitted, history.messages);
  const messages = draft.close(history, draft.host.prefill !== false && !isThinking);
  const last = messages.at(-1) as Message;
  if (last.role === "assistant") draft.trimPrefill(last.content.at(-1));
  if (draft.wantsMarks) {
    if (tools.length > 0 && draft.host.cachesTools) markAfter(tools.at(-1), () => tools, {}, context);
    if (system.length > 0) markAfter(system.at(-1), () => system, {}, context);
    markIn(last.content, {}, context);
  }
  const { maxOutputTokens: maxTokens, temperature, topP, stop: stopSequences } = sampling;
  const jsonSchema = format?.schema && { name: format.name, schema: JSON.stringify(format.schema) };
  return {
    inferenceConfig: unlessEmpty({ maxTokens, temperature, topP, stopSequences }),
    additionalModelRequestFields: own as JsonObject | undefined,
    outputConfig: jsonSchema && { textFormat: { type: "json_schema", structure: { jsonSchema } } },
    toolConfig: tools.length > 0 ? compact({ tools, toolChoice: choiceOf(fitted.choice) }) : undefined,
    system: ifAny(system),
    messages,
  };
}

export const bedrockRequests: RequestWriter<BedrockBody> = {
  route: (draft) => `/model/${pathSegment(draft.requiredModel())}/converse${draft.stream ? "-stream" : ""}`,
  body,
};
