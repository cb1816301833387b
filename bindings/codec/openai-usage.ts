import type { Usage } from "../model/final.js";
import { HOST_DIALECTS, type UsageCounter } from "../model/host-dialects.js";
import type { JsonObject } from "../util/json.js";
import { object, tokens } from "./fields.js";

type HostNames = { inDetails: boolean; name: string }[];

function hostNames(counter: UsageCounter): HostNames {
  const paths = Object.values(HOST_DIALECTS).flatMap(({ usage }) => usage?.[counter] ?? []);
  return paths.map((path) => ({ inDetails: path.includes("."), name: path.slice(path.indexOf(".") + 1) }));
}

const CACHED = /* @__PURE__ */ hostNames("cachedInputTokens");
const WRITTEN = /* @__PURE__ */ hostNames("cacheWriteTokens");
const REASONING = /* @__PURE__ */ hostNames("reasoningTokens");

/** The first count under a host's own name. One above `most` is no share of the count that it should be part of. */
function underHostName(names: HostNames, native: JsonObject, inputDetails: JsonObject, most = Infinity): number {
  for (const { inDetails, name } of names) {
    const found = tokens((inDetails ? inputDetails : native)[name]);
    if (found > 0 && found <= most) return found;
  }
  return 0;
}

/** Servers mix the names of Chat and Responses, so each wire takes the other's where its own are absent or 0. */
export function openaiUsage(native: JsonObject, own: "chat" | "responses", earlier?: Usage): Usage {
  const either = (chat: JsonObject[string] | undefined, responses: typeof chat): typeof chat =>
    own === "chat" ? chat || responses : responses || chat;
  const inputDetails = object(either(native.prompt_tokens_details, native.input_tokens_details));
  const outputDetails = object(either(native.completion_tokens_details, native.output_tokens_details));
  let inputTokens = tokens(either(native.prompt_tokens, native.input_tokens));
  let outputTokens = tokens(either(native.completion_tokens, native.output_tokens));
  let totalTokens = tokens(native.total_tokens);
  if (own === "chat") {
    // A report without input, `{"completion_tokens":8,"total_tokens":28}`, may still have it in its total.
    if (inputTokens === 0 && earlier) totalTokens -= earlier.inputTokens;
    // Some hosts count reasoning, or audio input, only in the total.
    const excess = Math.max(0, totalTokens - inputTokens - outputTokens);
    if (excess === tokens(inputDetails.audio_tokens)) inputTokens += excess;
    else outputTokens += excess;
    totalTokens = inputTokens + outputTokens;
  }
  const cachedInputTokens =
    tokens(inputDetails.cached_tokens) || underHostName(CACHED, native, inputDetails, inputTokens);
  const cacheWriteTokens =
    tokens(inputDetails.cache_write_tokens) ||
    underHostName(WRITTEN, native, inputDetails, inputTokens - cachedInputTokens);
  const reasoningTokens = tokens(outputDetails.reasoning_tokens) || underHostName(REASONING, native, inputDetails);
  return { inputTokens, outputTokens, totalTokens, cachedInputTokens, cacheWriteTokens, reasoningTokens };
}
