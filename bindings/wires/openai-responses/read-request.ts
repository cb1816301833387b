import { type BodyReader, EFFORTS, names } from "../../codec/request/body-reader.js";
import { MessageList } from "../../codec/request/message-list.js";
import { type Namespace, NO_PARTS, type Thinking, type Tool, textPart } from "../../codec/request/neutral.js";
import { isUnknownFormat, readChoice, readFormat, readTool } from "../../codec/request/openai.js";
import { addGroup, nativeOf, type RequestReader } from "../../codec/request/reader.js";
import { sourced } from "../../codec/request/source.js";
import type { ModelRequest } from "../../model/request.js";
import type { JsonObject, JsonValue } from "../../util/json.js";
import { readItem, SEND_ALL } from "./read-input.js";

const BODY = names(
  "model stream instructions input tools tool_choice parallel_tool_calls text reasoning max_output_tokens temperature top_p",
);
const STORED = ["previous_response_id", "conversation", "prompt"];
const NAMESPACE = names("type name description tools");
const REASONING = names("effort");
const TEXT = names("format");

interface Placement {
  namespace?: Namespace;
  isDeclaredInTurn?: boolean;
}

function readTools(value: JsonValue | undefined, tools: Tool[], reader: BodyReader, placement?: Placement): void {
  reader.each(value, "tools", (tool) => {
    const type = reader.string(tool.type, "type") || "function";
    if (type === "namespace") {
      const description = reader.string(tool.description, "description") || undefined;
      const namespace = { name: reader.toolName(tool.name), description, members: reader.rest(tool, NAMESPACE) };
      readTools(tool.tools, tools, reader, { ...placement, namespace });
    } else if (type === "function" || type === "custom") {
      tools.push(sourced(Object.assign(readTool(type, tool, reader), placement), tool));
    } else if (!placement?.isDeclaredInTurn) {
      tools.push(
        sourced<Tool>({ type: "hosted", wire: "openai-responses", value: reader.ranges.plainJson(tool) }, tool),
      );
    }
  });
}

function readReasoning(group: JsonObject, members: JsonObject, reader: BodyReader): Thinking | undefined {
  const { summary, ...rest } = reader.rest(group, REASONING) ?? {};
  addGroup(members, "reasoning", summary && summary !== "auto" ? { summary, ...rest } : rest);
  const effort = reader.word(group.effort, "effort", EFFORTS);
  return effort || summary ? { effort, summary: summary ? true : undefined } : undefined;
}

function readText(text: JsonObject, members: JsonObject, reader: BodyReader): ModelRequest["output"] {
  const format = reader.object(text.format, "format");
  const isKnown = format !== undefined && !isUnknownFormat(format);
  addGroup(members, "text", reader.rest(text, isKnown ? TEXT : new Set()));
  return isKnown ? reader.within(format, "format", () => readFormat(format.type, format, reader)) : undefined;
}

export const readResponses: RequestReader = (body, reader) => {
  for (const name of STORED) if (body[name]) reader.pinTurns(name, SEND_ALL);
  const tools: Tool[] = [];
  readTools(body.tools, tools, reader);
  const instructions = reader.text(body.instructions, "instructions");
  const messages = new MessageList(reader, instructions ? 1 : 0, body.store !== false);
  const { input } = body;
  if (input == null && !reader.pinned) reader.fail(input, "input", "a string or an array");
  const read = (item: JsonObject): void => {
    const loadsTools = item.type === "additional_tools" || item.type === "tool_search_output";
    if (loadsTools) readTools(item.tools, tools, reader, { isDeclaredInTurn: true });
    readItem(item, reader, messages);
  };
  reader.each(reader.isText(input) ? [{ role: "user", content: input }] : input, "input", read, "a string or an array");

  const members = reader.rest(body, BODY) ?? {};
  const { toolChoice, allowedTools } = readChoice(body.tool_choice, members, reader);
  return {
    model: reader.string(body.model, "model"),
    stream: reader.boolean(body.stream, "stream"),
    instructions: instructions ? [textPart(instructions)] : NO_PARTS,
    messages: messages.messages,
    tools,
    toolChoice,
    allowedTools,
    parallelCalls: reader.boolean(body.parallel_tool_calls, "parallel_tool_calls"),
    sampling: {
      maxOutputTokens: reader.integer(body.max_output_tokens, "max_output_tokens"),
      temperature: reader.number(body.temperature, "temperature"),
      topP: reader.number(body.top_p, "top_p"),
      topK: undefined,
      stop: undefined,
      seed: undefined,
    },
    reasoning: reader.within(body.reasoning ?? {}, "reasoning", (group) => readReasoning(group, members, reader)),
    effort: undefined,
    output: reader.within(body.text ?? {}, "text", (text) => readText(text, members, reader)),
    forms: { textInput: typeof input === "string" },
    native: nativeOf(reader, members),
    holdsState: reader.holdsState,
    source: undefined,
  };
};
