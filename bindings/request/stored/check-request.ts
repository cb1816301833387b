import { object } from "../../codec/fields.js";
import { BodyReader, EFFORTS } from "../../codec/request/body-reader.js";
import { ParseBudget } from "../../codec/request/parse-budget.js";
import type { ModelRequest } from "../../model/request.js";
import { RequestError } from "../../model/request-error.js";
import { isObject, type JsonObject, type JsonValue } from "../../util/json.js";
import { Ranges } from "../../util/text.js";
import { isNative, turnFault } from "./check-turn.js";

function checkNative(native: JsonValue | undefined, reader: BodyReader): void {
  if (native !== undefined && !isNative(native)) reader.fail(native, "native", "{ wire, members }");
  reader.string(object(native).pinned, "native.pinned");
}

function checkTool(tool: JsonObject, reader: BodyReader): void {
  if (reader.oneOf(tool.type ?? "", "type", ["function", "custom", "hosted"]) === "hosted") {
    reader.name(tool.wire, "wire");
    reader.within(tool.value, "value", () => {});
    return;
  }
  reader.toolName(tool.name);
  for (const name of ["description", "namespace", "namespaceDescription"]) reader.string(tool[name], name);
  for (const name of ["parameters", "format", "cache"]) reader.object(tool[name], name);
  for (const name of ["strict", "declaredInTurn", "withdrawnInTurn"]) reader.boolean(tool[name], name);
  checkNative(tool.native, reader);
}

/** `null` means "not set", as it does in a body. */
function withoutNulls(source: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(source).filter(([, value]) => value != null));
}

/** Requests are stored and are built in plain JavaScript, so their types prove nothing. */
export function checkRequest(given: unknown): ModelRequest {
  if (!isObject(given)) throw new RequestError("The request must be an object with a list of turns");
  const request = withoutNulls(given);
  // The reader's wire only labels what it keeps, and nothing is kept here.
  const reader: BodyReader = new BodyReader("openai-chat", new Ranges(), new ParseBudget(0));
  const { turns, toolChoice, reasoning, output } = request;
  if (!Array.isArray(turns)) reader.fail(turns, "turns", "an array");
  for (const [index, turn] of turns.entries()) {
    const fault = turnFault(turn);
    if (fault) throw new RequestError(`turns[${index}]: ${fault}`);
  }
  reader.each(request.tools, "tools", (tool) => checkTool(tool, reader));
  reader.each(request.changes, "changes", () => {});
  reader.string(request.model, "model");
  reader.oneOf(request.effort, "effort", EFFORTS);
  for (const name of ["stream", "parallelCalls"]) reader.boolean(request[name], name);
  for (const name of ["temperature", "topP"]) reader.number(request[name], name);
  for (const name of ["maxOutputTokens", "topK", "seed"]) reader.integer(request[name], name);
  for (const name of ["stop", "allowedTools"]) reader.strings(request[name], name);
  reader.string(object(toolChoice).namespace, "toolChoice.namespace");
  if (isObject(toolChoice)) reader.name(toolChoice.name, "toolChoice.name");
  else reader.oneOf(toolChoice, "toolChoice", ["auto", "none", "required"]);
  if (reasoning !== undefined) {
    request.reasoning = reader.within(reasoning, "reasoning", (setting) => {
      reader.oneOf(setting.effort, "effort", EFFORTS);
      reader.integer(setting.budgetTokens, "budgetTokens");
      reader.boolean(setting.summary, "summary");
      return withoutNulls(setting);
    });
  }
  if (output !== undefined) {
    request.output = reader.within(output, "output", (format) => {
      reader.oneOf(format.type ?? "", "type", ["json"]);
      reader.object(format.schema, "schema");
      for (const name of ["name", "description"]) reader.string(format[name], name);
      reader.boolean(format.strict, "strict");
      return withoutNulls(format);
    });
  }
  checkNative(request.native, reader);
  return request as unknown as ModelRequest;
}
