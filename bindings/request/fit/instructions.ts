// The instructions that open a request: where they stand, and what is added to them or taken out.
import {
  isInstruction,
  type Message,
  type NeutralRequest,
  NO_PARTS,
  type Part,
  type TextPart,
  textPart,
} from "../../codec/request/neutral.js";
import { asRead } from "../../codec/request/source.js";
import { mapped } from "../../util/lists.js";
import type { Ranges } from "../../util/text.js";
import type { Context } from "./context.js";
import { fitInput } from "./input.js";
import { JSON_INSTRUCTION, type Output } from "./output-format.js";
import { spoken } from "./sequence.js";

export type Opening = Pick<NeutralRequest, "instructions" | "messages">;

/** Claude Code's first system block changes with every request. */
const BILLING_LINE = "x-anthropic-billing-header:";

export function isBillingLine(part: Part, ranges: Ranges): part is TextPart {
  return part.type === "text" && ranges.startsWith(part.text, BILLING_LINE);
}

function withoutBillingLine(parts: readonly Part[], context: Context): readonly Part[] {
  const { ranges } = context.fitting;
  if (context.profile.billingLine) return parts;
  return mapped(parts, (part) => {
    if (!isBillingLine(part, ranges)) return part;
    context.report("dropped", "text", "The billing line changes with each request, and would defeat the cache");
    const text = ranges.plain(part.text).replace(/.*\s*/, "");
    return text ? { ...part, text } : undefined;
  });
}

/** The text of all the system turns that open the conversation, with whatever else they hold left as messages. */
function gathered({ instructions: given, messages }: Opening, context: Context): Opening {
  const instructions: Part[] = [];
  const others: Message[] = [];
  const gather = (parts: readonly Part[], turn: number | undefined): void => {
    const own = context.at(turn);
    const rest: Part[] = [];
    for (const part of withoutBillingLine(fitInput(parts, true, own), own))
      (part.type === "text" ? instructions : rest).push(part);
    if (rest.length > 0) others.push({ role: "system", parts: rest, turn });
  };
  if (given.length > 0) gather(given, 0);
  let count = 0;
  for (const message of messages) {
    if (!isInstruction(message) || message.isCleared) break;
    gather(message.parts, message.turn);
    count++;
  }
  const rest = count > 0 ? messages.slice(count) : messages;
  return { instructions, messages: others.length > 0 ? others.concat(rest) : rest };
}

function mentionsJson(parts: readonly Part[], ranges: Ranges): boolean {
  return parts.some(
    (part) => (part.type === "text" || part.type === "result") && /json/i.test(ranges.plain(part.text)),
  );
}

/**
 * OpenAI's JSON mode needs the word "json" in a message, which its `instructions` member is not. Across wires only the
 * turns before the first answer count, so that a later turn cannot change the start of the request.
 */
function lacksJsonMention({ instructions, messages }: Opening, context: Context): boolean {
  const { ranges } = context.fitting;
  if (context.profile.instructions === "message" && mentionsJson(instructions, ranges)) return false;
  for (const { role, parts } of messages) {
    if (role === "assistant" && !context.keepsSources) break;
    if (mentionsJson(parts, ranges)) return false;
  }
  context.report("filled", "text", 'JSON output needs the word "json" in a message, so an instruction says it');
  return true;
}

/** On a wire whose instructions are a message, they are the first of `messages`, joined with any that its client put there. */
export function fitOpening(request: NeutralRequest, { format, instruction }: Output, context: Context): Opening {
  const { profile, keepsSources } = context;
  let { instructions, messages } = keepsSources ? request : gathered(request, context);
  if (keepsSources) instructions = withoutBillingLine(instructions, context.at(0));
  if (instruction) instructions = [...instructions, textPart(instruction)];
  if (
    format &&
    !format.schema &&
    profile.jsonNeedsMention &&
    !request.holdsState &&
    lacksJsonMention({ instructions, messages }, context)
  ) {
    if (profile.instructions === "message") instructions = [...instructions, textPart(JSON_INSTRUCTION)];
    else messages = [spoken("system", JSON_INSTRUCTION), ...messages];
  }
  // A cache that holds a conversation's start holds its instructions too, and none may be sent beside it.
  const isClosed =
    request.holdsState && profile.systemMessages === "never" && instructions !== asRead(request).instructions;
  const hasMember = profile.instructions === "member" && profile.instructionRoles.length > 0 && !isClosed;
  if (hasMember || instructions.length === 0) return { instructions, messages };
  const [first] = messages;
  if (keepsSources && first && isInstruction(first)) {
    return {
      instructions: NO_PARTS,
      messages: messages.with(0, { ...first, parts: [...first.parts, ...instructions] }),
    };
  }
  return { instructions: NO_PARTS, messages: [{ role: "system", parts: instructions, turn: undefined }, ...messages] };
}
