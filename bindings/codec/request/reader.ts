// What a wire's reader of requests implements, and the parts that all of them read alike.
import { type JsonObject, type JsonValue, without } from "../../util/json.js";
import type { Text } from "../../util/text.js";
import type { BodyReader } from "./body-reader.js";
import { type MediaFields, mediaPart } from "./media.js";
import { type InputPart, type NativePart, type NeutralRequest, NO_PARTS, type TextPart, textPart } from "./neutral.js";
import { sourced } from "./source.js";

export type RequestReader = (body: JsonObject, reader: BodyReader) => NeutralRequest;

/** `members` are those of the body that the neutral request does not name. */
export function nativeOf(reader: BodyReader, members: JsonObject): NonNullable<NeutralRequest["native"]> {
  const { wire, pinned } = reader;
  return pinned ? { wire, members, pinned } : { wire, members };
}

/** Content that is a string, or a list of blocks that `readPart` knows. */
export function readContent(
  value: JsonValue | undefined,
  name: string,
  reader: BodyReader,
  readPart: (block: JsonObject, reader: BodyReader) => InputPart,
): Text | InputPart[] {
  if (reader.isText(value)) return value;
  const parts: InputPart[] = [];
  reader.each(value, name, (block) => parts.push(sourced(readPart(block, reader), block)), "a string or an array");
  return parts;
}

export function asParts(content: Text | InputPart[]): InputPart[] {
  return Array.isArray(content) ? content : [textPart(content)];
}

export function readText(block: JsonObject, known: ReadonlySet<string>, reader: BodyReader): TextPart {
  const part = textPart(reader.requiredText(block.text, "text"), reader.cacheMark(block));
  part.native = reader.native(block, known);
  return part;
}

/** The block without its cache mark, and with no range in it. */
export function unmarked(block: JsonObject, reader: BodyReader): JsonObject {
  return reader.ranges.plainJson(block.cache_control === undefined ? block : without(block, "cache_control"));
}

export function readNative(
  block: JsonObject,
  reader: BodyReader,
  fallback: readonly InputPart[] = NO_PARTS,
): NativePart {
  return { type: "native", native: reader.origin(unmarked(block, reader)), fallback, cache: reader.cacheMark(block) };
}

export function readMedia(
  fields: MediaFields,
  members: JsonObject | undefined,
  block: JsonObject,
  reader: BodyReader,
): InputPart {
  if ((fields.data ?? fields.url ?? fields.fileId) === undefined)
    reader.fail(block, undefined, "media with data, a URL or a file id");
  const part = mediaPart(fields, reader.origin(members), reader.ranges);
  part.cache = reader.cacheMark(block);
  return part;
}

/** Sets a group of native members, such as the rest of `generationConfig`, unless it is empty. */
export function addGroup(members: JsonObject, name: string, group: JsonObject | undefined): void {
  if (group && Object.keys(group).length > 0) members[name] = group;
}
