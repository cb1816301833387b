import { string } from "../../codec/fields.js";
import type { AssistantTurn } from "../../codec/request/assistant-turn.js";
import type { TurnContext } from "../../codec/request/context.js";
import { type InputPart, withMembers } from "../../codec/request/input-parts.js";
import { exactType, isImage } from "../../codec/request/media.js";
import type { CallPart, ReasoningPart } from "../../codec/request/parts.js";
import type { Result } from "../../codec/request/results.js";
import { type TurnWriter, verbatim } from "../../codec/request/turn-writer.js";
import { compact, isObject, type JsonObject } from "../../util/json.js";
import { carry } from "../../util/text.js";
import type { GeminiContent, GeminiPart } from "./schema.js";

function responseOf({ value, text, isError }: Result): JsonObject {
  // Gemini reads `{"$ref": "x"}`, at any depth, as the name of a media part.
  const safe = typeof value === "object" && carry(text).includes('"$ref":') ? carry(text) : value;
  if (isError) return { error: safe };
  return isObject(safe) ? safe : { output: safe };
}

function inputPart(part: InputPart, context: TurnContext): GeminiPart {
  context.scope.marks.add(part.cache, context);
  if (part.type === "native") return part.members;
  if (part.type === "text") return withMembers({ text: carry(part.text) }, part);
  const mimeType = exactType(part);
  const value = carry(part.value);
  const media =
    part.source === "data"
      ? { inlineData: { mimeType: mimeType ?? "application/octet-stream", data: value } }
      : { fileData: compact({ mimeType: mimeType ?? (isImage(part) ? "image/jpeg" : undefined), fileUri: value }) };
  return withMembers(media, part);
}

function thoughtParts({ content }: ReasoningPart): GeminiPart[] {
  return content.flatMap((piece) =>
    piece.type === "text" ? compact({ text: carry(piece.text), thought: true, thoughtSignature: piece.signature }) : [],
  );
}

function assistant(turn: AssistantTurn): GeminiContent[] {
  const { context } = turn;
  turn.dropUnkeptItems();
  turn.sendsParams(["signature"]);
  const saysSomething = turn.parts.some((part) =>
    part.type === "text" ? part.text !== "" : part.type !== "reasoning",
  );
  if (!saysSomething) turn.drop("leads to nothing", () => true);

  const [firstCall] = turn.ofType("tool-call");
  const responses: GeminiPart[] = [];
  const callPart = (call: CallPart): GeminiPart => {
    const name = turn.nameOf(call);
    const id = turn.issuedId(call);
    const result = turn.resultFor(call.id, name);
    if (result) {
      const media = result.parts?.flatMap((part) => (part.type === "text" ? [] : inputPart(part, context)));
      responses.push({ functionResponse: compact({ id, name, response: responseOf(result), parts: media }) });
    }
    let thoughtSignature = call.signature;
    if (call === firstCall && !thoughtSignature && (!turn.toIssuer || context.host.requiresCallSignature)) {
      thoughtSignature = turn.placeholderSignature();
    }
    return compact({ functionCall: compact({ id, name, args: turn.argumentsOf(call) }), thoughtSignature });
  };
  const parts = turn.parts.flatMap((part): GeminiPart | GeminiPart[] => {
    if (part.type === "reasoning") return thoughtParts(part);
    if (part.type === "tool-call") return callPart(part);
    if (part.type === "item") return verbatim<GeminiPart>(part.value);
    const thoughtSignature = string(part.additionalParams?.signature) || undefined;
    return part.text || thoughtSignature ? compact({ text: carry(part.text), thoughtSignature }) : [];
  });
  const contents: GeminiContent[] = [
    { role: "model", parts },
    { role: "user", parts: responses },
  ];
  return contents.filter((content) => content.parts.length > 0);
}

export const gemini: TurnWriter<GeminiContent> = {
  user: (parts, context) => [{ role: "user", parts: parts.map((part) => inputPart(part, context)) }],
  assistant,
};
