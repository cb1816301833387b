import { MAX_ID_LENGTH } from "../../codec/answer/answer.js";
import { isObjectText, LEFT_OUT, type OwnAnswers, StreamChecker } from "../../codec/answer/own-answers.js";
import { count, isGiven, list, object, string } from "../../codec/fields.js";
import { DONE } from "../../codec/stream-reader.js";
import { type Field, isObject, type JsonObject } from "../../util/json.js";
import { CUSTOM_CALL } from "./item-index.js";
import { PENDING } from "./read-response.js";

/** The events that clients apply to an item that they have been told of. */
const ITEM_EVENT = /^response\.(content_part|output_text|refusal|reasoning|function_call_arg|custom_tool_call_input)/;
/** The events that OpenAI's SDK takes for its snapshot, to whose `output` it adds each item. */
const SNAPSHOT_EVENT = /^response\.(created|queued|in_progress)$/;

interface Item {
  /** As it was added, and then as it was closed. */
  stated: JsonObject;
  isOpen: boolean;
  hasText: boolean;
  /** The arguments, as an event before the closing one has stated them whole. */
  arguments: Field;
  /** How many parts have been announced in `content`, and in `summary`. */
  readonly parts: [number, number];
}

/** xAI reports the searches that it ran itself as custom calls. */
function isCall({ type, call_id }: JsonObject): boolean {
  return type === "function_call" || (type === CUSTOM_CALL && !string(call_id).startsWith("xs_call"));
}

/** Whether a finished item has all that clients read of it. */
function isWhole({ type, arguments: text, content }: JsonObject): boolean {
  if (type === "message") return Array.isArray(content) && content.every(isObject);
  return type === "function_call" ? isObjectText(text) : string(type) !== "";
}

function textOf(items: JsonObject[]): string {
  const parts = items.flatMap(({ type, content }) => (type === "message" ? list(content).map(object) : []));
  return parts.map(({ text, refusal }) => string(text ?? refusal)).join("");
}

/** Whether two statements of a response's output have the same text and the same calls. */
function saysTheSame(one: JsonObject[], other: JsonObject[]): boolean {
  const [calls, otherCalls] = [one.filter(isCall), other.filter(isCall)];
  const isSame = (call: JsonObject, at: number): boolean =>
    ["call_id", "name", "arguments", "input"].every((key) => call[key] === otherCalls[at]?.[key]);
  return calls.length === otherCalls.length && calls.every(isSame) && textOf(one) === textOf(other);
}

class ResponsesChecker extends StreamChecker {
  private isCreated = false;
  private readonly items: Item[] = [];

  check(frame: JsonObject): JsonObject | undefined {
    const type = string(frame.type);
    if (frame === DONE || (type !== "keepalive" && !type.startsWith("response."))) return LEFT_OUT;
    if (this.isCreated === (type === "response.created")) return undefined;
    this.isCreated = true;
    this.restatesText = false;
    if (type === "response.completed" || type === "response.incomplete") return this.checkLast(frame);
    if (SNAPSHOT_EVENT.test(type)) return Array.isArray(object(frame.response).output) ? frame : undefined;
    if (type === "response.output_item.added") return this.checkAdded(frame);
    if (type !== "response.output_item.done" && !ITEM_EVENT.test(type)) return frame;
    const item = typeof frame.output_index === "number" ? this.items[frame.output_index] : undefined;
    return item?.isOpen && this.isAbout(item, type, frame) ? frame : undefined;
  }

  rest(): string | undefined {
    return this.isEnding ? "" : undefined;
  }

  checkWhole({ output, status }: JsonObject): boolean {
    const items = list(output).map(object);
    const calls = items.filter(isCall);
    this.textLength = textOf(items).length;
    this.calls = calls.length;
    const areRegular = items.every(isWhole) && calls.every((call) => this.isNewCall(call.call_id, call.name));
    return Array.isArray(output) && isGiven(status) && areRegular;
  }

  /** OpenAI's SDK adds each part to a list that the item must have. */
  private checkAdded(frame: JsonObject): JsonObject | undefined {
    const given = object(frame.item);
    const member = given.type === "message" ? "content" : given.type === "reasoning" ? "summary" : undefined;
    const item = member && !Array.isArray(given[member]) ? { ...given, [member]: [] } : given;
    if (!this.adds(frame.output_index, item)) return undefined;
    return item === given ? frame : { ...frame, item };
  }

