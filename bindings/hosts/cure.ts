// No table stays current, so a refusal that names its cause becomes members of the target's `host`.
import type { Effort, HostProfile } from "../model/host-profile.js";
import type { Target } from "../model/request.js";
import type { StreamError } from "../model/stream-error.js";
import { isObject } from "../util/json.js";
import type { Profile } from "./profile.js";
import { refusedMembersIn } from "./refused-members.js";
import { profileOf, withOverrides } from "./resolve.js";

type Members = Partial<HostProfile>;

export interface Cure {
  host: Members;
  /** Whether it holds for every request to the target, and not only for the one that was refused. */
  isLasting: boolean;
}

/** `words` is the refusal's message in lower case, and `param` the member that it blames. */
type Reading = (words: string, profile: Profile, param: string) => Members | undefined;

const NUMBER = String.raw`(\d[\d,]*(?:\.\d+)?)`;
const LIMIT_NAME =
  /max_?(completion|output|new)?_?tokens|max(imum)? (output |new )?tokens|maximum tokens you requested|num_predict/;
/** The ways in which hosts state the greatest value of a setting. */
const GREATEST = new RegExp(
  [
    String.raw`\[[\d.]+, ?${NUMBER}\]`,
    String.raw`range: [\d.]+\.\.${NUMBER}`,
    String.raw`between [\d.]+ and ${NUMBER}`,
    String.raw`\d+ > ${NUMBER}`,
    `(?:at most|less than or equal to|<=|no more than|not exceed|(?:model |the )limit of|maximum (?:value |allowed )?(?:is|of)|cannot be (?:greater|larger|more) than)[: \`'"]*${NUMBER}`,
  ].join("|"),
);
const UNSUPPORTED =
  /unsupported|not support|n't support|not allowed|not enabled|not available|deprecated|only the default|only [\d.]+ is allowed|may only be|no longer/;
const EFFORTS: readonly Effort[] = ["minimal", "low", "medium", "high", "xhigh", "max"];

function numberOf(digits: string | undefined): number | undefined {
  return digits === undefined ? undefined : Number(digits.replace(/,(?=\d{3})|,.*/g, ""));
}

function greatestIn(words: string): number | undefined {
  const exclusive = numberOf(new RegExp(`to ${NUMBER} \\(exclusive\\)`).exec(words)?.[1]);
  return exclusive ? exclusive - 1 : numberOf(GREATEST.exec(words)?.slice(1).find(Boolean));
}

const otherLimitName: Reading = (words) => {
  if (/use .?max_completion_tokens|max_tokens.{0,30}not (supported|compatible).*max_completion_tokens/s.test(words))
    return { tokenLimitField: "max_completion_tokens" };
  const isUnknown =
    /max_completion_tokens/.test(words) &&
    /use .?max_tokens|unsupported|not supported|unknown|unrecognized|extra|not permitted|unexpected/.test(words);
  return isUnknown ? { tokenLimitField: "max_tokens" } : undefined;
};

const outputLimit: Reading = (words, _, param) => {
  if (!LIMIT_NAME.test(`${words} ${param}`) || /budget/.test(words)) return undefined;
  const least = numberOf(/(?:>=|at least|greater than or equal to) (\d+)/.exec(words)?.[1]);
  if (least && /below|must be|should be/.test(words) && !GREATEST.test(words)) return { minOutputTokens: least };
  const greatest = greatestIn(words);
  if (greatest) return { maxOutputTokens: Math.floor(greatest) };
  return /unsupported parameter/.test(words) ? { maxOutputTokens: 0 } : undefined;
};

const sampling: Reading = (words, _, param) => {
  const [name] = /temperature|top_?[pk]\b/.exec(`${param} ${words}`) ?? [];
  if (!name) return undefined;
  if (/temperature.*top_?p.*(both|only one|together)|both.*temperature.*top_?p/s.test(words))
    return { temperatureWithTopP: false };
  const greatest = greatestIn(words);
  if (greatest !== undefined)
    return name === "temperature"
      ? { maxTemperature: greatest }
      : name.endsWith("p")
        ? { maxTopP: greatest }
        : { maxTopK: greatest };
  if (!UNSUPPORTED.test(words)) return undefined;
  if (name.endsWith("k")) return { maxTopK: 0 };
  // A model with fixed sampling takes the default, unless the member itself is refused.
  if (/unsupported parameter|deprecated/.test(words))
    return name === "temperature" ? { maxTemperature: 0 } : { maxTopP: 0 };
  return { sampling: /when thinking|while (thinking|reasoning)/.test(words) ? "unless-reasoning" : "never" };
};

