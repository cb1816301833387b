import type { NeutralRequest, Tool } from "../../codec/request/neutral.js";
import { type BodyWriter, functionDeclaration, joinedText, verbatim } from "../../codec/request/writer.js";
import { compact, unlessEmpty } from "../../util/json.js";
import { ifAny } from "../../util/lists.js";
import type { InteractionsBody, InteractionsRequestStep } from "./schema.js";

type Config = NonNullable<InteractionsBody["generation_config"]>;

function toolOf(tool: Tool): NonNullable<InteractionsBody["tools"]>[number] {
  return tool.type === "hosted" ? verbatim(tool.value) : { type: "function", ...functionDeclaration(tool) };
}

function choiceOf({ toolChoice: choice }: NeutralRequest): Config["tool_choice"] {
  if (typeof choice === "object") return { allowed_tools: { mode: "any", tools: [choice.name] } };
  return choice === "required" ? "any" : choice;
}

export const writeInteractionsBody: BodyWriter<InteractionsBody, InteractionsRequestStep> = (request, input) => {
  const { sampling, output } = request;
  const reasoning = request.reasoning?.effort === "none" ? undefined : request.reasoning;
  return {
    model: request.model as string,
    stream: request.stream || undefined,
    store: false,
    generation_config: unlessEmpty<Config>({
      max_output_tokens: sampling.maxOutputTokens,
      temperature: sampling.temperature,
      top_p: sampling.topP,
      seed: sampling.seed,
      stop_sequences: sampling.stop?.slice(),
      thinking_level: reasoning?.effort as Config["thinking_level"],
      thinking_summaries: reasoning && reasoning.summary !== false ? "auto" : undefined,
      tool_choice: choiceOf(request),
    }),
    response_format: output && compact({ type: "text", mime_type: "application/json", schema: output.schema }),
    tools: ifAny(request.tools.map(toolOf)),
    system_instruction: joinedText(request.instructions) || undefined,
    input,
  };
};