  private adds(index: Field, stated: JsonObject): boolean {
    const parts: Item["parts"] = [list(stated.content).length, list(stated.summary).length];
    const item = { stated, isOpen: true, hasText: false, arguments: stated.arguments, parts };
    this.open = this.kindOf(item);
    const isNew = !isCall(stated) || this.isNewCall(stated.call_id, stated.name);
    // A writer that took the item over would repeat its id in every delta.
    if (string(stated.id).length > MAX_ID_LENGTH) return false;
    return index === this.items.push(item) - 1 && isNew && string(stated.type) !== "";
  }

  private kindOf({ stated }: Item): StreamChecker["open"] {
    if (stated.type === "message" || stated.type === "reasoning") return "words";
    return stated.type === "function_call" && !isGiven(stated.arguments) ? "call" : "other";
  }

  private isAbout(item: Item, type: string, frame: JsonObject): boolean {
    const { stated, parts } = item;
    if (type === "response.output_item.done") {
      const closed = object(frame.item);
      [item.stated, item.isOpen, this.open] = [closed, false, undefined];
      this.restatesText = item.hasText;
      if (closed.type !== stated.type || closed.id !== stated.id || !isWhole(closed)) return false;
      const hasSameArguments = !item.arguments || item.arguments === closed.arguments;
      return !isCall(closed) || (closed.call_id === stated.call_id && closed.name === stated.name && hasSameArguments);
    }
    if (type === "response.function_call_arguments.done") {
      if (item.arguments && item.arguments !== frame.arguments) return false;
      item.arguments = frame.arguments;
    }
    const isDelta = type.endsWith(".delta");
    this.open = isDelta || !isCall(stated) ? this.kindOf(item) : "other";
    if (frame.item_id !== stated.id || (isDelta && typeof frame.delta !== "string")) return false;
    if (type.includes("_call_")) return type.includes("function") === (stated.type === "function_call");
    if (isDelta && stated.type === "message") {
      this.textLength += string(frame.delta).length;
      item.hasText = true;
    }
    const list = type.includes("summary") ? 1 : 0;
    const index = list ? frame.summary_index : frame.content_index;
    if (type.includes("_part.") && !string(object(frame.part).type)) return false;
    if (type.endsWith("_part.added")) return index === parts[list]++;
    return typeof index === "number" && count(index) < parts[list];
  }

  /** Some clients take the whole turn from the last event. ChatGPT's backend leaves its `output` empty. */
  private checkLast(frame: JsonObject): JsonObject | undefined {
    const response = object(frame.response);
    const closed = this.items.map(({ stated }) => stated);
    const output = list(response.output).map(object);
    this.isEnding = true;
    // Codex takes an item only from its closing event. OpenAI leaves that out for some items of its own tools.
    const lacksEnd = this.items.some((item) => item.isOpen && (isCall(item.stated) || this.kindOf(item) === "words"));
    const lacksOutput = !Array.isArray(response.output) || (output.length === 0 && closed.length > 0);
    if (!response.status || (lacksEnd && (lacksOutput || frame.type === "response.completed"))) return undefined;
    if (lacksOutput) return { ...frame, response: { ...response, output: closed } };
    // Only its deltas have told the text of a message that is still open.
    const isKnown = lacksEnd ? saysTheSame(output.filter(isCall), closed.filter(isCall)) : saysTheSame(output, closed);
    return isKnown && output.every((item) => isCall(item) || isWhole(item)) ? frame : undefined;
  }
}

export const responsesAnswers: OwnAnswers = {
  Checker: ResponsesChecker,
  namesEvents: true,
  // Comments do not reset Codex's idle timer.
  takesComments: false,
  closesCalls: true,
  signatures: ({ item, response, output }) =>
    [item, ...list(output ?? object(response).output)]
      .map(object)
      .map(({ type, encrypted_content }) => (type === "reasoning" ? encrypted_content : "")),
  isPending: ({ object: kind, status }) => kind === "response" && PENDING.includes(string(status)),
};
