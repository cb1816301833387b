import { object } from "../../codec/fields.js";
import { marked } from "../../codec/request/cache-marks.js";
import type { Draft } from "../../codec/request/draft.js";
import { functionDeclaration } from "../../codec/request/function-calls.js";
import type { JsonFormat } from "../../codec/request/output.js";
import { ifAny, type RequestWriter } from "../../codec/request/request-writer.js";
import { fitReasoning, fitSampling, type ReasoningSetting, willReason } from "../../codec/request/settings.js";
import type { Choice, DeclaredTool } from "../../codec/request/tools.js";
import { verbatim } from "../../codec/request/turn-writer.js";
import { compact } from "../../util/json.js";
import { carry } from "../../util/text.js";
import type { ChatBody, ChatTool } from "./schema.js";
import { openaiChat } from "./write-turns.js";

function toolOf(tool: DeclaredTool, draft: Draft): ChatTool {
  const { name, description, custom, members } = tool;
  let written: ChatTool;
  if (custom) {
    const { type, ...grammar } = object(custom.format);
    const format = type === "grammar" ? { type, grammar } : custom.format;
    written = { type: "custom", custom: compact({ name, description: carry(description), format }) };
  } else {
    const declared = functionDeclaration(tool);
    written = {
      type: "function",
      function:
        tool.strict || members ? compact({ ...declared, strict: tool.strict || undefined, ...members }) : declared,
    };
  }
  return marked(written, draft.toolMark(tool.cache), draft.context);
}

function choiceOf(choice: Choice | undefined): ChatBody["tool_choice"] {
  if (typeof choice !== "object") return choice;
  const { name } = choice;
  return choice.isCustom ? { type: "custom", custom: { name } } : { type: "function", function: { name } };
}

function formatOf({ name, description, schema, strict }: JsonFormat): ChatBody["response_format"] {
  if (!schema) return { type: "json_object" };
  return { type: "json_schema", json_schema: compact({ name, description, schema, strict: strict || undefined }) };
}

export function reasoningMembers(
  { isOn, effort, budgetTokens }: ReasoningSetting,
  { host }: Draft,
): Record<string, unknown> {
  switch (host.effortField) {
    case "reasoning_effort":
      return { reasoning_effort: isOn ? (effort ?? (host.reasons === "if-asked" ? "medium" : undefined)) : "none" };
    case "reasoning":
      return {
        reasoning: !isOn
          ? { enabled: false }
          : budgetTokens
            ? { max_tokens: budgetTokens }
            : effort
              ? { effort }
              : { enabled: true },
      };
    case "thinking":
      return { thinking: { type: isOn ? "enabled" : "disabled" }, reasoning_effort: effort };
  }
}

export function reasoningOf(draft: Draft, hasFunctions: boolean, forcesTool: boolean): ReasoningSetting | undefined {
  const { request, context, host } = draft;
  let obstacle: string | undefined;
  if (hasFunctions && !host.toolsWhileReasoning) obstacle = "on this wire the model takes functions only without it";
  else if (forcesTool && host.forcedCalls === "unless-reasoning")
    obstacle = "the model takes no forced tool choice with it";
  return fitReasoning(request, context, obstacle);
}

/** Every member that holds a limit, sampling or reasoning. */
function settingsOf(draft: Draft, hasFunctions: boolean, forcesTool: boolean): Partial<ChatBody> {
  const { request, context, host } = draft;
  const reasoning = reasoningOf(draft, hasFunctions, forcesTool);
  const sampling = fitSampling(request, willReason(reasoning, context), context);
  const isNewer = host.tokenLimitField === "max_completion_tokens";
  const members = {
    max_tokens: isNewer ? undefined : sampling.maxOutputTokens,
    max_completion_tokens: isNewer ? sampling.maxOutputTokens : undefined,
    temperature: sampling.temperature,
    top_p: sampling.topP,
    top_k: sampling.topK,
    stop: sampling.stop,
    seed: host.seedField === "seed" ? sampling.seed : undefined,
    random_seed: host.seedField === "random_seed" ? sampling.seed : undefined,
    reasoning_effort: undefined,
    reasoning: undefined,
  };
  // A host that the table does not know may refuse `"none"`, and reasons only if asked.
  const isImplied =
    reasoning?.isOn === false &&
    host.efforts === "unknown" &&
    host.effortField === "reasoning_effort" &&
    !draft.isAtHome;
  if (isImplied)
    context.report("dropped", "setting", 'The reasoning effort "none" is not sent: the model is not known to take it');
  return reasoning && !isImplied ? Object.assign(members, reasoningMembers(reasoning, draft)) : members;
}

function body(draft: Draft): ChatBody {
  const { request, host } = draft;
  const model = draft.requiredModel();
  const tools = draft.tools();
  const declared = tools.declared.map((tool) => toolOf(tool, draft));
  for (const { value } of tools.hosted) declared.push(verbatim(value));
  const format = draft.format(tools);
  if (format && !format.schema) draft.mentionJson();
  const history = draft.historyWithInstructions(openaiChat);
  const messages = draft.close(history);
  if (history.endsWithAssistant && host.prefill === "prefix") Object.assign(messages.at(-1) ?? {}, { prefix: true });
  const settings = settingsOf(
    draft,
    tools.declared.some(({ custom }) => !custom),
    tools.isForced,
  );
  return {
    model,
    stream: draft.stream || undefined,
    stream_options: draft.stream && host.streamOptions ? { include_usage: true } : undefined,
    ...settings,
    response_format: format && formatOf(format),
    tool_choice: choiceOf(tools.choice),
    parallel_tool_calls: tools.isEmpty || !host.serialCalls ? undefined : request.parallelCalls,
    tools: ifAny(declared),
    messages,
  };
}

export const chatRequests: RequestWriter<ChatBody> = { route: () => "/chat/completions", body };
