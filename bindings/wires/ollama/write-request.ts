import type { Draft } from "../../codec/request/draft.js";
import { functionTools } from "../../codec/request/function-calls.js";
import { type RequestWriter, unlessEmpty } from "../../codec/request/request-writer.js";
import { fitReasoning, fitSampling, willReason } from "../../codec/request/settings.js";
import type { OllamaBody } from "./schema.js";
import { ollama } from "./write-turns.js";

function body(draft: Draft): OllamaBody {
  const { request, context } = draft;
  const fitted = draft.tools({ none: false, name: false });
  const tools = functionTools(fitted);
  const format = draft.format(fitted);
  const messages = draft.close(draft.historyWithInstructions(ollama));
  const reasoning = fitReasoning(request, context);
  const { maxOutputTokens, temperature, topP, topK, seed, stop } = fitSampling(
    request,
    willReason(reasoning, context),
    context,
  );
  return {
    model: draft.requiredModel(),
    stream: draft.stream,
    options: unlessEmpty({ num_predict: maxOutputTokens, temperature, top_p: topP, top_k: topK, seed, stop }),
    think: (reasoning?.effort as OllamaBody["think"]) ?? reasoning?.isOn,
    format: format && (format.schema ?? "json"),
    tools,
    messages,
  };
}

export const ollamaRequests: RequestWriter<OllamaBody> = { route: () => "/chat", body };
