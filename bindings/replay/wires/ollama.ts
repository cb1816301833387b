import { readableText } from "../../types/content.js";
import { compact, type JsonObject } from "../../types/json.js";
import { string } from "../../wires/fields.js";
import type { AssistantTurn } from "../assistant-turn.js";
import type { Writer } from "../writer.js";

export type OllamaMessage =
  | { role: "user"; content: string }
  | {
      role: "assistant";
      content: string;
      thinking?: string;
      images?: string[];
      tool_calls?: { id?: string; function: { name: string; arguments: JsonObject } }[];
    }
  | { role: "tool"; content: string; tool_name: string; tool_call_id?: string };

function ifAny<T>(elements: T[]): T[] | undefined {
  return elements.length > 0 ? elements : undefined;
}

function assistant(turn: AssistantTurn): OllamaMessage[] {
  turn.dropUnkeptItems();
  if (turn.parts.every((part) => part.type === "reasoning")) {
    turn.drop("leads to nothing", () => true);
    return [];
  }
  const results: OllamaMessage[] = [];
  const calls = turn.ofType("tool-call").map((call) => {
    const { name } = call.function;
    const id = turn.issuedId(call);
    const answer = turn.answer(call.id);
    if (answer)
      results.push(compact({ role: "tool", content: turn.flaglessText(answer), tool_name: name, tool_call_id: id }));
    return compact({ id, function: { name, arguments: turn.argumentsOf(call) } });
  });
  const texts = turn.ofType("text").map((part) => part.text);
  const message: OllamaMessage = compact({
    role: "assistant",
    content: texts.join(""),
    thinking: turn.ofType("reasoning").map(readableText).join("") || undefined,
    images: ifAny(turn.ofType("item").map((image) => string(image.value))),
    tool_calls: ifAny(calls),
  });
  return [message, ...results];
}

export const ollama: Writer<OllamaMessage> = { user: (content) => ({ role: "user", content }), assistant };
