// Mends the settings of a request that stays on Chat. Hosts spell them in many ways, so only an unfit one is touched.
import { object } from "../../codec/fields.js";
import type { Draft } from "../../codec/request/draft.js";
import { fitSampling, type ReasoningSetting, type Sampling, willReason } from "../../codec/request/settings.js";
import { isObject, type JsonObject } from "../../util/json.js";
import { reasoningMembers, reasoningOf } from "./write-request.js";

type Members = Record<string, unknown>;

/** A host's own members, such as `exclude` in `"reasoning":{"effort":"max","exclude":true}`, stay or are listed. */
function mendReasoning(body: JsonObject, reasoning: ReasoningSetting | undefined, draft: Draft): Members {
  const written = reasoning ? reasoningMembers(reasoning, draft) : {};
  const extras = object(draft.members?.reasoning);
  if (isObject(written.thinking)) written.thinking = { ...object(body.thinking), ...written.thinking };
  if (isObject(written.reasoning))
    return { reasoning_effort: undefined, reasoning: { ...extras, ...written.reasoning } };
  for (const name of Object.keys(extras)) {
    draft.context.report("dropped", "setting", `reasoning.${name} is not sent: the host has no such member`);
  }
  return { reasoning_effort: undefined, reasoning: undefined, ...written };
}

function mendLimit(body: JsonObject, { maxOutputTokens }: Sampling, draft: Draft, members: Members): void {
  const field = draft.host.tokenLimitField;
  const refused = field === "max_tokens" ? "max_completion_tokens" : "max_tokens";
  if (field !== "either" && body[refused] != null) {
    draft.context.report("rewritten", "setting", `${refused} goes as ${field}`);
    members[refused] = undefined;
    members[field] = maxOutputTokens;
  } else if (maxOutputTokens !== draft.request.maxOutputTokens) {
    if (body.max_tokens != null) members.max_tokens = maxOutputTokens;
    if (body.max_completion_tokens != null) members.max_completion_tokens = maxOutputTokens;
  }
}

/** Adds to `members` the settings to replace, with `undefined` for those to take out. */
export function mendSettings(body: JsonObject, draft: Draft, members: Members): void {
  const { request, context, host, changes } = draft;
  const hasFunctions = request.tools?.some(({ type }) => type === "function") ?? false;
  const forcesTool = request.toolChoice === "required" || typeof request.toolChoice === "object";
  const before = changes.length;
  const reasoning = reasoningOf(draft, hasFunctions, forcesTool);
  if (changes.length > before) Object.assign(members, mendReasoning(body, reasoning, draft));

  const sampling = fitSampling(request, willReason(reasoning, context), context);
  mendLimit(body, sampling, draft, members);
  if (sampling.temperature !== request.temperature) members.temperature = sampling.temperature;
  if (sampling.topP !== request.topP) members.top_p = sampling.topP;
  if (sampling.topK !== request.topK) members.top_k = sampling.topK;
  if ((sampling.stop?.length ?? 0) !== (request.stop?.length ?? 0)) members.stop = sampling.stop;
  const movesSeed = body.seed != null && host.seedField === "random_seed";
  if (movesSeed) context.report("rewritten", "setting", "seed goes as random_seed");
  if (movesSeed || sampling.seed !== request.seed) {
    members.seed = undefined;
    members.random_seed = sampling.seed;
  }
}
