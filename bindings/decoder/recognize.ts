import type { Wire } from "../model/wire.js";
import type { JsonObject } from "../util/json.js";
import { READERS, WIRE_NAMES } from "./registry.js";
import { notAStream } from "./sniff.js";

interface Recognized {
  wire: Wire;
  /** For a whole response: the frames that would have streamed it. */
  frames?: JsonObject[];
}

function recognizeAs(wire: Wire, frame: JsonObject, standsAlone: boolean): Recognized | undefined {
  const { stream, response } = READERS[wire];
  const frames = standsAlone ? response?.(frame) : undefined;
  return frames ? { wire, frames } : stream.recognizes(frame) ? { wire } : undefined;
}

/**
 * The wire that an early frame proves the body to speak, if it proves any. Only an object that `standsAlone`, outside
 * SSE and outside an array, can be a whole response.
 */
export function recognize(frame: JsonObject, expected: Wire | undefined, standsAlone: boolean): Recognized | undefined {
  let found = expected && recognizeAs(expected, frame, standsAlone);
  for (const wire of WIRE_NAMES) found ??= recognizeAs(wire, frame, standsAlone);
  if (found && expected && found.wire !== expected) {
    throw notAStream(
      `a ${found.frames ? "response" : "stream"} of the ${found.wire} wire, but the wire was given as ${expected}`,
    );
  }
  return found;
}
