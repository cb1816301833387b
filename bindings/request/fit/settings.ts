// Settles reasoning, limits and sampling together, and the spelling of each.
import type { Forms, Message, NeutralRequest, Thinking } from "../../codec/request/neutral.js";
import { asRead } from "../../codec/request/source.js";
import { claudeLimit, fitClaudeEffort, fitClaudeThinking } from "./claude.js";
import type { Context } from "./context.js";
import { dropSetting, fitSampling } from "./sampling.js";
import { fitThinking, levelsOf, willReason } from "./thinking.js";
import { forcesCall, type Offer } from "./tool-choice.js";

export type Settings = Pick<NeutralRequest, "sampling" | "reasoning" | "effort" | "forms">;

const LEVEL_SWITCHES: readonly Forms["effortField"][] = ["any", "reasoning_effort", "reasoningConfig"];

function reasoningObstacle(offer: Offer, { profile }: Context): string | undefined {
  if (!profile.toolsWhileReasoning && offer.tools.some(({ type }) => type === "function")) {
    return "on this wire the model takes functions only without it";
  }
  return forcesCall(offer) && profile.forcedCalls === "unless-reasoning"
    ? "the model takes no forced tool choice with it"
    : undefined;
}

/** A client keeps its own switch if the host is not known to need another. Most also read a level in `reasoning_effort`. */
function effortFieldOf(
  { forms, reasoning: given }: NeutralRequest,
  thinking: Thinking | undefined,
  context: Context,
): Forms["effortField"] {
  const wanted = context.profile.effortField;
  const own = forms.effortField;
  if (!context.keepsSources || !given) return wanted;
  const isLevel = own === "reasoning_effort" && thinking?.effort !== "none" && levelsOf(context).length > 0;
  if (!thinking || wanted === "any" || wanted === own || isLevel) return own;
  context.report("rewritten", "setting", `${own} goes as ${wanted}, the host's own switch for reasoning`);
  return wanted;
}

/** Where a level is all that switches reasoning on or off, one must be written. */
function withImpliedEffort(
  thinking: Thinking | undefined,
  field: Forms["effortField"],
  request: NeutralRequest,
  context: Context,
): Thinking | undefined {
  const { profile, fitting, keepsSources } = context;
  const isClientsOwn = keepsSources ? field === request.forms.effortField : fitting.isAtHome;
  if (!thinking || isClientsOwn || !profile.impliedEffort || !LEVEL_SWITCHES.includes(field)) return thinking;
  if (!thinking.effort)
    return profile.reasons === "if-asked" ? { ...thinking, effort: profile.impliedEffort } : thinking;
  // A host that the tables do not know may refuse `"none"`, and reasons only if asked.
  if (thinking.effort !== "none" || profile.efforts !== "unknown" || field === "any") return thinking;
  return dropSetting('The reasoning effort "none"', "the model is not known to take it", context);
}

function fitForms(
  request: NeutralRequest,
  effortField: Forms["effortField"],
  legacyFunctions: boolean,
  context: Context,
): Forms {
  const { profile, keepsSources } = context;
  const { forms, sampling } = request;
  const limitField = keepsSources && profile.tokenLimitField === "either" ? forms.limitField : profile.tokenLimitField;
  const seedField = keepsSources && profile.seedField === "seed" ? forms.seedField : profile.seedField;
  if (keepsSources && sampling.maxOutputTokens !== undefined && limitField !== forms.limitField) {
    context.report("rewritten", "setting", `The output limit goes as ${limitField}`);
  }
  if (keepsSources && sampling.seed !== undefined && seedField === "random_seed" && forms.seedField !== seedField) {
    context.report("rewritten", "setting", "seed goes as random_seed");
  }
  return {
    limitField,
    seedField,
    effortField,
    legacyFunctions,
    legacyOutput: keepsSources && forms.legacyOutput === true,
  };
}

export function fitSettings(
  request: NeutralRequest,
  offer: Offer,
  messages: readonly Message[],
  legacyFunctions: boolean,
  context: Context,
): Settings {
  const isEdited = context.keepsSources && request.reasoning !== asRead(request).reasoning;
  const reasoner = isEdited ? context.withPrecautions() : context;
  if (context.profile.claudeThinking) {
    const reasoning = fitClaudeThinking(request, forcesCall(offer), messages, reasoner);
    const effort = fitClaudeEffort(request.effort, context);
    const sampling = fitSampling(request.sampling, willReason(reasoning, context), context);
    if (sampling.maxOutputTokens === undefined) {
      sampling.maxOutputTokens = claudeLimit(request, context);
      context.report("filled", "setting", `maxOutputTokens is ${sampling.maxOutputTokens}`);
    }
    return { sampling, reasoning, effort, forms: fitForms(request, "thinking", legacyFunctions, context) };
  }
  const given = request.reasoning ?? (request.effort && { effort: request.effort });
  const thinking = fitThinking(given, reasoningObstacle(offer, context), reasoner);
  const effortField = effortFieldOf(request, thinking, reasoner);
  const sampling = fitSampling(request.sampling, willReason(thinking, context), context);
  const reasoning = withImpliedEffort(thinking, effortField, request, reasoner);
  return { sampling, reasoning, effort: undefined, forms: fitForms(request, effortField, legacyFunctions, context) };
}
