import { type BodyWriter, functionTool } from "../../codec/request/writer.js";
import { compact } from "../../util/json.js";
import { ifAny } from "../../util/lists.js";
import type { CohereBody, CohereRequestMessage } from "./schema.js";

export const writeCohereBody: BodyWriter<CohereBody, CohereRequestMessage> = (request, messages) => {
  const { sampling, reasoning, output, toolChoice } = request;
  const type = reasoning?.effort === "none" ? "disabled" : "enabled";
  return {
    model: request.model as string,
    stream: request.stream || undefined,
    max_tokens: sampling.maxOutputTokens,
    temperature: sampling.temperature,
    p: sampling.topP,
    k: sampling.topK,
    seed: sampling.seed,
    stop_sequences: sampling.stop?.slice(),
    thinking: reasoning && compact({ type, token_budget: reasoning.budgetTokens }),
    response_format: output && compact({ type: "json_object", json_schema: output.schema }),
    tool_choice: toolChoice === "required" ? "REQUIRED" : toolChoice === "none" ? "NONE" : undefined,
    tools: ifAny(request.tools.map(functionTool)),
    messages,
  };
};
