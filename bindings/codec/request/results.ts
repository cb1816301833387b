import { messageOf } from "../../model/stream-error.js";
import type { CacheMark, ToolResult } from "../../model/turn.js";
import type { JsonValue } from "../../util/json.js";
import { carry, isBlank, join, type Lazy, type Text } from "../../util/text.js";
import type { TurnContext } from "./context.js";
import { fitParts, type InputPart } from "./input-parts.js";
import { formOf } from "./media.js";
import { type Loss, resultJson } from "./result-json.js";
import { sortKeys } from "./sort-keys.js";

export interface Result {
  value: JsonValue;
  /** The value if it is a string, else its JSON, and then the text of its parts. */
  text: Text;
  isError: boolean;
  cache?: CacheMark;
  /** All of it in order, if it holds more than text. */
  parts?: InputPart[];
  /** Media that the target takes only from the user. */
  moved?: InputPart[];
}

const NO_RESULT = "The call was interrupted, and has no result.";
export const MISSING_RESULT: Result = { value: NO_RESULT, text: NO_RESULT, isError: true };
const MEDIA_FOLLOWS = "The output is in the next message.";

function contentOf({ toolCallId, content, isError: flag, cache }: Lazy<ToolResult>, context: TurnContext): Result {
  const isError = Boolean(flag);
  const given = content instanceof Error ? content.message : content;
  if (typeof given === "string") return { value: given, text: given, isError, cache };
  const losses = new Set<Loss>();
  let value: JsonValue;
  try {
    value = sortKeys(JSON.parse(resultJson(given, losses)));
  } catch (thrown) {
    throw context.error(`the result for ${JSON.stringify(toolCallId)} is not JSON: ${messageOf(thrown)}`);
  }
  if (losses.has("bytes"))
    context.report("dropped", "result", `The bytes in the result for ${toolCallId} are not sent`);
  if (losses.has("media")) {
    context.report("rewritten", "result", `The media in the result for ${toolCallId} goes as JSON text, not as media`);
  }
  return { value, text: typeof value === "string" ? value : JSON.stringify(value), isError, cache };
}

function toResult(given: Lazy<ToolResult>, context: TurnContext): Result {
  const result = contentOf(given, context);
  if (!given.parts?.length) return result;
  const { isError } = result;
  let { cache } = result;
  const parts: InputPart[] = isBlank(result.text) ? [] : [{ type: "text", text: result.text }];
  const moved: InputPart[] = [];
  for (const part of fitParts(given.parts, false, context)) {
    // A mark belongs on the result, not inside it. Claude takes nothing but text in an error.
    cache ??= part.cache;
    const stays = part.type !== "media" || (!isError && context.host.resultMedia.includes(formOf(part)));
    (stays ? parts : moved).push({ ...part, cache: undefined });
  }
  if (moved.length > 0) {
    context.report("rewritten", "media", `The media in the result for ${given.toolCallId} moves to a user message`);
    if (parts.length === 0) parts.push({ type: "text", text: MEDIA_FOLLOWS });
  }
  const text = join(
    parts.flatMap((part) => (part.type === "text" ? part.text : [])),
    "\n",
  );
  const isText = parts.every((part) => part.type === "text");
  return {
    value: carry(text),
    text,
    isError,
    cache,
    parts: isText ? undefined : parts,
    moved: moved.length > 0 ? moved : undefined,
  };
}

/** A turn's results by the id of their call. Most turns have one, for which a `Map` would cost more than all the rest. */
export class Results {
  private readonly firstId: string | undefined;
  private readonly first: Result | undefined;
  private readonly others: Map<string, Result> | undefined;

  constructor(given: readonly Lazy<ToolResult>[], context: TurnContext) {
    const first = given[0];
    this.firstId = first?.toolCallId;
    this.first = first && toResult(first, context);
    this.others =
      given.length > 1 ? new Map(given.slice(1).map((each) => [each.toolCallId, toResult(each, context)])) : undefined;
  }

  get(callId: string): Result | undefined {
    return callId === this.firstId ? this.first : this.others?.get(callId);
  }

  all(): Result[] {
    return this.first ? [this.first, ...(this.others?.values() ?? [])] : [];
  }
}
