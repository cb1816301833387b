// The JSON form of a protocol buffer may give an enum by its number, as Google's generated clients ask it to.
import { string, tokens } from "../../codec/fields.js";
import type { Field, JsonObject } from "../../util/json.js";

/** An enum's names from the number 1 on: those that Gemini's API and Vertex share, then each one's own. */
type Numbering = [shared: string, gemini: string, vertex: string];

export const FINISH_REASONS: Numbering = [
  "STOP MAX_TOKENS SAFETY RECITATION OTHER",
  "LANGUAGE BLOCKLIST PROHIBITED_CONTENT SPII MALFORMED_FUNCTION_CALL IMAGE_SAFETY UNEXPECTED_TOOL_CALL TOO_MANY_TOOL_CALLS IMAGE_PROHIBITED_CONTENT IMAGE_OTHER NO_IMAGE IMAGE_RECITATION",
  "BLOCKLIST PROHIBITED_CONTENT SPII MALFORMED_FUNCTION_CALL MODEL_ARMOR IMAGE_SAFETY IMAGE_PROHIBITED_CONTENT IMAGE_RECITATION IMAGE_OTHER UNEXPECTED_TOOL_CALL NO_IMAGE",
];
export const BLOCK_REASONS: Numbering = [
  "SAFETY OTHER BLOCKLIST PROHIBITED_CONTENT",
  "IMAGE_SAFETY",
  "MODEL_ARMOR JAILBREAK",
];

/** The value's name, or its digits if it has none here. The number 0 means that it is not set, and gives `""`. */
export function enumName(value: Field, [shared, gemini, vertex]: Numbering, chunk: JsonObject): string {
  const number = tokens(value);
  if (number === 0) return value === "0" ? "" : string(value);
  // Only Vertex dates its chunks.
  return `${shared} ${"createTime" in chunk ? vertex : gemini}`.split(" ")[number - 1] ?? `${number}`;
}
