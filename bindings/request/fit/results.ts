import { object, string } from "../../codec/fields.js";
import { quoted } from "../../codec/request/change-list.js";
import {
  type CallPart,
  collapsed,
  type InputPart,
  type ItemPart,
  type Part,
  type ResultPart,
  textPart,
} from "../../codec/request/neutral.js";
import { callOf } from "../../codec/request/writer.js";
import { messageOf } from "../../model/stream-error.js";
import { isObject, type JsonValue } from "../../util/json.js";
import { sortKeys } from "../../util/sort-keys.js";
import { carry, isBlank, join, type Ranges, type Text } from "../../util/text.js";
import type { Context } from "./context.js";
import { fitInput } from "./input.js";
import { formOf } from "./media.js";
import { type Loss, resultJson } from "./result-json.js";

type Call = CallPart | ItemPart;

const NO_RESULT = "The call was interrupted, and has no result.";
const MEDIA_FOLLOWS = "The output is in the next message.";

function idOf(call: Call): string | undefined {
  return call.type === "call" ? call.id : string(object(call.value).call_id);
}

function labelOf({ id, call }: ResultPart): string {
  const own = call?.type === "call" ? call : undefined;
  return quoted(own?.localId ?? id ?? own?.name ?? "a call");
}

function withText(result: ResultPart, text: Text): ResultPart {
  return { ...result, content: text, text };
}

export function missingResult(call: Call, context: Context): ResultPart {
  const id = idOf(call);
  const result: ResultPart = {
    type: "result",
    call,
    id,
    name: undefined,
    content: NO_RESULT,
    text: NO_RESULT,
    parts: undefined,
    isError: true,
  };
  context.report("filled", "result", `The call ${labelOf(result)} had no result, and was given an error`);
  return result;
}

/** A value that is not text becomes JSON with its keys sorted. */
function withJson(result: ResultPart, context: Context): ResultPart {
  const given = result.content instanceof Error ? result.content.message : result.content;
  if (typeof given === "string") return given === result.text ? result : withText(result, given);
  if (context.keepsSources) return result;
  const losses = new Set<Loss>();
  let content: JsonValue;
  try {
    content = sortKeys(JSON.parse(resultJson(given, losses)));
  } catch (thrown) {
    throw context.error(`the result for ${JSON.stringify(labelOf(result))} is not JSON: ${messageOf(thrown)}`);
  }
  if (losses.has("bytes"))
    context.report("dropped", "result", `The bytes in the result for ${labelOf(result)} are not sent`);
  if (losses.has("media"))
    context.report(
      "rewritten",
      "result",
      `The media in the result for ${labelOf(result)} goes as JSON text, not as media`,
    );
  return {
    ...result,
    content,
    text: typeof content === "string" ? content : context.fitting.ranges.stringify(content),
  };
}

function textOf({ content, text }: ResultPart, ranges: Ranges): Text {
  return typeof content === "string" || text !== "" ? text : ranges.stringify(content);
}

/** Adds to `moved` the media that the target takes only from the user. Claude takes nothing but text in an error. */
function withFittedParts(result: ResultPart, given: readonly InputPart[], moved: Part[], context: Context): ResultPart {
  const fitted = fitInput(given, false, context) as readonly InputPart[];
  const stays = (part: InputPart): boolean =>
    part.type !== "media" || (!result.isError && context.profile.resultMedia.includes(formOf(part)));
  if (context.keepsSources && fitted === given && given.every(stays)) return result;
  // A mark belongs on the result, not inside it.
  const cache = result.cache ?? fitted.find((part) => part.cache)?.cache;
  const unmarked = fitted.map((part) => (part.cache ? { ...part, cache: undefined } : part));
  const opening = textOf(result, context.fitting.ranges);
  const parts = [...(isBlank(opening) ? [] : [textPart(opening)]), ...unmarked.filter(stays)];
  if (!unmarked.every(stays)) {
    context.report("rewritten", "media", `The media in the result for ${labelOf(result)} moves to a user message`);
    moved.push(textPart(`The output of ${callOf(result)?.name ?? "the tool"}:`));
    for (const part of unmarked) if (!stays(part)) moved.push(part);
    if (parts.length === 0) parts.push(textPart(MEDIA_FOLLOWS));
  }
  const texts = parts.flatMap((part) => (part.type === "text" ? [part.text] : []));
  return { ...withText(result, join(texts, "\n")), cache, parts: texts.length === parts.length ? undefined : parts };
}

function withErrorFlag(result: ResultPart, hasFlag: boolean, context: Context): ResultPart {
  if (!result.isError || hasFlag || (result.call?.type === "item" && isObject(result.content))) return result;
  context.report("rewritten", "result", 'The target has no error flag, so a result starts "Error: "');
  return { ...withText(result, `Error: ${carry(result.text)}`), isError: false };
}

function withSomeText(result: ResultPart, context: Context): ResultPart {
  const { blankResult, blankError } = context.profile;
  const standIn = blankResult ?? (result.isError ? blankError : null);
  if (standIn === null || result.parts?.length || !isBlank(result.text)) return result;
  context.report(
    "filled",
    "result",
    `The target takes no blank ${blankResult ? "result" : "error"}, so it reads ${standIn}`,
  );
  return { ...withText(result, standIn), parts: undefined };
}

/** `call` is the result's own call, as it was fitted. */
export function fitResult(given: ResultPart, call: Call, moved: Part[], context: Context): ResultPart {
  const { profile, keepsSources } = context;
  const id = idOf(call);
  // A client on a wire that pairs by name may leave the id out.
  const isPaired = id === given.id || (keepsSources && call === given.call && profile.callId === "issued");
  if (!isPaired && keepsSources && call === given.call)
    context.report("filled", "id", `A result has the id of its call, ${quoted(id ?? "")}`);
  let result = isPaired && call === given.call ? given : { ...given, call, id };
  result = withJson(keepsSources ? result : collapsed(result), context);
  if (result.parts) result = withFittedParts(result, result.parts, moved, context);
  return withSomeText(withErrorFlag(result, profile.errorStatus, context), context);
}

/** A result in the user's voice, for one that has no call to answer. */
export function resultAsText(given: ResultPart, ranges: Ranges): InputPart[] {
  const result = collapsed(given);
  const name = callOf(result)?.name ?? result.name ?? "a tool";
  const text = `[${result.isError ? "Error from" : "Result of"} ${name}]\n${carry(textOf(result, ranges))}`;
  // Fitted parts have the result's text again.
  const parts = result.call ? result.parts?.filter(({ type }) => type !== "text") : result.parts;
  return [textPart(text, result.cache), ...(parts ?? [])];
}
