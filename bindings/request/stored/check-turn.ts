import { list, object } from "../../codec/fields.js";
import { type Field, isObject, type JsonObject, type JsonValue, parseJson } from "../../util/json.js";

function isOutput(part: JsonValue): boolean {
  if (!isObject(part)) return false;
  if (part.type === "text") return typeof part.text === "string";
  if (part.type === "reasoning") {
    return (
      Array.isArray(part.content) &&
      part.content.every((piece) => typeof (object(piece).text ?? object(piece).data) === "string")
    );
  }
  const { name, arguments: value, argumentsJson } = object(part.function);
  const isCall = part.type === "tool-call" && typeof part.id === "string" && typeof name === "string";
  if (!isCall || typeof argumentsJson !== "string") return false;
  if (part.provider !== undefined && typeof object(part.provider).callId !== "string") return false;
  return object(part.additionalParams).custom === true ? typeof value === "string" : isObject(parseJson(argumentsJson));
}

export function isNative(native: Field): boolean {
  const { wire, members, path } = object(native);
  return typeof wire === "string" && isObject(members) && typeof (path ?? "") === "string";
}

/** Either alphabet will do, with or without padding and line breaks. */
function isBase64(data: string): boolean {
  const digits = data.includes("=") ? data.indexOf("=") : data.length;
  return !/[^\w+/=\s-]/.test(data) && (digits % 4 !== 1 || /\s/.test(data));
}

function inputFault(part: JsonValue): string | undefined {
  const { type, text, data, url, fileId, mediaType = "", name = "", native } = object(part);
  if ((native !== undefined || type === "native") && !isNative(native)) return "needs native as { wire, members }";
  const { parts } = object(part);
  if (type === "native" && parts !== undefined) {
    const fault = list(parts).some((each) => object(each).type === "native")
      ? "parts cannot be native"
      : partsFault(parts, "parts");
    if (fault) return `is wrong: ${fault}`;
  }
  if (type === "text" || type === "native") {
    return typeof text === "string" || (type === "native" && text === undefined)
      ? undefined
      : "needs its text as a string";
  }
  if (type !== "media") return 'must have the type "text" or "media"';
  if (typeof mediaType !== "string" || typeof name !== "string") return "needs its mediaType and name as strings";
  if (typeof data === "string" && !isBase64(data)) {
    return data.startsWith("data:") ? "has a data URL as its data. Give it as url" : "has data that is not base64";
  }
  const [source, ...more] = [data, url, fileId].filter((each) => each !== undefined);
  const isBytes = ArrayBuffer.isView(data) && "BYTES_PER_ELEMENT" in data && data.BYTES_PER_ELEMENT === 1;
  return more.length === 0 && (typeof source === "string" || isBytes)
    ? undefined
    : "needs one of data (base64 or a Uint8Array), url and fileId";
}

function partsFault(parts: Field, name: string): string | undefined {
  if (!Array.isArray(parts)) return `${name} must be an array of parts`;
  for (const [index, part] of parts.entries()) {
    const fault = inputFault(part);
    if (fault) return `${name}[${index}] ${fault}`;
  }
  return undefined;
}

function resultsFault(results: Field, { choice, unknown }: JsonObject): string | undefined {
  const areResults = Array.isArray(results) && results.every((each) => typeof object(each).toolCallId === "string");
  if (!areResults) return "results must be an array of { toolCallId, content }";
  // Responses has calls that are unmodelled items, such as those to its built-in tools.
  const calls = new Set(list(unknown).map((item) => object(object(item).value).call_id));
  for (const part of list(choice).map(object)) if (part.type === "tool-call") calls.add(part.id);
  const answered = new Set<Field>();
  for (const [index, { toolCallId, parts = [] }] of results.map(object).entries()) {
    if (!calls.has(toolCallId)) return `the result for ${JSON.stringify(toolCallId)} answers no call of this turn`;
    if (answered.has(toolCallId)) return `the call ${JSON.stringify(toolCallId)} has two results`;
    answered.add(toolCallId);
    const fault = partsFault(parts, `results[${index}].parts`);
    if (fault) return fault;
  }
  return undefined;
}

function assistantFault({ completion, results = [], text }: JsonObject): string | undefined {
  if (completion === undefined && typeof text === "string") return undefined;
  if (!isObject(completion)) return "an assistant turn needs a completion; if it was stored as JSON, parse it first";
  if (completion.version !== 1) return `the completion has version ${completion.version}, and only 1 is known`;
  const { choice, unknown, errors } = completion;
  if (!Array.isArray(choice) || ![unknown, errors].every((each) => Array.isArray(each) && each.every(isObject))) {
    return "the completion lacks one of its lists: choice, unknown or errors";
  }
  if (list(unknown).some((item) => typeof object(item).kind !== "string")) return "an unknown item lacks its kind";
  const position = choice.findIndex((part) => !isOutput(part));
  if (position >= 0) return `choice[${position}] is not text, reasoning, or a call with an object as its arguments`;
  return resultsFault(results, completion);
}

/** What is wrong with a turn, if anything. Turns come out of databases, so their types prove nothing. */
export function turnFault(turn: unknown): string | undefined {
  if (!isObject(turn)) return "it is not an object";
  const { role, content, text } = turn;
  if (role === "assistant") return assistantFault(turn);
  if (role !== "user" && role !== "system") {
    return `role must be "user", "assistant" or "system", got ${JSON.stringify(role)}`;
  }
  if (content === undefined && role === "user") {
    return typeof text === "string" ? undefined : "a user turn needs its text as a string";
  }
  return typeof content === "string" ? undefined : partsFault(content, "content");
}
