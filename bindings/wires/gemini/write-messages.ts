import { string } from "../../codec/fields.js";
import { exactType, isImage } from "../../codec/request/media.js";
import type { MediaPart, Part, ReasoningPart, ResultPart } from "../../codec/request/neutral.js";
import {
  callOf,
  type MessageWriter,
  oneOrAll,
  type Spelling,
  spellAll,
  verbatim,
  withMembers,
} from "../../codec/request/writer.js";
import { compact, isObject, type JsonObject, type JsonValue } from "../../util/json.js";
import { ifAny } from "../../util/lists.js";
import { carry } from "../../util/text.js";
import type { GeminiContent, GeminiPart } from "./schema.js";

function mediaOf(part: MediaPart): GeminiPart {
  const mimeType = exactType(part);
  const value = carry(part.value);
  if (part.form === "data") return { inlineData: { mimeType: mimeType ?? "application/octet-stream", data: value } };
  return { fileData: compact({ mimeType: mimeType ?? (isImage(part) ? "image/jpeg" : undefined), fileUri: value }) };
}

function thoughtParts({ content }: ReasoningPart): GeminiPart[] {
  return content.flatMap((piece) =>
    piece.type === "text" ? compact({ text: carry(piece.text), thought: true, thoughtSignature: piece.signature }) : [],
  );
}

function responseOf({ content, text, isError }: ResultPart): JsonObject {
  // Gemini reads `{"$ref": "x"}`, at any depth, as the name of a media part.
  const safe = typeof content === "object" && carry(text).includes('"$ref":') ? carry(text) : (content as JsonValue);
  if (isError) return { error: safe };
  return isObject(safe) ? safe : { output: safe };
}

export function partOf(part: Part, spelling: Spelling): GeminiPart | GeminiPart[] {
  switch (part.type) {
    case "text": {
      const thoughtSignature = string(part.params?.signature);
      const text = carry(part.text);
      return withMembers(thoughtSignature ? { text, thoughtSignature } : { text }, part);
    }
    case "media":
      return withMembers(mediaOf(part), part);
    case "native":
      return part.native.members;
    case "reasoning":
      return oneOrAll(thoughtParts(part));
    case "call": {
      const functionCall = compact({ id: part.id, name: part.name, args: part.value as JsonObject });
      return part.signature ? { functionCall, thoughtSignature: part.signature } : { functionCall };
    }
    case "item":
      return verbatim(part.value);
    case "result": {
      const name = callOf(part)?.name ?? part.name ?? "";
      const media =
        part.parts &&
        ifAny(
          spellAll(
            part.parts.filter(({ type }) => type !== "text"),
            partOf,
            spelling,
          ),
        );
      return { functionResponse: compact({ id: part.id, name, response: responseOf(part), parts: media }) };
    }
  }
}

export const writeGeminiMessage: MessageWriter<GeminiContent> = ({ role, parts }, list, spelling) => {
  list.push({
    role: role === "assistant" ? "model" : verbatim(role === "system" ? role : "user"),
    parts: spellAll(parts, partOf, spelling),
  });
};
