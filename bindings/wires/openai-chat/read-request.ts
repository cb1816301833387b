import { isGiven, object } from "../../codec/fields.js";
import { type BodyReader, names } from "../../codec/request/body-reader.js";
import { readChoice, readCustom, readFormat, readFunction } from "../../codec/request/openai.js";
import { addGroup, type ReadTool, type RequestReader } from "../../codec/request/request-reader.js";
import { EFFORTS } from "../../codec/request/settings.js";
import { TurnList } from "../../codec/request/turn-list.js";
import type { Effort } from "../../model/host-profile.js";
import type { ModelRequest } from "../../model/request.js";
import { compact, isObject, type JsonObject } from "../../util/json.js";
import { plain, plainJson } from "../../util/text.js";
import { readMessage } from "./read-messages.js";

const BODY =
  names(`model stream stream_options messages tools functions tool_choice function_call parallel_tool_calls response_format
  max_tokens max_completion_tokens temperature top_p top_k stop seed random_seed reasoning_effort reasoning`);
const REASONING = names("effort max_tokens enabled");

function readTool(tool: JsonObject, reader: BodyReader): ReadTool {
  const type = reader.string(tool.type, "type") ?? "function";
  if (type !== "function" && type !== "custom") return { type: "hosted", wire: "openai-chat", value: plainJson(tool) };
  const read = reader.within(tool[type], type, (declared) =>
    (type === "function" ? readFunction : readCustom)(declared, reader),
  );
  read.cache = reader.cacheMark(tool);
  return read;
}

/** From OpenAI's `reasoning_effort`, OpenRouter's `reasoning` or DeepSeek's `thinking`. */
function readReasoning(body: JsonObject, members: JsonObject, reader: BodyReader): ModelRequest["reasoning"] {
  const group = reader.object(body.reasoning, "reasoning") ?? {};
  addGroup(members, "reasoning", reader.rest(group, REASONING));
  const word =
    reader.string(body.reasoning_effort, "reasoning_effort") ?? reader.string(group.effort, "reasoning.effort");
  const effort = EFFORTS.includes(word as Effort) ? (word as Effort) : undefined;
  // A host may have words of its own, such as Groq's "default".
  if (word !== undefined && !effort) members.reasoning_effort = word;
  const budgetTokens = reader.integer(group.max_tokens, "reasoning.max_tokens");
  const { type } = object(body.thinking);
  if (group.enabled === false || type === "disabled") return { effort: "none" };
  const isOn = word !== undefined || budgetTokens !== undefined || group.enabled === true || type === "enabled";
  return isOn ? compact({ effort, budgetTokens }) : undefined;
}

function readOutput(
  { response_format: format }: JsonObject,
  members: JsonObject,
  reader: BodyReader,
): ModelRequest["output"] {
  if (format == null) return undefined;
  return reader.within(format, "response_format", (given) => {
    if (typeof given.type === "string" && !/^(text|json_object|json_schema)$/.test(given.type)) {
      members.response_format = plainJson(given);
      return undefined;
    }
    return readFormat(given.type, reader.object(given.json_schema, "json_schema") ?? given, reader);
  });
}

export const readChat: RequestReader = (body, reader) => {
  // Results of the older `function` role name their call and have no id.
  const turns = new TurnList(reader, { pairsByName: body.tools == null });
  reader.each(body.messages ?? reader.fail(undefined, "messages", "an array"), "messages", (message) =>
    readMessage(message, reader, turns),
  );
  const tools: ReadTool[] = [];
  reader.each(body.tools, "tools", (tool) => tools.push(readTool(tool, reader)));
  reader.each(body.functions, "functions", (declared) => tools.push(readFunction(declared, reader)));
  if (isGiven(body.functions))
    reader.report("rewritten", "tool", "functions go as tools, so calls return as tool_calls");

  const members = reader.rest(body, BODY) ?? {};
  const limit =
    reader.integer(body.max_completion_tokens, "max_completion_tokens") ??
    reader.integer(body.max_tokens, "max_tokens");
  const choice =
    body.tool_choice ?? (isObject(body.function_call) ? { function: body.function_call } : body.function_call);
  const settings = {
    model: reader.string(body.model, "model"),
    stream: reader.boolean(body.stream, "stream"),
    tools,
    ...readChoice(choice, members, reader),
    parallelCalls: reader.boolean(body.parallel_tool_calls, "parallel_tool_calls"),
    // llama.cpp's clients say -1 for no limit.
    maxOutputTokens: limit !== undefined && limit < 0 ? undefined : limit,
    temperature: reader.number(body.temperature, "temperature"),
    topP: reader.number(body.top_p, "top_p"),
    topK: reader.integer(body.top_k, "top_k"),
    stop: typeof body.stop === "string" ? [plain(body.stop)] : reader.strings(body.stop, "stop"),
    seed: reader.integer(body.seed, "seed") ?? reader.integer(body.random_seed, "random_seed"),
    reasoning: readReasoning(body, members, reader),
    output: readOutput(body, members, reader),
  };
  return { turns, settings, members };
};
