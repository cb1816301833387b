import type { ModelRequest, Tool } from "../../model/request.js";
import type { Part } from "../../model/turn.js";
import { compact, type JsonObject, type JsonValue } from "../../util/json.js";
import { type Lazy, plainJson, type Text } from "../../util/text.js";
import type { BodyReader } from "./body-reader.js";
import { mediaAt } from "./media.js";
import type { Content, TurnList } from "./turn-list.js";

/** What a wire's reader found in a body. `members` are those that the model does not name. */
export interface ReadBody {
  turns: TurnList;
  settings: Omit<Lazy<ModelRequest>, "turns" | "native" | "changes">;
  members: JsonObject;
}

export type RequestReader = (body: JsonObject, reader: BodyReader) => ReadBody;

export type ReadTool = Lazy<Tool>;
export type ReadPart = Lazy<Part>;

/** Content that is a string, or a list of blocks that `readPart` knows. */
export function readContent(
  value: JsonValue | undefined,
  name: string,
  reader: BodyReader,
  readPart: (block: JsonObject, reader: BodyReader) => ReadPart,
): Content {
  if (typeof value === "string") return value;
  const parts: ReadPart[] = [];
  reader.each(value, name, (block) => parts.push(readPart(block, reader)), "a string or an array");
  return parts;
}

export function textPart(text: Text, block: JsonObject, known: ReadonlySet<string>, reader: BodyReader): ReadPart {
  const part: ReadPart = { type: "text", text };
  const cache = reader.cacheMark(block);
  const native = reader.native(block, known);
  if (cache) part.cache = cache;
  if (native) part.native = native;
  return part;
}

/** A block that only the body's own wire knows. Other wires get `text`, if there is any. */
export function nativePart(block: JsonObject, reader: BodyReader, text?: string): ReadPart {
  const { cache_control: _, ...members } = plainJson(block);
  return compact({
    type: "native",
    native: reader.origin(members),
    text: text || undefined,
    cache: reader.cacheMark(block),
  });
}

export interface MediaFields {
  mediaType?: string;
  name?: string;
  /** One of these three is given. `url` may be a data URL. */
  data?: Text;
  url?: Text;
  fileId?: string;
  members?: JsonObject;
}

export function mediaPart(
  { mediaType, name, data, url, fileId, members }: MediaFields,
  block: JsonObject,
  reader: BodyReader,
): ReadPart {
  if (data === undefined && url === undefined && fileId === undefined)
    reader.fail(block, undefined, "media with data, a URL or a file id");
  const media =
    url !== undefined
      ? mediaAt(url, mediaType)
      : data !== undefined
        ? { data, mediaType }
        : { fileId: fileId ?? "", mediaType };
  return compact({ type: "media", ...media, name, cache: reader.cacheMark(block), native: reader.origin(members) });
}

/** Sets a group of native members, such as the rest of `generationConfig`, unless it is empty. */
export function addGroup(members: JsonObject, name: string, group: JsonObject | undefined): void {
  if (group && Object.keys(group).length > 0) members[name] = group;
}
