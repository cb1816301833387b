import type { NeutralRequest } from "../../codec/request/neutral.js";
import type { Context } from "./context.js";
import { schemaNotes, wellTyped, withAnchoredPatterns } from "./schemas.js";
import { isStrictForOpenAI, strictForClaude } from "./strict-schemas.js";
import type { Offer } from "./tool-choice.js";

type Format = NeutralRequest["output"];

export interface Output {
  format?: Format;
  /** Asks in words for what the target has no setting for. */
  instruction?: string;
}

const OWNER = "the output";
export const JSON_INSTRUCTION = "Give your final answer as JSON, with no other text and no code fence.";

function fitSchemaFormat(
  output: NonNullable<Format>,
  given: NonNullable<NonNullable<Format>["schema"]>,
  context: Context,
): Format {
  const { profile, keepsSources } = context;
  const note = schemaNotes(OWNER, "setting", context);
  let typed = keepsSources ? given : wellTyped(given, OWNER, note);
  if (profile.anchoredPatterns) typed = withAnchoredPatterns(typed, OWNER, note);
  const schema = profile.strictSchemas === "claude" ? strictForClaude(typed, OWNER, note) : typed;
  const strict = output.strict && (profile.strictSchemas !== "openai" || isStrictForOpenAI(typed, OWNER));
  if (output.strict && !strict) note("is not one that the target can be strict about");
  const name = keepsSources ? output.name : output.name?.slice(0, 64).replace(/[^\w-]/g, "_") || undefined;
  return schema && { type: "json", schema, name, description: output.description, strict };
}

export function fitOutput(output: Format, { tools, toolChoice }: Offer, context: Context): Output {
  if (!output) return {};
  const { profile, fitting } = context;
  const mayCall =
    tools.some(({ type }) => type !== "hosted") && (toolChoice !== "none" || !profile.jsonWithUnusedTools);
  const forms = mayCall && !profile.jsonWithTools ? [] : profile.jsonOutput;
  const { schema } = output;
  const fitted = schema && forms.includes("schema") ? fitSchemaFormat(output, schema, context) : undefined;
  if (fitted) return { format: fitted };
  const format: Format = forms.includes("object") ? { type: "json" } : undefined;
  if (format && !schema) return { format };
  context.report(
    "rewritten",
    "setting",
    "The target has no setting for this output format, so the instructions ask for it",
  );
  const typed = schema && fitting.ranges.stringify(wellTyped(schema, OWNER, () => {}));
  return { format, instruction: typed ? `${JSON_INSTRUCTION} It must match this schema: ${typed}` : JSON_INSTRUCTION };
}
