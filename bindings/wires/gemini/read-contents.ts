import { type BodyReader, names } from "../../codec/request/body-reader.js";
import { mediaPart, nativePart, type ReadPart, textPart } from "../../codec/request/request-reader.js";
import type { ClientCall, ClientResult, TurnList } from "../../codec/request/turn-list.js";
import { standardBase64 } from "../../util/base64.js";
import { compact, isObject, type JsonObject, type JsonValue } from "../../util/json.js";
import { plain, plainJson, type Text } from "../../util/text.js";
import { camel, listed } from "./proto-json.js";

const TEXT = names("text thought thoughtSignature");
const MEDIA = names("inlineData fileData thought");
const RESPONSE = names("id name response parts");
/** Files that only Google's own servers can fetch. */
const STORED = /^(gs:|https:\/\/generativelanguage\.|files\/)/;

/** Google's Python SDK writes bytes in the URL-safe alphabet, which other providers refuse. */
function readData(value: JsonValue | undefined, reader: BodyReader): Text {
  const data = reader.requiredText(value, "data");
  const given = plain(data);
  const standard = standardBase64(given);
  return standard === given ? data : standard;
}

export function readPart(given: JsonObject, reader: BodyReader): ReadPart {
  const part = camel(given);
  if (part.text != null) return textPart(reader.requiredText(part.text, "text"), part, TEXT, reader);
  const kind = part.inlineData != null ? "inlineData" : "fileData";
  if (part[kind] == null) return nativePart(part, reader);
  const fields = reader.within(part[kind], kind, (inner) => {
    const { mimeType, displayName, data, fileUri } = camel(inner);
    const described = {
      mediaType: reader.string(mimeType, "mimeType"),
      name: reader.string(displayName, "displayName"),
    };
    if (kind === "inlineData") return { ...described, data: readData(data, reader) };
    const uri = reader.name(fileUri, "fileUri");
    return STORED.test(uri) ? { ...described, fileId: uri } : { ...described, url: uri };
  });
  return mediaPart({ ...fields, members: reader.rest(part, MEDIA) }, part, reader);
}

/** `{"output": "…"}` and `{"error": …}` only wrap what other wires send bare. */
function unwrapped(response: JsonObject): ClientResult {
  const { output, error } = response;
  const isAlone = Object.keys(response).length === 1;
  if (isAlone && typeof output === "string") return { content: output };
  return isAlone && error != null ? { content: plainJson(error), isError: true } : { content: plainJson(response) };
}

function readResponse(given: JsonObject, reader: BodyReader, turns: TurnList): void {
  const result = unwrapped(reader.object(given.response, "response") ?? {});
  const parts: ReadPart[] = [];
  reader.each(listed(given.parts), "parts", (part) => parts.push(readPart(part, reader)));
  if (parts.length > 0) result.parts = parts;
  reader.dropRest(given, RESPONSE);
  turns.result(reader.string(given.id, "id") || undefined, reader.name(given.name, "name"), result);
}

function readOutput(part: JsonObject, reader: BodyReader, turns: TurnList): void {
  const signature = reader.string(part.thoughtSignature, "thoughtSignature") || undefined;
  if (part.functionCall != null) {
    reader.within(part.functionCall, "functionCall", ({ id, name, args }) => {
      const callId = reader.string(id, "id");
      const call: ClientCall = {
        function: turns.fromValue(reader.name(name, "name"), reader.subtree(args, "args") ?? {}),
      };
      if (callId) call.provider = { callId };
      if (signature) call.signature = signature;
      turns.call(call);
    });
    return;
  }
  const [kind] = Object.keys(part).filter((name) => !TEXT.has(name) && part[name] != null);
  if (part.text == null && kind) {
    turns.item(kind, plainJson(part));
    return;
  }
  const text = reader.text(part.text, "text") ?? "";
  if (part.thought === true) turns.output({ type: "reasoning", content: [compact({ type: "text", text, signature })] });
  else turns.output(signature ? { type: "text", text, additionalParams: { signature } } : { type: "text", text });
}

export function readGeminiContent(content: JsonObject, reader: BodyReader, turns: TurnList): void {
  const role = reader.oneOf(content.role || undefined, "role", ["user", "model", "function", "tool", "system"]);
  const said: ReadPart[] = [];
  reader.each(listed(content.parts), "parts", (given) => {
    const part = camel(given);
    const { functionResponse } = part;
    if (functionResponse != null)
      reader.within(functionResponse, "functionResponse", (inner) => readResponse(inner, reader, turns));
    else if (role === "model" || isObject(part.functionCall)) readOutput(part, reader, turns);
    else said.push(readPart(part, reader));
  });
  if (said.length > 0) turns.say(role === "system" ? role : "user", said);
}
