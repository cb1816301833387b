import { compact, isObject, type JsonObject } from "../../types/json.js";
import { string } from "../../wires/fields.js";
import type { AssistantTurn } from "../assistant-turn.js";
import type { TurnContext } from "../context.js";
import type { Call, Thought } from "../parts.js";
import type { Answer } from "../results.js";
import { verbatim, type Writer } from "../writer.js";

interface GeminiPart {
  text?: string;
  thought?: boolean;
  functionCall?: { id?: string; name: string; args: JsonObject };
  functionResponse?: { id?: string; name: string; response: JsonObject };
  thoughtSignature?: string;
}

export interface GeminiContent {
  role: "user" | "model";
  parts: GeminiPart[];
}

const DEMANDS_SIGNATURES = /gemini-([3-9]|\d\d)/;

/** Gemini takes this in place of the signature of a call that it did not make. */
export function placeholderSignature(context: TurnContext): string {
  context.note("filled", "signature", "The first call has Gemini's placeholder");
  return "skip_thought_signature_validator";
}

function responseOf({ value, isError }: Answer): JsonObject {
  if (isError) return { error: value };
  return isObject(value) ? value : { output: value };
}

function thoughtParts({ content }: Thought): GeminiPart[] {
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
  const callPart = (call: Call): GeminiPart => {
    const { name } = call.function;
    const id = turn.issuedId(call);
    const answer = turn.answer(call.id);
    if (answer) responses.push({ functionResponse: compact({ id, name, response: responseOf(answer) }) });
    let thoughtSignature = call.signature;
    if (call === firstCall && !thoughtSignature && (!turn.home || DEMANDS_SIGNATURES.test(context.model))) {
      thoughtSignature = placeholderSignature(context);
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

export const gemini: Writer<GeminiContent> = { user: (text) => ({ role: "user", parts: [{ text }] }), assistant };