const stopsAndSeed: Reading = (words, _, param) => {
  if (!/\bstop(_?sequences)?\b/.test(`${param} ${words}`))
    return /\bseed\b/.test(`${param} ${words}`) && UNSUPPORTED.test(words) ? { seedField: "none" } : undefined;
  const most = numberOf(/(?:maximum length|at most|maximum of|no more than|up to) (\d+)/.exec(words)?.[1]);
  if (most !== undefined) return { maxStops: most };
  if (/white ?space|blank/.test(words)) return { blankStops: false };
  return UNSUPPORTED.test(words) ? { maxStops: 0 } : undefined;
};

const efforts: Reading = (words, _, param) => {
  const [, listed] =
    /(?:supported (?:values|levels)(?: are)?|(?:must|should) be(?: one of)?|expected one of|allowed values(?: are)?)[:\s](.*)/s.exec(
      words,
    ) ?? [];
  if (!listed || !/effort|thinking.?level/.test(`${param} ${words}`)) return undefined;
  const levels = EFFORTS.filter((level) => new RegExp(`\\b${level}\\b`).test(listed));
  const canStop = /\bnone\b/.test(listed);
  if (levels.length === 0 && !canStop) return undefined;
  return !canStop && /\bnone\b/.test(words) ? { efforts: levels, reasons: "always" } : { efforts: levels };
};

const thinking: Reading = (words, { claudeThinking, effortField }, param) => {
  if (/reasoning_content.*(missing|must be passed|is required)|missing .?reasoning_content/s.test(words)) {
    return { reasoningField: "reasoning_content", wantsReasoning: true, requiresReasoning: true };
  }
  if (/missing a thought.?signature/.test(words)) return { requiresCallSignature: true };
  if (/must start with a thinking block|expected .?thinking.? or .?redacted_thinking/.test(words))
    return { budgetExcludes: true };
  if (/(thinking|reasoning).*tool.?choice|tool.?choice.*thinking/s.test(words)) {
    if (claudeThinking) return { budgetExcludes: true };
    // It reasoned although it may not have been asked to. "Thinking mode" is what hosts with a `thinking` switch say.
    const isUnknown = effortField === "any" && /^thinking mode/.test(words);
    return { forcedCalls: "unless-reasoning", reasons: "by-default", ...(isUnknown && { effortField: "thinking" }) };
  }
  if (/tools with reasoning_effort/.test(words)) return { toolsWhileReasoning: false };
  if (
    /reasoning is mandatory|cannot be disabled|only works in thinking mode|thinking.type.disabled|setting thinking_budget to 0|restricted to true/.test(
      words,
    )
  ) {
    return { reasons: "always" };
  }
  if (/thinking.type.enabled.*not supported/s.test(words)) return { adaptiveThinking: true, budgetTokens: null };
  if (/adaptive/.test(words) && (UNSUPPORTED.test(words) || /does not match|invalid|should be/.test(words)))
    return { adaptiveThinking: false, budgetTokens: [1024, 2 ** 31] };
  if (/thinking.?level.*not supported/s.test(words)) return { efforts: [] };
  if (/messages?\b.*reasoning(_content)?\b/s.test(`${param} ${words}`)) return { reasoningField: "none" };
  if (/effort parameter/.test(words) && UNSUPPORTED.test(words)) return { efforts: [] };
  const isNamed = /\b(thinking|think|reasoning(.?effort)?|enable_thinking)\b(?![._]\w)/.test(`${param} ${words}`);
  return isNamed && (UNSUPPORTED.test(words) || /unrecognized request argument/.test(words))
    ? { reasons: "never" }
    : undefined;
};

const roles: Reading = (words, { instructionRoles }) => {
  if (
    /system (message|role|prompt).{0,40}(at the beginning|first|start)|(role .?system.? after|unexpected role .?system)/s.test(
      words,
    )
  )
    return { lateSystem: false };
  if (/roles? (must|should) alternate|alternating roles|successive user or assistant/.test(words))
    return { alternatesRoles: true, lateSystem: false };
  if (/role .?user.? after role .?tool/.test(words)) return { userAfterResult: false };
  if (/prefill|must end with a user|last role user or tool/.test(words)) return { prefill: false };
  if (/ids? must be unique|duplicate (tool.?call )?ids?\b/.test(words)) return { uniqueCallIds: true };
  if (/9 characters|length of 9/.test(words)) return { nineCharacterIds: true };
  const isRefused =
    UNSUPPORTED.test(words) || /invalid|unknown|unexpected|not one of|does not match|should be/.test(words);
  if (!isRefused || !/role|instruction|system messages?|variant .?(developer|system)/.test(words)) return undefined;
  if (/developer instruction is not enabled/.test(words)) return { instructionRoles: [] };
  // A refusal may list the roles that it would take, after the one that it does not.
  const [role] = /developer|system/.exec(words) ?? [];
  if (role === "system" && /(should be|one of|expected|supported values).*system/s.test(words))
    return /developer/.test(words) ? undefined : { instructionRoles: ["system"] };
  return role ? { instructionRoles: instructionRoles.filter((each) => each !== role) } : undefined;
};

