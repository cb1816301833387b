import { list, object, string } from "../../codec/fields.js";
import { type BodyReader, EFFORTS, names } from "../../codec/request/body-reader.js";
import { MessageList } from "../../codec/request/message-list.js";
import { type Message, type NeutralRequest, NO_PARTS, type Thinking, type Tool } from "../../codec/request/neutral.js";
import { addGroup, asParts, nativeOf, type RequestReader, readContent, unmarked } from "../../codec/request/reader.js";
import { sourced } from "../../codec/request/source.js";
import { compact, type JsonObject } from "../../util/json.js";
import { readMessage, readPart } from "./read-messages.js";

const BODY = names(
  "model stream max_tokens system messages tools tool_choice thinking output_config output_format temperature top_p top_k stop_sequences",
);
const TOOL = names("type name description input_schema strict cache_control");
const THINKING = names("type budget_tokens display");
const OUTPUT = names("effort format");

function readTool(tool: JsonObject, reader: BodyReader): Tool {
  const cache = reader.cacheMark(tool);
  if ((reader.string(tool.type, "type") || "custom") !== "custom") {
    return sourced<Tool>({ type: "hosted", wire: "anthropic", value: unmarked(tool, reader), cache }, tool);
  }
  const read: Tool = {
    type: "function",
    name: reader.toolName(tool.name),
    description: reader.text(tool.description, "description"),
    schema: reader.subtree(tool.input_schema, "input_schema"),
    strict: reader.boolean(tool.strict, "strict"),
    native: reader.native(tool, TOOL),
    cache,
    source: undefined,
  };
  return sourced(read, tool);
}

/** A system message may define a tool, withdraw one, or offer a withdrawn one again. */
function readToolChange(block: JsonObject, tools: Tool[], withdrawn: Set<string>, reader: BodyReader): void {
  const { name, definition } = object(block.tool);
  if (block.type === "tool_removal") withdrawn.add(reader.ranges.plain(string(name)));
  if (block.type !== "tool_addition") return;
  withdrawn.delete(reader.ranges.plain(string(name ?? object(definition).name)));
  const tool =
    definition == null ? undefined : reader.within(definition, "tool.definition", (given) => readTool(given, reader));
  if (!tool || tool.type === "hosted") return;
  tool.isDeclaredInTurn = true;
  tools.push(tool);
}

function readMessages(body: JsonObject, tools: Tool[], reader: BodyReader): Message[] {
  const messages = new MessageList(reader, body.system == null ? 0 : 1);
  const withdrawn = new Set<string>();
  const passing: Message[] = [];
  reader.each(body.messages ?? reader.fail(undefined, "messages", "an array"), "messages", (message) => {
    const read = readMessage(message, reader, messages);
    if (message.role === "user" && passing.length > 0) for (const each of passing.splice(0)) each.isCleared = true;
    if (message.role !== "system") return;
    if (message.clear_at === "next_user_message") passing.push(read);
    reader.each([...list(message.content)], "content", (block) => readToolChange(block, tools, withdrawn, reader));
  });
  for (const tool of tools) if (tool.type !== "hosted" && withdrawn.has(tool.name)) tool.isWithdrawnInTurn = true;
  return messages.messages;
}

function readChoice(choice: JsonObject, reader: BodyReader): Pick<NeutralRequest, "toolChoice" | "parallelCalls"> {
  const type = reader.word(choice.type, "type", ["auto", "none", "any", "tool"]);
  const isSerial = reader.boolean(choice.disable_parallel_tool_use, "disable_parallel_tool_use");
  const toolChoice = type === "tool" ? { name: reader.toolName(choice.name) } : type === "any" ? "required" : type;
  return { toolChoice, parallelCalls: isSerial ? false : undefined };
}

function readThinking(
  thinking: JsonObject,
  effort: Thinking["effort"],
  members: JsonObject,
  reader: BodyReader,
): Thinking {
  const type = reader.name(thinking.type, "type");
  if (type === "disabled") return { effort: "none" };
  if (reader.rest(thinking, THINKING) || (type !== "enabled" && type !== "adaptive"))
    members.thinking = reader.ranges.plainJson(thinking);
  const budgetTokens = reader.integer(thinking.budget_tokens, "budget_tokens");
  return { effort, budgetTokens, summary: thinking.display !== "omitted" };
}

export const readAnthropic: RequestReader = (body, reader) => {
  const instructions = body.system == null ? NO_PARTS : asParts(readContent(body.system, "system", reader, readPart));
  const tools: Tool[] = [];
  reader.each(body.tools, "tools", (tool) => tools.push(readTool(tool, reader)));
  const messages = readMessages(body, tools, reader);

  const members = reader.rest(body, BODY) ?? {};
  if (members.container) reader.pin("container", "Leave it out.");
  if (object(members.thread).type === "continue") reader.pinTurns("thread", "Send the whole conversation instead.");
  const config = reader.object(body.output_config, "output_config") ?? {};
  addGroup(members, "output_config", reader.rest(config, OUTPUT));
  const format =
    reader.object(config.format, "output_config.format") ?? reader.object(body.output_format, "output_format");
  const schema = format && reader.json(format.schema, "output_config.format.schema");
  const effort = reader.word(config.effort, "output_config.effort", EFFORTS);
  const reasoning =
    body.thinking == null
      ? undefined
      : reader.within(body.thinking, "thinking", (given) => readThinking(given, effort, members, reader));
  const choice =
    body.tool_choice == null
      ? undefined
      : reader.within(body.tool_choice, "tool_choice", (given) => readChoice(given, reader));
  return {
    model: reader.string(body.model, "model"),
    stream: reader.boolean(body.stream, "stream"),
    instructions,
    messages,
    tools,
    toolChoice: choice?.toolChoice,
    allowedTools: undefined,
    parallelCalls: choice?.parallelCalls,
    sampling: {
      maxOutputTokens: reader.integer(body.max_tokens, "max_tokens"),
      temperature: reader.number(body.temperature, "temperature"),
      topP: reader.number(body.top_p, "top_p"),
      topK: reader.integer(body.top_k, "top_k"),
      stop: reader.strings(body.stop_sequences, "stop_sequences"),
      seed: undefined,
    },
    reasoning,
    effort: reasoning?.effort === effort ? undefined : effort,
    output: format && compact({ type: "json", schema, strict: true }),
    forms: { legacyOutput: format !== undefined && config.format == null },
    native: nativeOf(reader, members),
    holdsState: reader.holdsState,
    source: undefined,
  };
};
