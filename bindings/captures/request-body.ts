// Tells a request, which people paste by mistake or to translate it, from a response.
import { messageOf } from "../model/stream-error.js";
import { isObject, type JsonValue } from "../util/json.js";
import { unwrapEvent } from "./logged-event.js";
import { factsOf } from "./registry.js";

const CONVERSATION = ["messages", "contents", "input"];
const REQUEST_MEMBERS = [...CONVERSATION, "tools", "system", "instructions", "max_tokens", "stream", "temperature"];
const RESPONSE_MEMBERS =
  "id|type|object|created(_at)?|choices|candidates|output|content|message|delta|response|done|errors?|detail|success|status|event_type|contentBlock\\w*|log";
const FIRST_TELLING_MEMBER = new RegExp(
  `[{,\\s]["'“]?(?:(${REQUEST_MEMBERS.join("|")}|system_?[iI]nstruction|generationConfig)|${RESPONSE_MEMBERS})["'”]?\\s*:`,
);

export function isRequest(body: JsonValue | undefined): boolean {
  if (!isObject(body) || "choices" in body || "object" in body) return false;
  return CONVERSATION.some((name) => name in body) && !factsOf(unwrapEvent(body));
}

/** What is wrong with a request that is not JSON. Nothing for any other text. The text must have been masked. */
export function requestSyntaxFault(text: string): string | undefined {
  if (!/^\s*\{/.test(text) || !FIRST_TELLING_MEMBER.exec(text)?.[1]) return undefined;
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    return `This is a request, but it is not valid JSON: ${messageOf(error)}`;
  }
}