const tools: Reading = (words) => {
  if (/pattern must start with/.test(words)) return { anchoredPatterns: true };
  if (
    /too many strict tools|too complex for compilation|parameters with union types|circular reference detected/.test(
      words,
    )
  )
    return undefined;
  if (/tool.?choice/.test(words) && /required|any|forc|specified/.test(words) && UNSUPPORTED.test(words))
    return { forcedCalls: "never" };
  return /(response_format|json_schema).*(unavailable|not supported)|does not support response format .?json_schema/s.test(
    words,
  )
    ? { jsonOutput: ["object"] }
    : undefined;
};

const betas: Reading = (words, { betasIn }) =>
  betasIn && /invalid beta flag/.test(words) ? { refusedMembers: [betasIn.join(".")] } : undefined;

/** The first that understands a refusal decides. */
const READINGS = [otherLimitName, outputLimit, efforts, sampling, thinking, stopsAndSeed, roles, tools, betas];
/** Ollama's usual context is 4,096 tokens, and its refusal need not say how many the prompt has. */
const CONTEXT_STEPS = [2 ** 15, 2 ** 17, 2 ** 18, 2 ** 20];

/** A prompt that fits may still leave too little of the context for the output limit. */
function roomForOutput(words: string): number | undefined {
  const numbers = (pattern: RegExp): number[] => pattern.exec(words)?.slice(1).map(Number) ?? [];
  const [input = Number.NaN, context = Number.NaN] = numbers(/(\d+) \+ \d+ > (\d+)/);
  const [window = context] = numbers(/maximum context length (?:is|of) (\d+)/);
  const [prompt = input] = numbers(
    /(\d+) (?:input tokens|in the messages|in your prompt|tokens from the input|of text input)/,
  );
  // With less than this, an answer would be cut at once, and the client does better to shorten its history.
  return window - prompt >= 1024 ? window - prompt : undefined;
}

function cureOverflow(words: string, target: Target, { members: own }: Profile): Cure | undefined {
  if (target.wire !== "ollama") {
    const room = roomForOutput(words);
    return room ? { host: { maxOutputTokens: room }, isLasting: false } : undefined;
  }
  const options = isObject(own?.options) ? own.options : {};
  const num_ctx = CONTEXT_STEPS.find((step) => step > Number(options.num_ctx ?? 0));
  return num_ctx
    ? { host: { members: { ...target.host?.members, options: { ...options, num_ctx } } }, isLasting: true }
    : undefined;
}

function changesNothing(host: Members, target: Target): boolean {
  const own = target.host ?? {};
  return Object.entries(host).every(([name, value]) =>
    name === "refusedMembers"
      ? (value as string[]).every((path) => own.refusedMembers?.includes(path))
      : JSON.stringify(own[name as keyof Members]) === JSON.stringify(value),
  );
}

/** What a refusal asks for, if that is more than the target has been told already. */
export function readCure(error: StreamError, target: Target): Cure | undefined {
  if (!error || !("kind" in error) || typeof error.message !== "string") return undefined;
  const { kind, status = 400 } = error;
  const message = error.message.slice(0, 2000).replace(/^HTTP \d+: /, "");
  const words = message.toLowerCase();
  const profile = withOverrides(profileOf(target.wire, target.provider, target.model, false), target.host);
  let cure: Cure | undefined;
  if (kind === "signature") {
    cure = { host: { takesSignatures: false }, isLasting: false };
  } else if (kind === "context-length") {
    cure = cureOverflow(words, target, profile);
  } else if (kind === "invalid-request" || kind === "other" || (kind === "server" && status === 500)) {
    // Servers that run a chat template give 500 for a conversation that it refuses.
    const { param = "" } = error;
    let host: Members | undefined;
    for (const read of kind === "server" ? [roles] : READINGS) host ??= read(words, profile, param.toLowerCase());
    const refusedMembers = host || kind === "server" ? [] : refusedMembersIn(message, param);
    if (refusedMembers.length > 0) host = { refusedMembers };
    cure = host && { host, isLasting: true };
  }
  return cure && !changesNothing(cure.host, target) ? cure : undefined;
}

export function withCure<Given extends Target>(target: Given, { host }: Cure): Given {
  const refusedMembers = host.refusedMembers && [...(target.host?.refusedMembers ?? []), ...host.refusedMembers];
  return { ...target, host: { ...target.host, ...host, ...(refusedMembers && { refusedMembers }) } };
}

/**
 * The same target with the `host` members that a refusal asks for, or nothing if it names no cause that can be cured.
 * No cure drops tools, media or turns, and what one does drop is in the next request's `changes`.
 */
export function cureFor<Given extends Target>(error: StreamError, target: Given): Given | undefined {
  const cure = readCure(error, target);
  return cure && withCure(target, cure);
}
