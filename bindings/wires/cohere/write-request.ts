import type { Draft } from "../../codec/request/draft.js";
import { functionTools } from "../../codec/request/function-calls.js";
import type { RequestWriter } from "../../codec/request/request-writer.js";
import { fitReasoning, fitSampling, willReason } from "../../codec/request/settings.js";
import { compact } from "../../util/json.js";
import type { CohereBody } from "./schema.js";
import { cohere } from "./write-turns.js";

function body(draft: Draft): CohereBody {
  const { request, context } = draft;
  const tools = draft.tools({ none: true, name: false });
  const declared = functionTools(tools);
  // Cohere refuses JSON output beside tools, even those that it may not call.
  const format = draft.format(tools, declared !== undefined);
  const messages = draft.close(draft.historyWithInstructions(cohere));
  const reasoning = fitReasoning(request, context);
  const sampling = fitSampling(request, willReason(reasoning, context), context);
  return {
    model: draft.requiredModel(),
    stream: draft.stream || undefined,
    max_tokens: sampling.maxOutputTokens,
    temperature: sampling.temperature,
    p: sampling.topP,
    k: sampling.topK,
    seed: sampling.seed,
    stop_sequences: sampling.stop,
    thinking:
      reasoning && compact({ type: reasoning.isOn ? "enabled" : "disabled", token_budget: reasoning.budgetTokens }),
    response_format: format && compact({ type: "json_object", json_schema: format.schema }),
    tool_choice: tools.isForced ? "REQUIRED" : tools.choice === "none" ? "NONE" : undefined,
    tools: declared,
    messages,
  };
}

export const cohereRequests: RequestWriter<CohereBody> = { route: () => "/chat", body };
