// No table stays current, so a refusal that names its cause becomes members of the target's `host`.
import type { Target } from "../model/request.js";
import type { StreamError } from "../model/stream-error.js";
import { compact, isObject } from "../util/json.js";
import type { Profile } from "./profile.js";
import { type Members, membersAskedBy, roles } from "./refusals.js";
import { profileOf, withOverrides } from "./resolve.js";
import { roomForOutput } from "./stated-limits.js";

export interface Cure {
  host: Members;
  /** Whether it holds for every request to the target, and not only for the one that was refused. */
  isLasting: boolean;
}

/** With less than this, an answer would be cut at once, and the client does better to shorten its history. */
const LEAST_ROOM = 1024;
/** Ollama's usual context is 4,096 tokens, and its refusal need not say how many the prompt has. */
const CONTEXT_STEPS = [2 ** 15, 2 ** 17, 2 ** 18, 2 ** 20];

function largerContext({ members: own }: Profile): Cure | undefined {
  const options = isObject(own?.options) ? own.options : {};
  const num_ctx = CONTEXT_STEPS.find((step) => step > Number(options.num_ctx ?? 0));
  return num_ctx ? { host: { members: { options: { ...options, num_ctx } } }, isLasting: true } : undefined;
}

function changesNothing(cure: Cure, target: Target): boolean {
  return JSON.stringify(withCure(target, cure).host) === JSON.stringify(target.host);
}

/** What a refusal asks for, if that is more than the target has been told already. */
export function readCure(error: StreamError, target: Target): Cure | undefined {
  if (!error || !("kind" in error) || typeof error.message !== "string") return undefined;
  const { kind, status = 400 } = error;
  const message = error.message.slice(0, 2000).replace(/^HTTP \d+: /, "");
  const words = message.toLowerCase();
  const profile = withOverrides(profileOf(target.wire, target.provider, target.model, false), target.host);
  const isRefusal = kind === "invalid-request" || kind === "other";
  const room = isRefusal || kind === "context-length" ? roomForOutput(words) : undefined;
  let cure: Cure | undefined;
  if (kind === "signature") {
    cure = { host: { takesSignatures: false }, isLasting: false };
  } else if (kind === "context-length" && target.wire === "ollama") {
    cure = largerContext(profile);
  } else if (room !== undefined) {
    cure = room >= LEAST_ROOM ? { host: { maxOutputTokens: room }, isLasting: false } : undefined;
  } else if (isRefusal || (kind === "server" && status === 500)) {
    // Servers that run a chat template give 500 for a conversation that it refuses.
    const host = isRefusal ? membersAskedBy(message, error.param ?? "", profile) : roles(words, profile, "");
    cure = host && { host, isLasting: true };
  }
  return cure && !changesNothing(cure, target) ? cure : undefined;
}

export function withCure<Given extends Target>(target: Given, { host }: Cure): Given {
  const own = target.host;
  const refusedMembers = host.refusedMembers && [...new Set([...(own?.refusedMembers ?? []), ...host.refusedMembers])];
  const members = host.members && { ...own?.members, ...host.members };
  return { ...target, host: { ...own, ...host, ...compact({ refusedMembers, members }) } };
}

/**
 * The same target with the `host` members that a refusal asks for, or nothing if it names no cause that can be cured.
 * No cure drops tools, media or turns, and what one does drop is in the next request's `changes`.
 */
export function cureFor<Given extends Target>(error: StreamError, target: Given): Given | undefined {
  const cure = readCure(error, target);
  return cure && withCure(target, cure);
}
