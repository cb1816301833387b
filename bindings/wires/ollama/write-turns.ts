import { string } from "../../codec/fields.js";
import type { AssistantTurn } from "../../codec/request/assistant-turn.js";
import type { TurnWriter } from "../../codec/request/turn-writer.js";
import { readableText } from "../../model/content.js";
import { compact } from "../../util/json.js";
import type { OllamaMessage } from "./schema.js";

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
    const result = turn.resultFor(call.id);
    if (result)
      results.push(compact({ role: "tool", content: turn.flaglessText(result), tool_name: name, tool_call_id: id }));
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

export const ollama: TurnWriter<OllamaMessage> = { user: (content) => ({ role: "user", content }), assistant };
