import type { Completion } from "../model/completion.js";
import type { AssistantContent } from "../model/content.js";

type Text = Extract<AssistantContent, { type: "text" }>;

/**
 * Metadata that stays true of a prefix. Responses needs `itemId` to pair the text with the reasoning before it.
 * The rest, such as signatures and citations, is valid only for the exact text.
 */
const PREFIX_PARAMS = ["refusal", "phase", "itemId"];
const LAST_SINGLE_UNIT = 0xffff;

function prefixOf({ text, additionalParams = {} }: Text, chars: number): Text | undefined {
  const splitsPair = (text.codePointAt(chars - 1) ?? 0) > LAST_SINGLE_UNIT;
  const prefix: Text = { type: "text", text: text.slice(0, splitsPair ? chars - 1 : chars) };
  const params = Object.entries(additionalParams).filter(([name]) => PREFIX_PARAMS.includes(name));
  if (params.length > 0) prefix.additionalParams = Object.fromEntries(params);
  return prefix.text === "" ? undefined : prefix;
}

function isOutput(part: AssistantContent | undefined): boolean {
  return part?.type === "tool-call" || (part?.type === "text" && part.text !== "");
}

/**
 * The completion with only the first `chars` UTF-16 units of its text, or `undefined` if it then says nothing.
 * Calls are never removed, and reasoning is never edited.
 */
export function cutText(completion: Completion, chars: number): Completion | undefined {
  // Negative from the cut on, so that an empty part that only carries the text's signature goes too.
  let left = chars;
  const parts = completion.choice.map((part) => {
    if (part.type !== "text") return part;
    const room = left;
    left -= part.text.length;
    if (left >= 0) return part;
    return room > 0 ? prefixOf(part, room) : undefined;
  });
  if (left >= 0 && completion.status === "complete") return completion;

  const lastOutput = parts.findLastIndex(isOutput);
  if (lastOutput < 0) return undefined;
  // Providers reject reasoning that leads to nothing, but some send the signature of a call after it.
  const hasCalls = parts.some((part) => part?.type === "tool-call");
  const choice: AssistantContent[] = [];
  const newPositions = parts.map((part, index) => {
    const dangles = part?.type === "reasoning" && index > lastOutput && !hasCalls;
    return part && !dangles ? choice.push(part) - 1 : choice.length;
  });
  const unknown = completion.unknown.map((item) => ({
    ...item,
    position: newPositions[item.position] ?? choice.length,
  }));
  return { ...completion, choice, unknown };
}

/**
 * Anthropic binds signed reasoning to the conversation before it, which must then stay as it was sent. Its models also
 * answer through Bedrock and through hosts on OpenAI's wires, but a signature on Gemini's wires is Google's.
 */
export function bindsEarlierTurns({ wire, choice }: Completion): boolean {
  if (wire === "gemini" || wire === "gemini-interactions") return false;
  const blocks = choice.flatMap((part) => (part.type === "reasoning" ? part.content : []));
  return blocks.some((block) => block.type === "redacted" || (block.type === "text" && block.signature !== undefined));
}
