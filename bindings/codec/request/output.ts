import type { ModelRequest } from "../../model/request.js";
import type { JsonObject } from "../../util/json.js";
import type { TurnContext } from "./context.js";
import { wellTyped } from "./schema-fit.js";
import { isStrictForOpenAI, strictForClaude } from "./schema-strict.js";
import { schemaNotes } from "./tools.js";

/** JSON output as the target's own setting. Without `schema` it is any object. */
export interface JsonFormat {
  schema?: JsonObject;
  name: string;
  description?: string;
  strict: boolean;
}

export interface Output {
  format?: JsonFormat;
  /** Asks in words for what the target has no setting for. */
  instruction?: string;
}

const OWNER = "the output";
export const JSON_INSTRUCTION = "Give your final answer as JSON, with no other text and no code fence.";

export function fitOutput(output: ModelRequest["output"], hasFunctions: boolean, context: TurnContext): Output {
  if (!output) return {};
  const { host } = context;
  const forms = hasFunctions && !host.jsonWithTools ? [] : host.jsonOutput;
  const note = schemaNotes(OWNER, "setting", context);
  const name = output.name?.replace(/[^\w-]/g, "_").slice(0, 64) || "output";
  const typed = output.schema && wellTyped(output.schema, OWNER, note);
  if (typed && forms.includes("schema")) {
    const schema = host.strictSchemas === "claude" ? strictForClaude(typed, OWNER, note) : typed;
    const strict = output.strict === true && (host.strictSchemas !== "openai" || isStrictForOpenAI(typed, OWNER));
    if (output.strict && !strict) note("is not one that the target can be strict about");
    if (schema) return { format: { schema, name, description: output.description, strict } };
  }
  const format = forms.includes("object") ? { name, strict: false } : undefined;
  if (format && !typed) return { format };
  context.report(
    "rewritten",
    "setting",
    "The target has no setting for this output format, so the instructions ask for it",
  );
  const instruction = typed
    ? `${JSON_INSTRUCTION} It must match this schema: ${JSON.stringify(typed)}`
    : JSON_INSTRUCTION;
  return { format, instruction };
}
