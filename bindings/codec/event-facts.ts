// Just enough of an event to tell where one stream of a capture ends and the next begins. The decoder reads the rest.
import type { JsonObject } from "../util/json.js";

export interface EventFacts {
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

/** What a wire's `read-capture.ts` exports. It returns nothing for an event of another wire. */
export type FactsReader = (event: JsonObject) => EventFacts | undefined;

/** For the wires that name each event. */
export function factsByName(name: string, start: RegExp, close: RegExp, id: string): EventFacts {
  if (start.test(name)) return { role: "start", id };
  return close.test(name) ? { role: "other", ends: "close" } : { role: "output" };
}
