// Reads the words of a refusal as members of a host's profile.
import type { Effort, HostProfile } from "../model/host-profile.js";
import { LEVELS, type Profile } from "./profile.js";
import { refusedMembersIn } from "./refused-members.js";
import { greatestIn, numberAfter } from "./stated-limits.js";

export type Members = Partial<HostProfile>;

/** `words` is the refusal's message in lower case, and `param` the member that it blames. */
type Reading = (words: string, profile: Profile, param: string) => Members | undefined;

const LIMIT_NAME =
  /max_?(completion|output|new)?_?tokens|max(imum)? (output |new )?tokens|maximum tokens you requested|num_predict/;
const UNSUPPORTED =
  /unsupported|not support|n't support|not allowed|not enabled|not available|deprecated|only the default|only [\d.]+ is allowed|may only be|no longer/;
const MAX_BUDGET = 2 ** 31;
const EFFORTS: readonly Effort[] = ["minimal", "low", "medium", "high", "xhigh", "max"];

/** The member itself is refused, whatever its value. */
const NO_SUCH_MEMBER =
  /unsupported parameter|deprecated|support the \w+ field|support parameter|argument not supported/;
/** These quote a client's own names, or blame tools or media, so no word in them is a setting's. */
const ABOUT_CONTENT =
  /invalid schema for|tool call validation|failed to (call a function|parse tool call)|support (tools|tool use|function calling|images?|vision)\b|image input|^tool '/;

const otherLimitName: Reading = (words) => {
  if (
    /(unknown|unrecognized) [a-z ]+: .?max_tokens\b|use .?max_completion_tokens|max_tokens.{0,30}not (supported|compatible).*max_completion_tokens/s.test(
      words,
    )
  )
    return { tokenLimitField: "max_completion_tokens" };
  const isUnknown =
    /max_completion_tokens/.test(words) &&
    /use .?max_tokens|unsupported|not supported|unknown|unrecognized|extra|not permitted|unexpected/.test(words);
  return isUnknown ? { tokenLimitField: "max_tokens" } : undefined;
};

const outputLimit: Reading = (words, _, param) => {
  if (!LIMIT_NAME.test(`${words} ${param}`) || /budget/.test(words)) return undefined;
  const greatest = greatestIn(words, 1);
  if (greatest) return { maxOutputTokens: Math.floor(greatest) };
  const least = numberAfter(/(?:>=|at least|greater than or equal to) /, words);
  if (least && /below|must be|should be/.test(words)) return { minOutputTokens: least };
  return /unsupported parameter/.test(words) ? { maxOutputTokens: 0 } : undefined;
};

const budget: Reading = (words, { budgetTokens }) => {
  if (!/budget/.test(words) || LIMIT_NAME.test(words)) return undefined;
  const greatest = greatestIn(words, 1);
  const least = numberAfter(/(?:between|integers from|at least|greater than or equal to) /, words);
  if (!greatest && !least) return undefined;
  return { budgetTokens: [least || (budgetTokens?.[0] ?? 1), greatest ?? budgetTokens?.[1] ?? MAX_BUDGET] };
};

