import { list, object } from "../../codec/fields.js";
import { type BodyReader, EFFORTS, names } from "../../codec/request/body-reader.js";
import { MessageList } from "../../codec/request/message-list.js";
import {
  type NeutralRequest,
  NO_PARTS,
  type Part,
  type Thinking,
  type Tool,
  textPart,
} from "../../codec/request/neutral.js";
import { addGroup, nativeOf, type RequestReader } from "../../codec/request/reader.js";
import { sourced } from "../../codec/request/source.js";
import { compact, type Field, type JsonObject } from "../../util/json.js";
import { camel, enumName, fromOpenApi, listed, numeric } from "./proto-json.js";
import { readGeminiContent, readParts } from "./read-contents.js";

const BODY = names(
  "model systemInstruction system_instruction contents tools toolConfig tool_config generationConfig generation_config",
);
const CONFIG =
  names(`maxOutputTokens temperature topP topK seed stopSequences thinkingConfig responseMimeType responseSchema
  responseJsonSchema responseFormat`);
const DECLARATION = names("name description parameters parametersJsonSchema");
const TOOL_CONFIG = names("functionCallingConfig");
const MODES = ["", "auto", "any", "none", "validated"] as const;
const LEVELS = ["", "low", "medium", "high", "minimal"];

function readDeclaration(given: JsonObject, reader: BodyReader): Tool {
  const declared = camel(given);
  const subset = reader.json(declared.parameters, "parameters");
  return {
    type: "function",
    name: reader.toolName(declared.name),
    description: reader.text(declared.description, "description"),
    schema:
      reader.subtree(declared.parametersJsonSchema, "parametersJsonSchema") ??
      (subset && fromOpenApi(subset, reader.ranges)),
    strict: undefined,
    native: reader.native(declared, DECLARATION),
    cache: undefined,
    source: undefined,
  };
}

function readTool(given: JsonObject, tools: Tool[], reader: BodyReader): void {
  const { functionDeclarations, ...hosted } = camel(given);
  reader.each(listed(functionDeclarations), "functionDeclarations", (declared) =>
    tools.push(sourced(readDeclaration(declared, reader), declared)),
  );
  for (const [name, value] of Object.entries(hosted)) {
    if (value !== null)
      tools.push({ type: "hosted", wire: "gemini", value: { [name]: reader.ranges.plainJson(value) } });
  }
}

function readChoice(given: JsonObject, reader: BodyReader): Pick<NeutralRequest, "toolChoice" | "allowedTools"> {
  const { mode, allowedFunctionNames } = camel(given);
  const word = reader.word(enumName(mode, MODES), "mode", MODES.slice(1));
  const allowed = reader.strings(allowedFunctionNames, "allowedFunctionNames") ?? [];
  if (word === "any" && allowed.length === 1)
    return { toolChoice: { name: allowed[0] as string }, allowedTools: undefined };
  const toolChoice = word === "any" ? "required" : word === "validated" ? "auto" : word || undefined;
  return { toolChoice, allowedTools: allowed.length > 0 ? allowed : undefined };
}

function readThinking(given: JsonObject, reader: BodyReader): Thinking | undefined {
  const { thinkingBudget, thinkingLevel, includeThoughts } = camel(given);
  const budget = reader.integer(numeric(thinkingBudget), "thinkingBudget");
  if (budget === 0) return { effort: "none" };
  const effort = reader.word(enumName(thinkingLevel, LEVELS), "thinkingLevel", EFFORTS);
  const summary = reader.boolean(includeThoughts, "includeThoughts") ?? false;
  if (budget === undefined) return effort || summary ? { effort, summary } : undefined;
  return budget < 0 ? { effort, summary, isDynamic: true } : { effort, budgetTokens: budget, summary };
}

