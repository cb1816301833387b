import { isGiven, object } from "../../codec/fields.js";
import { type BodyReader, EFFORTS, names } from "../../codec/request/body-reader.js";
import { MessageList } from "../../codec/request/message-list.js";
import { type Forms, NO_PARTS, type Thinking, type Tool } from "../../codec/request/neutral.js";
import { isUnknownFormat, readChoice, readFormat, readTool } from "../../codec/request/openai.js";
import { addGroup, nativeOf, type RequestReader } from "../../codec/request/reader.js";
import { sourced } from "../../codec/request/source.js";
import type { Effort } from "../../model/host-profile.js";
import type { ModelRequest } from "../../model/request.js";
import { isObject, type JsonObject } from "../../util/json.js";
import { readMessage } from "./read-messages.js";

const BODY =
  names(`model stream stream_options messages tools functions tool_choice function_call parallel_tool_calls response_format
  max_tokens max_completion_tokens temperature top_p top_k stop seed random_seed reasoning_effort reasoning`);
const REASONING = names("effort max_tokens enabled");

function readAnyTool(tool: JsonObject, reader: BodyReader): Tool {
  const type = reader.string(tool.type, "type") || "function";
  if (type !== "function" && type !== "custom")
    return { type: "hosted", wire: "openai-chat", value: reader.ranges.plainJson(tool) };
  const read = reader.within(tool[type], type, (declared) => readTool(type, declared, reader));
  read.cache = reader.cacheMark(tool);
  return read;
}

/** Hosts have switches of their own for reasoning. This gives the one that the body has, and whether it is on. */
function readSwitch(body: JsonObject, group: JsonObject): [Forms["effortField"], isOn: unknown] {
  const { type } = object(body.thinking);
  const { enable_thinking: inTemplate } = object(body.chat_template_kwargs);
  if (type === "enabled" || type === "disabled") return ["thinking", type === "enabled"];
  if (typeof body.enable_thinking === "boolean") return ["enable_thinking", body.enable_thinking];
  if (typeof inTemplate === "boolean") return ["chat_template_kwargs", inTemplate];
  return [body.reasoning_effort == null && isGiven(group) ? "reasoning" : "reasoning_effort", group.enabled];
}

function readReasoning(body: JsonObject, members: JsonObject, forms: Forms, reader: BodyReader): Thinking | undefined {
  const group = reader.object(body.reasoning, "reasoning") ?? {};
  addGroup(members, "reasoning", reader.rest(group, REASONING));
  const word =
    reader.string(body.reasoning_effort, "reasoning_effort") ?? reader.string(group.effort, "reasoning.effort");
  const effort = EFFORTS.includes(word as Effort) ? (word as Effort) : undefined;
  // A host may have words of its own, such as Groq's "default".
  if (word !== undefined && !effort) members.reasoning_effort = word;
  const [field, isOn] = readSwitch(body, group);
  const budgetTokens =
    field === "enable_thinking"
      ? reader.integer(body.thinking_budget, "thinking_budget")
      : reader.integer(group.max_tokens, "reasoning.max_tokens");
  forms.effortField = field;
  if (isOn === false) return { effort: "none" };
  return isOn === true || word !== undefined || budgetTokens !== undefined ? { effort, budgetTokens } : undefined;
}

function readOutput(format: JsonObject, members: JsonObject, reader: BodyReader): ModelRequest["output"] {
  if (!isUnknownFormat(format))
    return readFormat(format.type, reader.object(format.json_schema, "json_schema") ?? format, reader);
  members.response_format = reader.ranges.plainJson(format);
  return undefined;
}

export const readChat: RequestReader = (body, reader) => {
  const messages = new MessageList(reader, 0);
  reader.each(body.messages ?? reader.fail(undefined, "messages", "an array"), "messages", (message) =>
    readMessage(message, reader, messages),
  );
  const tools: Tool[] = [];
  reader.each(body.tools, "tools", (tool) => tools.push(sourced(readAnyTool(tool, reader), tool)));
  const legacyFunctions = tools.length === 0 && isGiven(body.functions);
  reader.each(body.functions, "functions", (declared) => tools.push(readTool("function", declared, reader)));

  const members = reader.rest(body, BODY) ?? {};
  const newer = reader.integer(body.max_completion_tokens, "max_completion_tokens");
  const older = reader.integer(body.max_tokens, "max_tokens");
  const limit = newer ?? older;
  const forms: Forms = {
    limitField: newer === undefined ? "max_tokens" : older === undefined ? "max_completion_tokens" : "both",
    seedField: body.seed == null ? "random_seed" : "seed",
    effortField: undefined,
    legacyFunctions,
  };
  const { function_call: named, response_format: format, stop } = body;
  const { toolChoice, allowedTools } = readChoice(
    body.tool_choice ?? (isObject(named) ? { function: named } : named),
    members,
    reader,
  );
  return {
    model: reader.string(body.model, "model"),
    stream: reader.boolean(body.stream, "stream"),
    instructions: NO_PARTS,
    messages: messages.messages,
    tools,
    toolChoice,
    allowedTools,
    parallelCalls: reader.boolean(body.parallel_tool_calls, "parallel_tool_calls"),
    sampling: {
      // llama.cpp's clients say -1 for no limit.
      maxOutputTokens: limit !== undefined && limit < 0 ? undefined : limit,
      temperature: reader.number(body.temperature, "temperature"),
      topP: reader.number(body.top_p, "top_p"),
      topK: reader.integer(body.top_k, "top_k"),
      stop: reader.strings(typeof stop === "string" ? [stop] : stop, "stop"),
      seed: reader.integer(body.seed, "seed") ?? reader.integer(body.random_seed, "random_seed"),
    },
    reasoning: readReasoning(body, members, forms, reader),
    effort: undefined,
    output:
      format == null
        ? undefined
        : reader.within(format, "response_format", (given) => readOutput(given, members, reader)),
    forms,
    includeUsage: isGiven(body.stream_options) ? object(body.stream_options).include_usage === true : undefined,
    native: nativeOf(reader, members),
    holdsState: false,
    source: undefined,
  };
};
