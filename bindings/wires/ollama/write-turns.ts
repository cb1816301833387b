import { string } from "../../codec/fields.js";
import type { AssistantTurn } from "../../codec/request/assistant-turn.js";
import { joinedText } from "../../codec/request/input-parts.js";
import { reasoningText } from "../../codec/request/parts.js";
import { ifAny } from "../../codec/request/request-writer.js";
import type { TurnWriter } from "../../codec/request/turn-writer.js";
import { compact } from "../../util/json.js";
import { carry } from "../../util/text.js";
import type { OllamaRequestMessage } from "./schema.js";

function assistant(turn: AssistantTurn): OllamaRequestMessage[] {
  turn.dropUnkeptItems();
  if (turn.parts.every((part) => part.type === "reasoning")) {
    turn.drop("leads to nothing", () => true);
    return [];
  }
  const results: OllamaRequestMessage[] = [];
  const calls = turn.ofType("tool-call").map((call) => {
    const name = turn.nameOf(call);
    const id = turn.issuedId(call);
    const result = turn.resultFor(call.id, name);
    if (result)
      results.push(compact({ role: "tool", content: turn.flaglessText(result), tool_name: name, tool_call_id: id }));
    return compact({ id, function: { name, arguments: turn.argumentsOf(call) } });
  });
  const texts = turn.ofType("text").map((part) => part.text);
  const message: OllamaRequestMessage = compact({
    role: "assistant",
    content: texts.join(""),
    thinking: turn.ofType("reasoning").map(reasoningText).join("") || undefined,
    images: ifAny(turn.ofType("item").map((image) => string(image.value))),
    tool_calls: ifAny(calls),
  });
  return [message, ...results];
}

export const ollama: TurnWriter<OllamaRequestMessage> = {
  user(parts, context) {
    const images = ifAny(parts.flatMap((part) => (part.type === "media" ? carry(part.value) : [])));
    return [compact({ role: "user", content: joinedText(parts, context), images })];
  },
  system: (parts, context) => [{ role: "system", content: joinedText(parts, context) }],
  assistant,
};
