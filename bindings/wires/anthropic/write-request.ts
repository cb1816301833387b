import { marked } from "../../codec/request/cache-marks.js";
import { claudeSettings, isUnthinkingLoop, type MessageOutline } from "../../codec/request/claude.js";
import type { Draft } from "../../codec/request/draft.js";
import { withMembers } from "../../codec/request/input-parts.js";
import { ifAny, type RequestWriter, unlessEmpty } from "../../codec/request/request-writer.js";
import type { DeclaredTool, Tools } from "../../codec/request/tools.js";
import { verbatim } from "../../codec/request/turn-writer.js";
import { carry } from "../../util/text.js";
import type {
  AnthropicBody,
  AnthropicTool,
  AnthropicToolChoice,
  AnthropicRequestMessage as Message,
  TextBlock,
} from "./schema.js";
import { anthropic, inputBlock, markLast } from "./write-turns.js";

function toolOf(tool: DeclaredTool, draft: Draft): AnthropicTool {
  const { name, description, schema } = tool;
  const input_schema = verbatim<AnthropicTool["input_schema"]>(schema);
  const written: AnthropicTool = description
    ? { name, description: carry(description), input_schema }
    : { name, input_schema };
  if (tool.strict) written.strict = true;
  return marked(withMembers(written, tool), tool.cache, draft.context);
}

export function choiceOf({ choice, isEmpty }: Tools, { request }: Draft): AnthropicToolChoice | undefined {
  if (choice === "none") return { type: "none" };
  const serial = request.parallelCalls === false && !isEmpty ? { disable_parallel_tool_use: true } : undefined;
  if (typeof choice === "object") return { type: "tool", name: choice.name, ...serial };
  if (choice === "required") return { type: "any", ...serial };
  return choice || serial ? { type: "auto", ...serial } : undefined;
}

function outline({ role, content }: Message): MessageOutline {
  const types = Array.isArray(content) ? content.map((block): string => block.type) : [];
  return {
    role,
    hasResults: types.includes("tool_result"),
    opensWithThinking: /thinking|compaction/.test(types[0] ?? ""),
  };
}

type Settings = Omit<AnthropicBody, "model" | "messages">;

export function settingsOf(draft: Draft, forcesTool: boolean, messages: readonly Message[]): Settings {
  const settings = claudeSettings(draft, forcesTool, () => isUnthinkingLoop(messages, outline));
  return {
    max_tokens: settings.maxOutputTokens,
    thinking: settings.thinking,
    output_config: unlessEmpty({ effort: settings.effort }),
    temperature: settings.temperature,
    top_p: settings.topP,
    top_k: settings.topK,
    stop_sequences: settings.stop,
  };
}

/** A turn that the server paused goes back as the last message, as it is. */
function isPaused(message: Message | undefined): boolean {
  return message?.role === "assistant" && message.content.some(({ type }) => /_tool_use$|^compaction$/.test(type));
}

function body(draft: Draft): AnthropicBody {
  const { context } = draft;
  const model = draft.requiredModel();
  const tools = draft.tools();
  const declared = tools.declared.map((tool) => toolOf(tool, draft));
  for (const { value, cache } of tools.hosted)
    declared.push(marked(verbatim<AnthropicTool>({ ...value }), cache, context));
  const schema = draft.format(tools)?.schema;
  const system = draft.instructions().map((part) => inputBlock(part, context) as TextBlock);
  const history = draft.history(anthropic);
  const settings = settingsOf(draft, tools.isForced, history.messages);
  const isThinking = settings.thinking !== undefined && settings.thinking.type !== "disabled";
  const messages = draft.close(
    history,
    isPaused(history.messages.at(-1)) || (draft.host.prefill !== false && !isThinking),
  );
  const last = messages.at(-1) as Message;
  if (last.role === "assistant") draft.trimPrefill(last.content.at(-1));
  if (draft.wantsMarks) {
    if (typeof last.content === "string") last.content = [{ type: "text", text: last.content }];
    for (const block of [declared.at(-1), system.at(-1)]) if (block) marked(block, {}, context);
    markLast(last.content, {}, context);
  }
  if (schema) settings.output_config = { ...settings.output_config, format: { type: "json_schema", schema } };
  return {
    model,
    stream: draft.stream || undefined,
    ...settings,
    tool_choice: choiceOf(tools, draft),
    tools: ifAny(declared),
    system: ifAny(system),
    messages,
  };
}

export const anthropicRequests: RequestWriter<AnthropicBody> = {
  route: () => "/messages",
  headers: { "anthropic-version": "2023-06-01" },
  body,
};
