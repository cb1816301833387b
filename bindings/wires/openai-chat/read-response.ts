import { isGiven, list, object, string } from "../../codec/fields.js";
import { DONE, type ResponseReader } from "../../codec/stream-reader.js";
import { isObject, type JsonObject } from "../../util/json.js";
import { REASONS } from "./read-stream.js";
import { deltaOf } from "./whole-message.js";

/** Perplexity's whole response has a `delta` too, but an empty one. */
function isWhole(choice: JsonObject, { object: kind }: JsonObject): boolean {
  if (!isObject(choice.message) && typeof choice.text !== "string") return false;
  if (!isGiven(choice.delta)) return kind === "chat.completion" || isGiven(choice.finish_reason);
  return kind === "chat.completion" && isGiven(choice.finish_reason) && !object(choice.delta).content;
}

export const readChatResponse: ResponseReader = (body) => {
  const choices = list(body.choices).map(object);
  if (body.object === "chat.completion.chunk" || !choices.some((choice) => isWhole(choice, body))) return undefined;
  const content = choices.map((choice) => ({
    index: choice.index ?? 0,
    delta: deltaOf(choice, REASONS.normalize(string(choice.finish_reason))),
  }));
  const endings = choices.map(({ message: _, text: __, delta: ___, ...ending }) => ending);
  return [{ ...body, error: null, base_resp: null, choices: content }, { ...body, choices: endings }, DONE];
};
