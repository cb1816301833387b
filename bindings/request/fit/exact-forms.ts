// Readers understand some spellings that compatible hosts take and OpenAI does not. A writer never makes them, so only
// the client's own JSON can still have one.
import { list } from "../../codec/fields.js";
import { isObject, type JsonObject, type JsonValue, without } from "../../util/json.js";
import { haveSameElements } from "../../util/lists.js";
import { carry } from "../../util/text.js";
import type { Context } from "./context.js";

type Respell = (value: JsonObject, context: Context) => JsonObject;

function rewritten(value: JsonObject, name: string, member: JsonValue | undefined, context: Context): JsonObject {
  const kind = member === undefined ? "dropped" : "rewritten";
  context.report(kind, "metadata", `The host refuses ${name} as it was spelled`);
  return member === undefined ? without(value, name) : { ...value, [name]: member };
}

function withEach(value: JsonObject, name: string, respell: Respell, context: Context): JsonObject {
  const given = list(value[name]);
  const elements = given.map((element) => (isObject(element) ? respell(element, context) : element));
  return haveSameElements(elements, given) ? value : { ...value, [name]: elements };
}

const withType: Respell = (value, context) => (value.type ? value : rewritten(value, "type", "function", context));

const exactCall: Respell = (given, context) => {
  const call = withType(given, context);
  const called = call.function;
  if (!isObject(called) || !isObject(called.arguments)) return call;
  const json = carry(context.fitting.ranges.jsonText(called.arguments));
  return { ...call, function: rewritten(called, "arguments", json, context) };
};

const exactMessage: Respell = (message, context) =>
  Array.isArray(message.tool_calls) && message.tool_calls.length === 0
    ? rewritten(message, "tool_calls", undefined, context)
    : withEach(message, "tool_calls", exactCall, context);

export function withExactForms(given: JsonObject, context: Context): JsonObject {
  let body = withEach(withEach(given, "messages", exactMessage, context), "tools", withType, context);
  if (body.tool_choice === "any") body = rewritten(body, "tool_choice", "required", context);
  if (body.reasoning_effort === "default") body = rewritten(body, "reasoning_effort", undefined, context);
  for (const name of ["max_tokens", "max_completion_tokens"])
    if (body[name] === -1) body = rewritten(body, name, undefined, context);
  const isEmptyChat = body.messages && Array.isArray(body.tools) && body.tools.length === 0;
  return isEmptyChat ? rewritten(body, "tools", undefined, context) : body;
}
