import { type BodyReader, names } from "../../codec/request/body-reader.js";
import type { MessageList } from "../../codec/request/message-list.js";
import { type InputPart, textPart } from "../../codec/request/neutral.js";
import { readMedia, readNative, readText } from "../../codec/request/reader.js";
import { sourced } from "../../codec/request/source.js";
import { standardBase64 } from "../../util/base64.js";
import { compact, isObject, type JsonObject, type JsonValue } from "../../util/json.js";
import type { Text } from "../../util/text.js";
import { camel, listed } from "./proto-json.js";

const ROLES = ["user", "model", "function", "tool", "system"] as const;
const TEXT = names("text thought thoughtSignature");
const MEDIA = names("inlineData fileData thought");
const RESPONSE = names("id name response parts");
/** Files that only Google's own servers can fetch. */
const STORED = /^(gs:|https:\/\/generativelanguage\.|files\/)/;

/** Google's Python SDK writes bytes in the URL-safe alphabet, which other providers refuse. */
function readData(value: JsonValue | undefined, reader: BodyReader): Text {
  const data = reader.requiredText(value, "data");
  const given = reader.ranges.plain(data);
  const standard = standardBase64(given);
  return standard === given ? data : standard;
}

function readPart(part: JsonObject, reader: BodyReader): InputPart {
  if (part.text != null) return readText(part, TEXT, reader);
  const kind = part.inlineData != null ? "inlineData" : "fileData";
  if (part[kind] == null) return readNative(part, reader);
  const fields = reader.within(part[kind], kind, (inner) => {
    const { mimeType, displayName, data, fileUri } = camel(inner);
    const mediaType = reader.string(mimeType, "mimeType");
    const name = reader.string(displayName, "displayName");
    if (kind === "inlineData") return { mediaType, name, data: readData(data, reader) };
    const uri = reader.name(fileUri, "fileUri");
    return STORED.test(uri) ? { mediaType, name, fileId: uri } : { mediaType, name, url: uri };
  });
  return readMedia(fields, reader.rest(part, MEDIA), part, reader);
}

export function readParts({ parts: given }: JsonObject, reader: BodyReader): InputPart[] {
  const parts: InputPart[] = [];
  reader.each(listed(given), "parts", (part) => parts.push(sourced(readPart(camel(part), reader), part)));
  return parts;
}

/** `{"output": "…"}` and `{"error": …}` only wrap what other wires send bare. */
function readResponse(given: JsonObject, source: JsonObject, reader: BodyReader, messages: MessageList): void {
  const response = reader.object(given.response, "response") ?? {};
  const id = reader.string(given.id, "id") || undefined;
  const name = reader.string(given.name, "name") || undefined;
  const { output, error } = response;
  const isAlone = Object.keys(response).length === 1;
  const isError = isAlone && error != null;
  const content = isAlone && reader.isText(output) ? output : reader.ranges.plainJson(isError ? error : response);
  const result = messages.result(
    messages.answer(id) ?? messages.answerByName(name),
    reader.isText(content) ? content : "",
    source,
  );
  const parts = readParts(given, reader);
  result.id = id;
  result.name = name;
  result.content = content;
  result.parts = parts.length > 0 ? parts : undefined;
  result.isError = isError;
  reader.dropRest(given, RESPONSE);
}

function readOutput(part: JsonObject, source: JsonObject, reader: BodyReader, messages: MessageList): void {
  const signature = reader.string(part.thoughtSignature, "thoughtSignature") || undefined;
  if (part.functionCall != null) {
    reader.within(part.functionCall, "functionCall", ({ id, name, args }) => {
      const call = messages.call(reader.string(id, "id"), reader.calledName(name), source);
      messages.setValue(call, reader.subtree(args, "args") ?? {});
      call.signature = signature;
    });
    return;
  }
  const kind = part.text == null && Object.keys(part).find((name) => !TEXT.has(name) && part[name] != null);
  const text = reader.text(part.text, "text") ?? "";
  if (kind) messages.item(kind, reader.ranges.plainJson(part), source);
  else if (part.thought === true)
    messages.add("assistant", { type: "reasoning", content: [compact({ type: "text", text, signature })] }, source);
  else messages.add("assistant", Object.assign(textPart(text), signature && { params: { signature } }), source);
}

/** Results come before the words beside them, wherever they stand. */
export function readGeminiContent(content: JsonObject, reader: BodyReader, messages: MessageList): void {
  const given = reader.role(content.role || "user", ROLES);
  const role = given === "model" ? "assistant" : given === "system" ? given : "user";
  const said: InputPart[] = [];
  messages.begin(content);
  reader.each(listed(content.parts), "parts", (source) => {
    const part = camel(source);
    if (part.functionResponse != null) {
      reader.within(part.functionResponse, "functionResponse", (inner) =>
        readResponse(inner, source, reader, messages),
      );
    } else if (role === "assistant" || isObject(part.functionCall)) {
      readOutput(part, source, reader, messages);
    } else {
      said.push(sourced(readPart(part, reader), source));
    }
  });
  messages.say(role, said);
  messages.end(role);
}
