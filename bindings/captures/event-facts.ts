// Just enough of each wire to tell where one stream ends and the next begins. The decoder reads the rest.
import { count, isGiven, list, object, string } from "../codec/fields.js";
import type { Wire } from "../model/wire.js";
import { isObject, type JsonObject } from "../util/json.js";

export interface EventFacts {
  /** Absent on an error, and on `[DONE]`. */
  wire?: Wire;
  /**
   * - `whole`: a response that was not streamed.
   * - `start`: only ever the first event of a stream.
   * - `output`: a piece of the message, which may be the first on a wire that has no `start`.
   * - `other`: anything else, such as usage.
   */
  role: "whole" | "start" | "output" | "other" | "error";
  /** `finish`: usage or a late delta may follow. `close`: nothing of this stream can. */
  ends?: "finish" | "close" | undefined;
  /** The response's id, on events that state it. */
  id?: string;
  /** Whether a stream's first event would look like this one. */
  couldBeFirst?: boolean;
  /** On a wire that states it in every event. */
  inputTokens?: number;
}

type Reader = (event: JsonObject) => Omit<EventFacts, "wire"> | undefined;

/** For the wires that name each event. */
function named(name: string, start: RegExp, close: RegExp, id: string): Omit<EventFacts, "wire"> {
  if (start.test(name)) return { role: "start", id };
  return close.test(name) ? { role: "other", ends: "close" } : { role: "output" };
}

const READERS: Record<Wire, Reader> = {
  "openai-chat": ({ choices, id, object: kind }) => {
    if (!Array.isArray(choices)) return undefined;
    const { delta, message, text, finish_reason, finishReason } = object(choices[0]);
    if (isObject(message) && !isObject(delta) && kind !== "chat.completion.chunk") return { role: "whole" };
    const ends = finish_reason || finishReason ? "finish" : undefined;
    if (choices.length > 0 && !isObject(delta ?? message) && typeof text !== "string" && !ends) return undefined;
    const { role } = object(delta);
    const isOutput = Object.values(object(delta)).some(isGiven) || isGiven(text);
    return { role: isOutput ? "output" : "other", ends, id: string(id), couldBeFirst: Boolean(role) && !ends };
  },
  "openai-responses": ({ type, response, object: kind }) => {
    if (kind === "response") return { role: "whole" };
    if (!string(type).startsWith("response.")) return undefined;
    const id = string(object(response).id);
    return named(string(type), /^response\.created$/, /^response\.(completed|incomplete|failed)$/, id);
  },
  anthropic: ({ type, message, role }) => {
    if (type === "message" && role === "assistant") return { role: "whole" };
    if (!/^(message|content_block)_(start|delta|stop)$/.test(string(type))) return undefined;
    return named(string(type), /^message_start/, /^message_stop/, string(object(message).id));
  },
  gemini: (event) => {
    const { candidates, promptFeedback, usageMetadata, responseId } = isObject(event.response) ? event.response : event;
    const { content, finishReason } = object(list(candidates)[0]);
    if (!content && !finishReason && !promptFeedback && !usageMetadata) return undefined;
    const inputTokens = count(object(usageMetadata).promptTokenCount);
    const isBlocked = Boolean(object(promptFeedback).blockReason);
    const role = content || finishReason || isBlocked ? "output" : "other";
    const ends = isBlocked ? "close" : finishReason ? "finish" : undefined;
    return { role, ends, id: string(responseId), couldBeFirst: true, inputTokens };
  },
  "gemini-interactions": ({ event_type, interaction, object: kind }) => {
    if (kind === "interaction") return { role: "whole" };
    if (!/^(interaction|step|content)\./.test(string(event_type))) return undefined;
    const id = string(object(interaction).id);
    return named(string(event_type), /^interaction\.(created|start)$/, /^interaction\.completed?$/, id);
  },
  ollama: ({ done, message, response }) => {
    if (typeof done !== "boolean" || !(isObject(message) || typeof response === "string")) return undefined;
    return { role: "output", ends: done ? "close" : undefined };
  },
  cohere: ({ type, id, message, finish_reason }) => {
    if (isObject(message) && finish_reason !== undefined) return { role: "whole" };
    if (!/^(message|content|tool-plan|tool-call|citation)-(start|delta|end)$/.test(string(type))) return undefined;
    return named(string(type), /^message-start/, /^message-end/, string(id));
  },
  bedrock: (event) => {
    if (isObject(event.output) && "stopReason" in event) return { role: "whole" };
    const name = Object.keys(event).find((key) => /^(message|contentBlock)(Start|Delta|Stop)$/.test(key));
    return name ? named(name, /^messageStart/, /^messageStop/, "") : undefined;
  },
};

const WIRE_READERS = Object.entries(READERS) as [Wire, Reader][];

export const DONE: EventFacts = { role: "other", ends: "close" };

/** Nothing, for an event that is of no known wire and is no error. */
export function factsOf(event: JsonObject): EventFacts | undefined {
  for (const [wire, read] of WIRE_READERS) {
    const facts = read(event);
    if (facts) return { wire, ...facts };
  }
  const isError = Boolean(event.error) || event.type === "error" || event.object === "error";
  return isError ? { role: "error", ends: "finish" } : undefined;
}
