import { isObjectText, LEFT_OUT, type OwnAnswers, StreamChecker } from "../../codec/answer/own-answers.js";
import { isGiven, list, object, string } from "../../codec/fields.js";
import { DONE } from "../../codec/stream-reader.js";
import { type Field, isObject, type JsonObject, without } from "../../util/json.js";
import { thoughtSignature } from "./calls.js";
import { REASONING_FIELDS } from "./paths.js";

const OWN_REASONS: Field[] = ["stop", "length", "tool_calls", "content_filter", "function_call"];

const isText = (field: Field): boolean => field === undefined || field === null || typeof field === "string";

/** Follows the first choice, as the decoder does. The others pass unchecked. */
class ChatChecker extends StreamChecker {
  override open: StreamChecker["open"] = "words";
  private hasRole = false;
  private hasOtherChoice = false;
  private isFinished = false;
  private isDone = false;
  private hasTokens = false;
  /** Whether usage came where the wire has none, as Groq and Moonshot send it. */
  private hasStrayUsage = false;

  check(frame: JsonObject): JsonObject | undefined {
    if (frame === DONE) {
      this.isDone = true;
      return this.isFinished ? frame : undefined;
    }
    const { choices, usage } = frame;
    this.hasStrayUsage ||= isObject(object(frame.x_groq).usage ?? object(list(choices)[0]).usage);
    const isOnlyUsage = isObject(usage) && !isGiven(choices);
    if (isObject(usage) && this.asked.usageChunk === false)
      return isOnlyUsage ? LEFT_OUT : this.check(without(frame, "usage"));
    if (!this.isUsage(usage)) return undefined;
    if (!Array.isArray(choices)) return isOnlyUsage ? { ...frame, choices: [] } : LEFT_OUT;
    const mended = choices.map((choice) => this.checkChoice(object(choice)));
    if (mended.includes(undefined)) return undefined;
    return mended.every((choice, at) => choice === choices[at]) ? frame : { ...frame, choices: mended as JsonObject[] };
  }

  rest(): string | undefined {
    const lacksUsage = this.asked.usageChunk && this.hasStrayUsage && !this.hasTokens;
    return !this.isFinished || lacksUsage ? undefined : this.isDone ? "" : "data: [DONE]\n\n";
  }

  checkWhole({ choices, usage }: JsonObject): boolean {
    const { message, finish_reason } = object(list(choices).find((choice) => !object(choice).index));
    if (!isObject(message) || message.role !== "assistant") return false;
    if (!OWN_REASONS.includes(finish_reason) || !this.isUsage(usage)) return false;
    const calls = list(message.tool_calls).map((call, index): JsonObject => ({ ...object(call), index }));
    const parses = (called: Field): boolean => isObjectText(object(called).arguments);
    const areWhole = calls.every((call) => call.type === "custom" || parses(call.function));
    const isWhole = areWhole && (!object(message.function_call).name || parses(message.function_call));
    return isWhole && this.isDelta({ ...message, tool_calls: calls });
  }

  /** Some hosts count in strings or under other names, or send zeros after the real counts. */
  private isUsage(usage: Field): boolean {
    if (!isGiven(usage)) return true;
    const { prompt_tokens: input, completion_tokens: output } = object(usage);
    if (typeof input !== "number" || typeof output !== "number" || (this.hasTokens && input === 0)) return false;
    this.hasTokens ||= input > 0;
    return true;
  }

  private checkChoice(choice: JsonObject): JsonObject | undefined {
    const { index, delta, finish_reason } = choice;
    if (typeof index === "number" && index > 0) {
      this.hasOtherChoice = true;
      return choice;
    }
    if (!this.isDelta(object(delta))) return undefined;
    if (finish_reason) {
      if (!OWN_REASONS.includes(finish_reason)) return undefined;
      this.open = "words";
      this.isFinished = true;
      // Holding this frame would hold up the other choices.
      this.isEnding = !this.hasOtherChoice;
    }
    const { role } = object(delta);
    const lacksRole = (role || !this.hasRole) && role !== "assistant";
    this.hasRole = true;
    if (lacksRole) return { ...choice, index: 0, delta: { ...object(delta), role: "assistant" } };
    return index === 0 ? choice : { ...choice, index: 0 };
  }

  private isDelta(delta: JsonObject): boolean {
    const { content, refusal, tool_calls, function_call } = delta;
    const length = string(content).length + string(refusal).length;
    const hasWords = length > 0 || REASONING_FIELDS.some((field) => delta[field]);
    const fragments = list(tool_calls).map(object);
    const legacy = object(function_call);
    const hasLegacy = Boolean(legacy.name || legacy.arguments);
    this.textLength += length;
    if (hasWords) this.open = "words";
    if (delta.audio) this.hasContent = true;
    if (!isText(content) || !isText(refusal)) return false;
    if (this.isFinished && (hasWords || hasLegacy || fragments.length > 0)) return false;
    if (!this.asked.functionCalls) return !hasLegacy && fragments.every((fragment) => this.isFragment(fragment));
    if (hasLegacy) this.open = "call";
    const isKnown = !legacy.name || (this.calls++ === 0 && !this.asked.aliases.has(string(legacy.name)));
    return isKnown && fragments.length === 0 && isText(legacy.arguments);
  }

  /** Clients join all that a call's fragments repeat, and take its index for its position. */
  private isFragment(fragment: JsonObject): boolean {
    const { index, id, type } = fragment;
    const { name, arguments: text } = object(type === "custom" ? fragment.custom : fragment.function);
    this.open = "call";
    if (!isText(text)) return false;
    if (index === this.calls - 1) return index >= 0 && !id && !name;
    return index === this.calls++ && (type === "function" || type === "custom") && this.isNewCall(id, name);
  }
}

function signaturesOf(message: JsonObject): Field[] {
  const details = list(message.reasoning_details).map(object);
  return [
    message.reasoning_opaque,
    ...details.flatMap(({ data, signature }) => [data, signature]),
    ...[message, ...list(message.tool_calls).map(object)].map(thoughtSignature),
  ];
}

export const chatAnswers: OwnAnswers = {
  Checker: ChatChecker,
  namesEvents: false,
  takesComments: true,
  closesCalls: false,
  signatures: ({ choices }) =>
    list(choices).flatMap((choice) => [object(choice).delta, object(choice).message].map(object).flatMap(signaturesOf)),
};
