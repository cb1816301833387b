import type { Draft } from "../../codec/request/draft.js";
import { functionDeclaration } from "../../codec/request/function-calls.js";
import { joinedText } from "../../codec/request/input-parts.js";
import { ifAny, type RequestWriter, unlessEmpty } from "../../codec/request/request-writer.js";
import { fitReasoning, fitSampling, willReason } from "../../codec/request/settings.js";
import { verbatim } from "../../codec/request/turn-writer.js";
import { compact } from "../../util/json.js";
import type { InteractionsBody } from "./schema.js";
import { geminiInteractions } from "./write-turns.js";

type Config = NonNullable<InteractionsBody["generation_config"]>;

function body(draft: Draft): InteractionsBody {
  const { request, context } = draft;
  const tools = draft.tools();
  const { choice } = tools;
  const declared = tools.declared.map((tool) => ({ type: "function" as const, ...functionDeclaration(tool) }));
  for (const { value } of tools.hosted) declared.push(verbatim(value));
  const format = draft.format(tools);
  const instructions = joinedText(draft.instructions(), context);
  const input = draft.close(draft.history(geminiInteractions, true));
  const reasoning = fitReasoning(request, context);
  const sampling = fitSampling(request, willReason(reasoning, context), context);
  return {
    model: draft.requiredModel(),
    stream: draft.stream || undefined,
    store: false,
    generation_config: unlessEmpty<Config>({
      max_output_tokens: sampling.maxOutputTokens,
      temperature: sampling.temperature,
      top_p: sampling.topP,
      seed: sampling.seed,
      stop_sequences: sampling.stop,
      thinking_level: reasoning?.effort as Config["thinking_level"],
      thinking_summaries: reasoning?.isOn && reasoning.summary !== false ? "auto" : undefined,
      tool_choice:
        typeof choice === "object"
          ? { allowed_tools: { mode: "any", tools: [choice.name] } }
          : choice === "required"
            ? "any"
            : choice,
    }),
    response_format: format && compact({ type: "text", mime_type: "application/json", schema: format.schema }),
    tools: ifAny(declared),
    system_instruction: instructions || undefined,
    input,
  };
}

export const interactionsRequests: RequestWriter<InteractionsBody> = { route: () => "/interactions", body };