/** `responseFormat` succeeds the other members. Only its entry for text has a meaning on another wire. */
function readOutput(config: JsonObject, rest: JsonObject, reader: BodyReader): NeutralRequest["output"] {
  const formats = list(listed(config.responseFormat)).map(object);
  const format = camel(object(formats.find(({ text }) => text)?.text));
  if (formats.some(({ text }) => !text)) rest.responseFormat = reader.ranges.plainJson(config.responseFormat ?? null);
  const mimeType = reader.string(config.responseMimeType, "responseMimeType") || "text/plain";
  const subset = reader.json(config.responseSchema, "responseSchema");
  const schema =
    reader.json(config.responseJsonSchema ?? format.schema, "responseJsonSchema") ??
    (subset && fromOpenApi(subset, reader.ranges));
  const isJson = (type: Field): boolean => typeof type === "string" && /^application[/_]json$/i.test(type);
  if (isJson(mimeType) || isJson(enumName(format.mimeType, ["", "application_json"])))
    return compact({ type: "json", schema });
  // Such as `text/x.enum`, whose answer is a bare word.
  if (mimeType !== "text/plain")
    Object.assign(rest, compact({ responseMimeType: mimeType, responseJsonSchema: schema }));
  return undefined;
}

function readConfig(
  config: JsonObject,
  members: JsonObject,
  reader: BodyReader,
): Pick<NeutralRequest, "sampling" | "reasoning" | "output"> {
  const rest = reader.rest(config, CONFIG) ?? {};
  const output = readOutput(config, rest, reader);
  addGroup(members, "generationConfig", rest);
  return {
    sampling: {
      maxOutputTokens: reader.integer(numeric(config.maxOutputTokens), "maxOutputTokens"),
      temperature: reader.number(numeric(config.temperature), "temperature"),
      topP: reader.number(numeric(config.topP), "topP"),
      topK: reader.integer(numeric(config.topK), "topK"),
      stop: reader.strings(
        typeof config.stopSequences === "string" ? [config.stopSequences] : config.stopSequences,
        "stopSequences",
      ),
      seed: reader.integer(numeric(config.seed), "seed"),
    },
    reasoning: reader.within(config.thinkingConfig ?? {}, "thinkingConfig", (thinking) =>
      readThinking(thinking, reader),
    ),
    output,
  };
}

function readInstructions(given: Field, reader: BodyReader): readonly Part[] {
  if (reader.isText(given)) return [textPart(given)];
  return given == null ? NO_PARTS : reader.within(given, "systemInstruction", (content) => readParts(content, reader));
}

export const readGemini: RequestReader = (given, reader) => {
  const body = camel(given);
  const instructions = readInstructions(body.systemInstruction, reader);
  const messages = new MessageList(reader, body.systemInstruction == null ? 0 : 1);
  const contents = listed(body.contents) ?? reader.fail(undefined, "contents", "an array");
  reader.each(contents, "contents", (content) => readGeminiContent(content, reader, messages));
  const tools: Tool[] = [];
  reader.each(listed(body.tools), "tools", (tool) => readTool(tool, tools, reader));

  const members = reader.rest(given, BODY) ?? {};
  if (body.cachedContent) reader.pinTurns("cachedContent", "Send the cached turns, instructions and tools themselves.");
  const toolConfig = camel(reader.object(body.toolConfig, "toolConfig") ?? {});
  addGroup(members, "toolConfig", reader.rest(toolConfig, TOOL_CONFIG));
  const choice = reader.within(toolConfig.functionCallingConfig ?? {}, "toolConfig.functionCallingConfig", (config) =>
    readChoice(config, reader),
  );
  const config = reader.within(body.generationConfig ?? {}, "generationConfig", (group) =>
    readConfig(camel(group), members, reader),
  );
  return {
    model: reader.string(body.model, "model")?.replace(/^models\//, ""),
    stream: undefined,
    instructions,
    messages: messages.messages,
    tools,
    toolChoice: choice.toolChoice,
    allowedTools: choice.allowedTools,
    parallelCalls: undefined,
    sampling: config.sampling,
    reasoning: config.reasoning,
    effort: undefined,
    output: config.output,
    forms: {},
    native: nativeOf(reader, members),
    holdsState: reader.holdsState,
    source: undefined,
  };
};
