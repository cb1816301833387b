import { isObject, type JsonValue } from "../util/json.js";

/** The `type` of an event that reports on an item still to come, such as `response.web_search_call.searching`. */
const PROGRESS_TYPE = /^(response\.|content_block_)/;
/** Members that Gemini puts beside the one that names a part. */
const ANNOTATIONS = ["thought", "thoughtSignature", "partMetadata", "videoMetadata", "mediaResolution"];

/**
 * What to call the payload of an `unknown` item: its `type`, or else its first member, as in `{"executableCode":…}`.
 * A progress event has no name. Those come by the hundred, even in the middle of a word, and are no part of the message.
 */
export function nameOfUnknown(value: JsonValue): string | undefined {
  if (!isObject(value)) return "unknown";
  const { type } = value;
  if (typeof type === "string" && type !== "") return PROGRESS_TYPE.test(type) ? undefined : type;
  // An Interactions event, or a fragment of Chat's audio.
  if ("event_type" in value || "audio" in value) return undefined;
  return Object.keys(value).find((key) => !ANNOTATIONS.includes(key)) ?? "unknown";
}
