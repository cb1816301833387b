import { claudeEffort, claudeThinking } from "../../codec/request/claude.js";
import type { NeutralRequest, Tool } from "../../codec/request/neutral.js";
import { type BodyWriter, schemaOf, verbatim } from "../../codec/request/writer.js";
import { compact, unlessEmpty } from "../../util/json.js";
import { ifAny } from "../../util/lists.js";
import type { BedrockBody, BedrockRequestMessage, BedrockTool, BedrockToolChoice } from "./schema.js";
import { contentOf, withMarks } from "./write-messages.js";

function toolOf(tool: Tool): object {
  if (tool.type === "hosted") return tool.value;
  const { name, description, strict } = tool;
  const inputSchema = { json: schemaOf(tool) };
  return {
    toolSpec: compact({ name, description: description || undefined, inputSchema, strict: strict || undefined }),
  };
}

/** `auto` is the default, and the only choice that some models take. */
function choiceOf({ toolChoice: choice }: NeutralRequest): BedrockToolChoice | undefined {
  if (typeof choice === "object") return { tool: { name: choice.name } };
  return choice === "required" ? { any: {} } : undefined;
}

/** What Converse has no member for goes in the model's own words. */
function ownMembers(request: NeutralRequest): object | undefined {
  const { reasoning, forms, sampling } = request;
  const effort = reasoning?.effort;
  if (forms.effortField === "thinking") {
    const output_config = unlessEmpty({ effort: claudeEffort(request) });
    return unlessEmpty({ thinking: reasoning && claudeThinking(reasoning), output_config, top_k: sampling.topK });
  }
  if (forms.effortField !== "reasoningConfig") return unlessEmpty({ reasoning_effort: effort, top_k: sampling.topK });
  return (
    reasoning && {
      reasoningConfig: effort === "none" ? { type: "disabled" } : { type: "enabled", maxReasoningEffort: effort },
    }
  );
}

export const writeBedrockBody: BodyWriter<BedrockBody, BedrockRequestMessage> = (request, messages) => {
  const { maxOutputTokens: maxTokens, temperature, topP, stop } = request.sampling;
  const { name = "output", schema } = request.output ?? {};
  const tools = withMarks<Tool, BedrockTool>(request.tools, toolOf);
  return {
    inferenceConfig: unlessEmpty({ maxTokens, temperature, topP, stopSequences: stop?.slice() }),
    additionalModelRequestFields: verbatim(ownMembers(request)),
    outputConfig: schema && {
      textFormat: { type: "json_schema", structure: { jsonSchema: { name, schema: JSON.stringify(schema) } } },
    },
    toolConfig: tools.length > 0 ? compact({ tools, toolChoice: choiceOf(request) }) : undefined,
    system: ifAny(contentOf(request.instructions)),
    messages,
  };
};
