import { type BodyReader, names } from "../../codec/request/body-reader.js";
import { readChoice, readCustom, readFormat, readFunction } from "../../codec/request/openai.js";
import { addGroup, type ReadTool, type RequestReader } from "../../codec/request/request-reader.js";
import { EFFORTS } from "../../codec/request/settings.js";
import { TurnList } from "../../codec/request/turn-list.js";
import type { ModelRequest } from "../../model/request.js";
import { compact, type JsonObject, type JsonValue } from "../../util/json.js";
import { plainJson } from "../../util/text.js";
import { readItem, SEND_ALL } from "./read-input.js";

const BODY = names(
  "model stream instructions input tools tool_choice parallel_tool_calls text reasoning max_output_tokens temperature top_p",
);
const STORED = ["previous_response_id", "conversation", "prompt"];
const REASONING = names("effort");
const TEXT = names("format");

type Placement = { namespace?: string; namespaceDescription?: string; declaredInTurn?: boolean };

function readTools(value: JsonValue | undefined, tools: ReadTool[], reader: BodyReader, placement?: Placement): void {
  reader.each(value, "tools", (tool) => {
    const type = reader.name(tool.type, "type");
    if (type === "namespace") {
      const namespaceDescription = reader.string(tool.description, "description") || undefined;
      readTools(tool.tools, tools, reader, {
        ...placement,
        namespace: reader.name(tool.name, "name"),
        namespaceDescription,
      });
    } else if (type === "function" || type === "custom") {
      const read = Object.assign((type === "function" ? readFunction : readCustom)(tool, reader), placement);
      if (read.declaredInTurn) read.native ??= { wire: reader.wire, members: {} };
      tools.push(read);
    } else if (!placement?.declaredInTurn) {
      tools.push({ type: "hosted", wire: "openai-responses", value: plainJson(tool) });
    }
  });
}

function readReasoning(group: JsonObject, members: JsonObject, reader: BodyReader): ModelRequest["reasoning"] {
  const { summary, ...rest } = reader.rest(group, REASONING) ?? {};
  addGroup(members, "reasoning", summary && summary !== "auto" ? { summary, ...rest } : rest);
  const effort = reader.oneOf(group.effort, "effort", EFFORTS);
  return effort || summary ? compact({ effort, summary: summary ? true : undefined }) : undefined;
}

function readText(text: JsonObject, members: JsonObject, reader: BodyReader): ModelRequest["output"] {
  addGroup(members, "text", reader.rest(text, TEXT));
  return text.format == null
    ? undefined
    : reader.within(text.format, "format", (format) => readFormat(format.type, format, reader));
}

export const readResponses: RequestReader = (body, reader) => {
  const turns = new TurnList(reader, { raw: { store: body.store !== false } });
  for (const name of STORED) if (body[name]) reader.pin(name, SEND_ALL);
  const tools: ReadTool[] = [];
  readTools(body.tools, tools, reader);
  const instructions = reader.text(body.instructions, "instructions");
  if (instructions) turns.say("system", instructions);
  const { input } = body;
  if (input == null && !reader.pinned) reader.fail(input, "input", "a string or an array");
  if (typeof input === "string") {
    turns.say("user", input);
  } else {
    const read = (item: JsonObject): void => {
      const loadsTools = item.type === "additional_tools" || item.type === "tool_search_output";
      if (loadsTools) readTools(item.tools, tools, reader, { declaredInTurn: true });
      readItem(item, reader, turns);
    };
    reader.each(input, "input", read, "a string or an array");
  }

  const members = reader.rest(body, BODY) ?? {};
  const settings = {
    model: reader.string(body.model, "model"),
    stream: reader.boolean(body.stream, "stream"),
    tools,
    ...readChoice(body.tool_choice, members, reader),
    parallelCalls: reader.boolean(body.parallel_tool_calls, "parallel_tool_calls"),
    maxOutputTokens: reader.integer(body.max_output_tokens, "max_output_tokens"),
    temperature: reader.number(body.temperature, "temperature"),
    topP: reader.number(body.top_p, "top_p"),
    reasoning: reader.within(body.reasoning ?? {}, "reasoning", (group) => readReasoning(group, members, reader)),
    output: reader.within(body.text ?? {}, "text", (text) => readText(text, members, reader)),
  };
  return { turns, settings, members };
};
