import type { ClientTool, NeutralRequest, Thinking } from "../../codec/request/neutral.js";
import {
  type BodyWriter,
  type Spelling,
  schemaOf,
  spellAll,
  verbatim,
  withMembers,
} from "../../codec/request/writer.js";
import { compact, unlessEmpty } from "../../util/json.js";
import { ifAny } from "../../util/lists.js";
import type { GeminiBody, GeminiContent, GenerationConfig } from "./schema.js";
import { partOf } from "./write-messages.js";

const MODES = { auto: "AUTO", none: "NONE", required: "ANY" } as const;
/** Lets the model choose how long to think. */
const DYNAMIC_BUDGET = -1;

function thinkingOf({ effort, budgetTokens, summary = true, isDynamic }: Thinking): GenerationConfig["thinkingConfig"] {
  if (effort === "none") return { thinkingBudget: 0 };
  const thinkingBudget = isDynamic ? DYNAMIC_BUDGET : budgetTokens;
  return compact({ includeThoughts: summary, thinkingLevel: effort?.toUpperCase(), thinkingBudget });
}

function toolConfigOf({ toolChoice: choice, allowedTools }: NeutralRequest): GeminiBody["toolConfig"] {
  if (typeof choice === "object")
    return { functionCallingConfig: { mode: "ANY", allowedFunctionNames: [choice.name] } };
  return (
    choice && { functionCallingConfig: compact({ mode: MODES[choice], allowedFunctionNames: allowedTools?.slice() }) }
  );
}

function declarationOf(tool: ClientTool): object {
  const { name, description } = tool;
  const parametersJsonSchema = schemaOf(tool);
  return withMembers(description ? { name, description, parametersJsonSchema } : { name, parametersJsonSchema }, tool);
}

function toolsOf({ tools }: NeutralRequest, spelling: Spelling): GeminiBody["tools"] {
  const functionDeclarations = spellAll(
    tools.filter((tool) => tool.type !== "hosted"),
    declarationOf,
    spelling,
  );
  const hosted = tools.flatMap((tool) => (tool.type === "hosted" ? tool.value : []));
  return verbatim(functionDeclarations.length > 0 ? [{ functionDeclarations }, ...hosted] : ifAny(hosted));
}

export const writeGeminiBody: BodyWriter<GeminiBody, GeminiContent> = (request, contents, spelling) => {
  const { sampling, reasoning, output, instructions } = request;
  return {
    generationConfig: unlessEmpty<GenerationConfig>({
      maxOutputTokens: sampling.maxOutputTokens,
      temperature: sampling.temperature,
      topP: sampling.topP,
      topK: sampling.topK,
      seed: sampling.seed,
      stopSequences: verbatim(sampling.stop),
      thinkingConfig: reasoning && thinkingOf(reasoning),
      responseMimeType: output && "application/json",
      responseJsonSchema: output?.schema,
    }),
    toolConfig: toolConfigOf(request),
    tools: toolsOf(request, spelling),
    systemInstruction:
      instructions.length > 0 ? { parts: verbatim(spellAll(instructions, partOf, spelling)) } : undefined,
    contents,
  };
};
