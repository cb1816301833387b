// How hosts and model generations differ. Every row that matches a target applies, and later rows win.
import type { HostProfile } from "../model/host-profile.js";
import type { Wire } from "../model/wire.js";

interface Row {
  wire?: RegExp;
  /** Tested on the label in lower-case letters and digits, so that `llama.cpp` and `LlamaCpp` are one host. */
  provider?: RegExp;
  model?: RegExp;
  set: Partial<HostProfile>;
}

const DEFAULTS: HostProfile = {
  reasoningField: "none",
  requiresReasoning: false,
  requiresSignedReasoning: false,
  requiresCallSignature: false,
  storesReasoning: false,
  nineCharacterIds: false,
  userAfterResult: true,
  alternatesRoles: false,
  errorStatus: false,
};

const MISTRAL = /(mi[sx]|magis|minis|codes|devs|pix)tral/i;
/** Mistral's chat templates make the same demands wherever its models run. */
const MISTRAL_TEMPLATE = { nineCharacterIds: true, userAfterResult: false };

const ROWS: Row[] = [
  { model: /claude/, set: { requiresSignedReasoning: true } },
  { model: /claude|nova/, set: { errorStatus: true } },
  { wire: /^gemini$/, model: /gemini-([3-9]|\d\d)/, set: { requiresCallSignature: true } },
  { wire: /chat/, provider: /^(gemini|google|vertex)/, set: { requiresCallSignature: true } },
  { model: MISTRAL, set: MISTRAL_TEMPLATE },
  { provider: MISTRAL, set: MISTRAL_TEMPLATE },
  { provider: /^mistral/, set: { reasoningField: "content" } },
  { provider: /^deepseek$/, set: { reasoningField: "reasoning_content", requiresReasoning: true } },
  { provider: /^deepseek$/, model: /\br1\b/i, set: { reasoningField: "none", requiresReasoning: false } },
  { provider: /^(doubleword|llamacpp)$/, set: { reasoningField: "reasoning_content" } },
  { provider: /^(openrouter|vllm)$/, set: { reasoningField: "reasoning" } },
  { provider: /^perplexity$/, set: { alternatesRoles: true } },
  { provider: /^xai$/, set: { storesReasoning: true } },
];

export function hostProfile(wire: Wire, provider = "", model = ""): HostProfile {
  const label = provider.toLowerCase().replace(/[^a-z0-9]/g, "");
  const profile = { ...DEFAULTS };
  for (const row of ROWS) {
    const matches = (row.wire?.test(wire) ?? true) && (row.provider?.test(label) ?? true);
    if (matches && (row.model?.test(model) ?? true)) Object.assign(profile, row.set);
  }
  return profile;
}
