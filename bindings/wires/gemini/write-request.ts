import type { Draft } from "../../codec/request/draft.js";
import { ifAny, pathSegment, type RequestWriter, unlessEmpty } from "../../codec/request/request-writer.js";
import { fitReasoning, fitSampling, type ReasoningSetting, willReason } from "../../codec/request/settings.js";
import type { Tools } from "../../codec/request/tools.js";
import { compact } from "../../util/json.js";
import { carry } from "../../util/text.js";
import type { GeminiBody, GenerationConfig } from "./schema.js";
import { gemini } from "./write-turns.js";

const MODES = { auto: "AUTO", none: "NONE", required: "ANY" } as const;
/** Lets the model choose how long to think. */
const DYNAMIC_BUDGET = -1;

function thinkingOf(
  { isOn, effort, budgetTokens, summary }: ReasoningSetting,
  { host }: Draft,
): GenerationConfig["thinkingConfig"] {
  if (!isOn) return { thinkingBudget: 0 };
  const includeThoughts = summary ?? true;
  if (effort) return { includeThoughts, thinkingLevel: effort.toUpperCase() };
  const thinkingBudget = budgetTokens ?? (host.efforts.length === 0 ? DYNAMIC_BUDGET : undefined);
  return compact({ includeThoughts, thinkingBudget });
}

export function configOf(draft: Draft): GenerationConfig {
  const { request, context } = draft;
  const reasoning = fitReasoning(request, context);
  if (reasoning?.effort && reasoning.budgetTokens !== undefined) {
    context.report("dropped", "setting", "reasoning.budgetTokens is not sent: the model takes it or a level, not both");
  }
  const { stop, ...sampling } = fitSampling(request, willReason(reasoning, context), context);
  return { ...sampling, stopSequences: stop, thinkingConfig: reasoning && thinkingOf(reasoning, draft) };
}

function toolConfigOf({ choice }: Tools): GeminiBody["toolConfig"] {
  if (typeof choice === "object")
    return { functionCallingConfig: { mode: "ANY", allowedFunctionNames: [choice.name] } };
  return choice && { functionCallingConfig: { mode: MODES[choice] } };
}

function body(draft: Draft): GeminiBody {
  const { context } = draft;
  const tools = draft.tools();
  const functionDeclarations = tools.declared.map(({ name, description, schema, members }) =>
    compact({ name, description: carry(description), parametersJsonSchema: carry(schema), ...members }),
  );
  const format = draft.format(tools);
  const parts = draft.instructions().map(({ text, cache }) => {
    context.scope.marks.add(cache, context);
    return { text: carry(text) };
  });
  const contents = draft.close(draft.history(gemini, true));
  const output = format && { responseMimeType: "application/json", responseJsonSchema: format.schema };
  return {
    generationConfig: unlessEmpty({ ...configOf(draft), ...output }),
    toolConfig: toolConfigOf(tools),
    tools: ifAny([
      ...(functionDeclarations.length > 0 ? [{ functionDeclarations }] : []),
      ...tools.hosted.map(({ value }) => value),
    ]),
    systemInstruction: parts.length > 0 ? { parts } : undefined,
    contents,
  };
}

function route(draft: Draft): string {
  const [, collection = "models", name = ""] = /^(?:(models|tunedModels)\/)?(.*)$/s.exec(draft.requiredModel()) ?? [];
  return `/${collection}/${pathSegment(name)}:${draft.stream ? "streamGenerateContent?alt=sse" : "generateContent"}`;
}

export const geminiRequests: RequestWriter<GeminiBody> = { route, body };
