import { object, pick, string } from "../../codec/fields.js";
import { type BodyReader, names } from "../../codec/request/body-reader.js";
import type { MediaFields } from "../../codec/request/media.js";
import { typeOfExtension } from "../../codec/request/media-types.js";
import type { MessageList } from "../../codec/request/message-list.js";
import type { InputPart } from "../../codec/request/neutral.js";
import { readContent, readMedia, readNative, readText } from "../../codec/request/reader.js";
import type { JsonObject, JsonValue } from "../../util/json.js";
import type { Text } from "../../util/text.js";
import { readAssistant } from "./read-assistant.js";

const ROLES = ["system", "developer", "user", "assistant", "tool", "function"] as const;
const SPOKEN = names("role content");
const RESULT = names("role content tool_call_id name");
const TEXT = names("type text cache_control prompt_cache_breakpoint");

/** `{"url": …}`, or on some hosts the URL alone. */
function urlIn(value: JsonValue | undefined, name: string, reader: BodyReader): Text {
  return reader.isText(value) ? value : reader.within(value, name, ({ url }) => reader.requiredText(url, "url"));
}

/** Some hosts take bare base64 where OpenAI wants a data URL, or a URL where it wants base64. */
function dataOrUrl(value: Text | undefined, reader: BodyReader): MediaFields {
  return value !== undefined && reader.ranges.head(value, 12).includes(":") ? { url: value } : { data: value };
}

function mediaFields(type: string, part: JsonObject, reader: BodyReader): MediaFields | undefined {
  const inner = part[type];
  switch (type) {
    case "image_url":
      return { url: urlIn(inner, type, reader), mediaType: "image/*" };
    case "video_url":
      return { url: urlIn(inner, type, reader), mediaType: "video/*" };
    case "document_url":
      return {
        url: urlIn(inner, type, reader),
        mediaType: "application/pdf",
        name: reader.string(part.document_name, "document_name"),
      };
    case "input_audio":
      if (reader.isText(inner)) return { ...dataOrUrl(inner, reader), mediaType: "audio/*" };
      return reader.within(inner, type, ({ data, format }) => ({
        ...dataOrUrl(reader.text(data, "data"), reader),
        mediaType: typeOfExtension(reader.string(format, "format") ?? "") ?? "audio/*",
      }));
    case "file":
      return reader.within(inner ?? part, type, (file) => ({
        ...dataOrUrl(reader.text(file.file_data, "file_data"), reader),
        fileId: reader.string(file.file_id, "file_id"),
        name: reader.string(file.filename, "filename"),
      }));
    default:
      return undefined;
  }
}

function readPart(part: JsonObject, reader: BodyReader): InputPart {
  const type = reader.name(part.type, "type");
  if (type === "text") return readText(part, TEXT, reader);
  const fields = mediaFields(type, part, reader);
  if (!fields) return readNative(part, reader);
  const detail = reader.ranges.plain(string(object(part.image_url).detail));
  return readMedia(fields, pick({ detail }, "detail"), part, reader);
}

/** A result of the older `function` role names its call, and has no id. */
function readResult(message: JsonObject, reader: BodyReader, messages: MessageList): void {
  const id = reader.string(message.tool_call_id, "tool_call_id") || undefined;
  const name = reader.string(message.name, "name") || undefined;
  const call = messages.answer(id) ?? (id && !name ? undefined : messages.answerByName(name));
  const result = messages.result(call, readContent(message.content, "content", reader, readPart), message);
  result.id = id;
  result.name = name;
  reader.dropRest(message, RESULT);
}

export function readMessage(message: JsonObject, reader: BodyReader, messages: MessageList): void {
  const role = reader.role(message.role, ROLES);
  messages.begin(message);
  if (role === "assistant") {
    readAssistant(message, reader, messages);
  } else if (role === "tool" || role === "function") {
    readResult(message, reader, messages);
  } else {
    messages.say(role, readContent(message.content, "content", reader, readPart));
    messages.end(role);
    reader.dropRest(message, SPOKEN);
  }
}
