import { type BodyReader, names } from "../../codec/request/body-reader.js";
import {
  addGroup,
  type ReadBody,
  type ReadPart,
  type ReadTool,
  type RequestReader,
} from "../../codec/request/request-reader.js";
import { EFFORTS } from "../../codec/request/settings.js";
import { TurnList } from "../../codec/request/turn-list.js";
import type { ModelRequest } from "../../model/request.js";
import { compact, type JsonObject } from "../../util/json.js";
import { plainJson } from "../../util/text.js";
import { camel, fromOpenApi, listed } from "./proto-json.js";
import { readGeminiContent, readPart } from "./read-contents.js";

const BODY = names(
  "model systemInstruction system_instruction contents tools toolConfig tool_config generationConfig generation_config",
);
const CONFIG = names(
  "maxOutputTokens temperature topP topK seed stopSequences thinkingConfig responseMimeType responseSchema responseJsonSchema",
);
const DECLARATION = names("name description parameters parametersJsonSchema");
const TOOL_CONFIG = names("functionCallingConfig");
const CHOICES = {
  AUTO: "auto",
  VALIDATED: "auto",
  MODE_UNSPECIFIED: undefined,
  NONE: "none",
  ANY: "required",
} as const;

function readDeclaration(given: JsonObject, reader: BodyReader): ReadTool {
  const declared = camel(given);
  const subset = reader.json(declared.parameters, "parameters");
  return {
    type: "function",
    name: reader.name(declared.name, "name"),
    description: reader.text(declared.description, "description"),
    parameters:
      reader.subtree(declared.parametersJsonSchema, "parametersJsonSchema") ?? (subset && fromOpenApi(subset)),
    native: reader.native(declared, DECLARATION),
  };
}

function readTool(given: JsonObject, tools: ReadTool[], reader: BodyReader): void {
  const { functionDeclarations, ...hosted } = camel(given);
  reader.each(listed(functionDeclarations), "functionDeclarations", (declared) =>
    tools.push(readDeclaration(declared, reader)),
  );
  for (const [name, value] of Object.entries(hosted)) {
    if (value !== null) tools.push({ type: "hosted", wire: "gemini", value: { [name]: plainJson(value) } });
  }
}

function readChoice(given: JsonObject, reader: BodyReader): Pick<ModelRequest, "toolChoice" | "allowedTools"> {
  const { mode, allowedFunctionNames } = camel(given);
  const word = reader.oneOf(
    reader.string(mode, "mode")?.toUpperCase(),
    "mode",
    Object.keys(CHOICES) as (keyof typeof CHOICES)[],
  );
  const toolChoice = word && CHOICES[word];
  const allowed = reader.strings(allowedFunctionNames, "allowedFunctionNames") ?? [];
  if (toolChoice === "required" && allowed.length === 1) return { toolChoice: { name: allowed[0] as string } };
  return { toolChoice, allowedTools: allowed.length > 0 ? allowed : undefined };
}

function readThinking(given: JsonObject, reader: BodyReader): ModelRequest["reasoning"] {
  const { thinkingBudget, thinkingLevel, includeThoughts } = camel(given);
  const budget = reader.integer(thinkingBudget, "thinkingBudget");
  if (budget === 0) return { effort: "none" };
  const level = reader.string(thinkingLevel, "thinkingLevel")?.toLowerCase();
  const effort = level?.endsWith("unspecified") ? undefined : reader.oneOf(level, "thinkingLevel", EFFORTS);
  const summary = reader.boolean(includeThoughts, "includeThoughts") ?? false;
  if (budget === undefined && !effort && !summary) return undefined;
  return compact({ effort, budgetTokens: budget !== undefined && budget > 0 ? budget : undefined, summary });
}

function readConfig(given: JsonObject, members: JsonObject, reader: BodyReader): ReadBody["settings"] {
  const config = camel(given);
  const mimeType = reader.string(config.responseMimeType, "responseMimeType") ?? "text/plain";
  const isJson = mimeType === "application/json";
  const rest = reader.rest(config, CONFIG) ?? {};
  const subset = reader.json(config.responseSchema, "responseSchema");
  const schema = reader.json(config.responseJsonSchema, "responseJsonSchema") ?? (subset && fromOpenApi(subset));
  // Such as `text/x.enum`, whose answer is a bare word.
  if (!isJson && mimeType !== "text/plain")
    Object.assign(rest, compact({ responseMimeType: mimeType, responseJsonSchema: schema }));
  addGroup(members, "generationConfig", rest);
  return {
    maxOutputTokens: reader.integer(config.maxOutputTokens, "maxOutputTokens"),
    temperature: reader.number(config.temperature, "temperature"),
    topP: reader.number(config.topP, "topP"),
    topK: reader.integer(config.topK, "topK"),
    seed: reader.integer(config.seed, "seed"),
    stop: reader.strings(config.stopSequences, "stopSequences"),
    reasoning: reader.within(config.thinkingConfig ?? {}, "thinkingConfig", (thinking) =>
      readThinking(thinking, reader),
    ),
    output: isJson ? compact({ type: "json", schema }) : undefined,
  };
}

export const readGemini: RequestReader = (given, reader) => {
  const body = camel(given);
  const turns = new TurnList(reader, { pairsByName: true });
  const { systemInstruction } = body;
  if (typeof systemInstruction === "string") {
    turns.say("system", systemInstruction);
  } else if (systemInstruction != null) {
    const parts: ReadPart[] = [];
    reader.within(systemInstruction, "systemInstruction", (content) => {
      reader.each(listed(content.parts), "parts", (part) => parts.push(readPart(part, reader)));
    });
    turns.say("system", parts);
  }
  const contents = listed(body.contents) ?? reader.fail(undefined, "contents", "an array");
  reader.each(contents, "contents", (content) => readGeminiContent(content, reader, turns));
  const tools: ReadTool[] = [];
  reader.each(listed(body.tools), "tools", (tool) => readTool(tool, tools, reader));

  const members = reader.rest(given, BODY) ?? {};
  if (body.cachedContent) reader.pin("cachedContent", "Send the cached turns, instructions and tools themselves.");
  const toolConfig = camel(reader.object(body.toolConfig, "toolConfig") ?? {});
  addGroup(members, "toolConfig", reader.rest(toolConfig, TOOL_CONFIG));
  const settings = {
    model: reader.string(body.model, "model")?.replace(/^models\//, ""),
    tools,
    ...reader.within(toolConfig.functionCallingConfig ?? {}, "toolConfig.functionCallingConfig", (config) =>
      readChoice(config, reader),
    ),
    ...reader.within(body.generationConfig ?? {}, "generationConfig", (config) => readConfig(config, members, reader)),
  };
  return { turns, settings, members };
};