const sampling: Reading = (words, _, param) => {
  const [name] = /\b(temperature|top_?[pk])\b/.exec(`${param} ${words}`) ?? [];
  if (!name) return undefined;
  if (/temperature.*top_?p.*(both|only one|together)|both.*temperature.*top_?p/s.test(words))
    return { temperatureWithTopP: false };
  const setting = name === "temperature" ? "maxTemperature" : name.endsWith("p") ? "maxTopP" : "maxTopK";
  const greatest = greatestIn(words, setting === "maxTopK" ? 1 : 0.01);
  const excludesZero = setting === "maxTopP" && /\(0(\.0)?, |> 0|greater than 0/.test(words);
  if (greatest !== undefined) return { [setting]: greatest, ...(excludesZero && { minTopP: 0.01 }) };
  if (/greedy sampling/.test(words)) return { temperatureWithTopP: false };
  if (!UNSUPPORTED.test(words)) return undefined;
  // A model with fixed sampling takes 1, unless it names another value or the member itself is refused.
  if (setting === "maxTopK" || NO_SUCH_MEMBER.test(words) || /only 0\.\d+ is allowed/.test(words))
    return { [setting]: 0 };
  return { sampling: /when thinking|while (thinking|reasoning)/.test(words) ? "unless-reasoning" : "never" };
};

const stopsAndSeed: Reading = (words, _, param) => {
  if (!/\bstop(_?sequences)?\b/.test(`${param} ${words}`))
    return /\bseed\b/.test(`${param} ${words}`) && (UNSUPPORTED.test(words) || greatestIn(words, 1))
      ? { seedField: "none" }
      : undefined;
  const most = numberAfter(/(?:maximum length|at most|maximum of|no more than|up to|number of items is) /, words);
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
  if (/thinking.? in the thinking mode must be passed back/.test(words))
    return { wantsReasoning: true, requiresSignedReasoning: false };
  if (/support the reasoningcontent/.test(words)) return { takesSignatures: false };
  if (/must be greater than .?thinking.budget_tokens/.test(words)) return { budgetExcludes: true };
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
    return { adaptiveThinking: false, budgetTokens: [1024, MAX_BUDGET] };
  if (/thinking.?level minimal is not supported/.test(words)) return { efforts: LEVELS };
  if (/thinking.?level.*not supported/s.test(words)) return { efforts: [] };
  if (/messages?\b.*reasoning(_content)?\b/s.test(`${param} ${words}`) && !/required|missing/.test(words))
    return { reasoningField: "none" };
  if (/effort parameter/.test(words) && UNSUPPORTED.test(words)) return { efforts: [] };
  // A model may have the word in its name, as `qwen3-thinking` has.
  const isNamed = /(?<![\w/-])(thinking|think|reasoning(.?effort)?|enable_thinking)\b(?![._-]\w)/.test(
    `${param} ${words}`,
  );
  return isNamed && (UNSUPPORTED.test(words) || /unrecognized request argument/.test(words))
    ? { reasons: "never" }
    : undefined;
};

export const roles: Reading = (words, { instructionRoles, turnForm }, param) => {
  if (
    /system (message|role|prompt).{0,40}(at the beginning|first|start)|(role .?system.? after|unexpected role .?system)/s.test(
      words,
    )
  )
    return { lateSystem: false };
  if (/(only one|multiple) system messages?|role: input should be .user. or .assistant./.test(words))
    return { lateSystem: false };
  if (/unexpected message role/.test(words)) return { instructionRoles: ["system"], lateSystem: false };
  if (/(roles?|message\(s\)) (must|should) alternate|alternating roles|successive user or assistant/.test(words))
    return { alternatesRoles: true, lateSystem: false };
  if (/role .?user.? after role .?tool/.test(words)) return { userAfterResult: false };
  if (
    /prefill|must end with a user|last role user or tool|last message.{0,40} must (be a|have role) .?user/.test(words)
  )
    return { prefill: false };
  if (/with role .?assistant.? must not be empty/.test(words)) return { emptyTurns: false };
  if (/ids? must be unique|duplicate (tool.?call )?ids?\b/.test(words)) return { uniqueCallIds: true };
  if (/\b9 characters|length of 9\b|(tool_calls\S*\.id|call_id).?: string too long/.test(words))
    return { nineCharacterIds: true };
  const isRefused =
    UNSUPPORTED.test(words) || /invalid|unknown|unexpected|not one of|does not match|should be/.test(words);
  if (!isRefused || !/role|instruction|system messages?|variant .?(developer|system)/.test(`${param} ${words}`))
    return undefined;
  if (/developer instruction is not enabled/.test(words)) return { instructionRoles: [] };
  // A refusal may list the roles that it would take, after the one that it does not.
  const [role] = /developer|system/.exec(words) ?? [];
  if (role === "system" && /(should be|one of|expected|supported values).*system/s.test(words))
    return /developer/.test(words) ? undefined : { instructionRoles: ["system"] };
  // Only OpenAI has models that take `developer` in its place. A chat template that refuses one refuses both.
  if (role === "system" && turnForm === "message" && !/^unsupported value/.test(words)) return { instructionRoles: [] };
  return role ? { instructionRoles: instructionRoles.filter((each) => each !== role) } : undefined;
};

const tools: Reading = (words) => {
  if (/pattern must start with/.test(words)) return { anchoredPatterns: true };
  const longest = /tools\[\d+\]\S*name.?: string too long/.test(words) && numberAfter(/maximum length /, words);
  if (longest) return { maxToolName: longest };
  if (/support the \S*strict field/.test(words)) return { strictSchemas: "none" };
  const refusesForce =
    /required|any|forc|specified|this tool.?choice|toolchoice\.tool/.test(words) && UNSUPPORTED.test(words);
  if (/tool.?choice/.test(words) && (refusesForce || /must be .?auto|supported string values/.test(words)))
    return { forcedCalls: "never" };
  if (/function calling with a response mime type|json mode cannot be combined with tool/.test(words))
    return { jsonWithTools: false };
  if (/must contain the word .?json/.test(words)) return { jsonNeedsMention: true };
  if (/response_format.type.? must be .?json_schema.? or .?text/.test(words)) return { jsonOutput: ["schema"] };
  return /(response_format|json_schema).*(unavailable|not supported)|does not support response format .?json_schema/s.test(
    words,
  )
    ? { jsonOutput: ["object"] }
    : undefined;
};

const features: Reading = (words, { betasIn }) => {
  if (betasIn && /invalid beta flag/.test(words)) return { refusedMembers: [betasIn.join(".")] };
  if (/did not allow prompt caching/.test(words)) return { cacheMarks: "none" };
  if (/verified to generate reasoning summaries/.test(words)) return { refusedMembers: ["reasoning.summary"] };
  if (/^store must be set to false/.test(words)) return { members: { store: false } };
  return /^stream must be set to true|only supports? stream mode|must have stream=true/.test(words)
    ? { streamsOnly: true }
    : undefined;
};

const READINGS = [
  otherLimitName,
  features,
  outputLimit,
  budget,
  efforts,
  sampling,
  thinking,
  stopsAndSeed,
  roles,
  tools,
];

/** The first reading that understands a refusal decides. */
export function membersAskedBy(message: string, param: string, profile: Profile): Members | undefined {
  const words = message.toLowerCase();
  const isAboutContent = ABOUT_CONTENT.test(words);
  for (const read of isAboutContent ? [tools] : READINGS) {
    const members = read(words, profile, param.toLowerCase());
    if (members) return members;
  }
  const refusedMembers = isAboutContent ? [] : refusedMembersIn(message, param);
  return refusedMembers.length > 0 ? { refusedMembers } : undefined;
}
