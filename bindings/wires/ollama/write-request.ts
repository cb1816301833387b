import { type BodyWriter, functionTool, verbatim } from "../../codec/request/writer.js";
import { unlessEmpty } from "../../util/json.js";
import { ifAny } from "../../util/lists.js";
import type { OllamaBody, OllamaRequestMessage } from "./schema.js";

export const writeOllamaBody: BodyWriter<OllamaBody, OllamaRequestMessage> = (request, messages) => {
  const { reasoning, output } = request;
  const { maxOutputTokens, temperature, topP, topK, seed, stop } = request.sampling;
  return {
    model: request.model as string,
    stream: request.stream === true,
    // Without these, Ollama drops the oldest turns in silence once they outgrow its context.
    truncate: false,
    shift: false,
    options: unlessEmpty({
      num_predict: maxOutputTokens,
      temperature,
      top_p: topP,
      top_k: topK,
      seed,
      stop: stop?.slice(),
    }),
    think: reasoning && reasoning.effort !== "none" && verbatim<OllamaBody["think"]>(reasoning.effort ?? true),
    format: output && (output.schema ?? "json"),
    tools: ifAny(request.tools.map(functionTool)),
    messages,
  };
};
