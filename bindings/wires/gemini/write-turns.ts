import { string } from "../../codec/fields.js";
import type { AssistantTurn } from "../../codec/request/assistant-turn.js";
import type { CallPart, ReasoningPart } from "../../codec/request/parts.js";
import type { Result } from "../../codec/request/results.js";
import { type TurnWriter, verbatim } from "../../codec/request/turn-writer.js";
import { compact, isObject, type JsonObject } from "../../util/json.js";
import type { GeminiContent, GeminiPart } from "./schema.js";

function responseOf({ value, isError }: Result): JsonObject {
  if (isError) return { error: value };
  return isObject(value) ? value : { output: value };
}

function thoughtParts({ content }: ReasoningPart): GeminiPart[] {
  return content.flatMap((piece) =>
    piece.type === "text" ? compact({ text: piece.text, thought: true, thoughtSignature: piece.signature }) : [],
  );
}

function assistant(turn: AssistantTurn): GeminiContent[] {
  const { context } = turn;
  turn.dropUnkeptItems();
  turn.sendsParams("signature");
  const saysSomething = turn.parts.some((part) =>
    part.type === "text" ? part.text !== "" : part.type !== "reasoning",
  );
  if (!saysSomething) turn.drop("leads to nothing", () => true);

  const [firstCall] = turn.ofType("tool-call");
  const responses: GeminiPart[] = [];
  const callPart = (call: CallPart): GeminiPart => {
    const { name } = call.function;
    const id = turn.issuedId(call);
    const result = turn.resultFor(call.id);
    if (result) responses.push({ functionResponse: compact({ id, name, response: responseOf(result) }) });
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
    return part.text || thoughtSignature ? compact({ text: part.text, thoughtSignature }) : [];
  });
  const contents: GeminiContent[] = [
    { role: "model", parts },
    { role: "user", parts: responses },
  ];
  return contents.filter((content) => content.parts.length > 0);
}

export const gemini: TurnWriter<GeminiContent> = { user: (text) => ({ role: "user", parts: [{ text }] }), assistant };
