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
  const isStreamed = stream.recognizes(frame);
  const frames = standsAlone || !isStreamed ? response?.(frame) : undefined;
  return frames ? { wire, frames } : isStreamed ? { wire } : undefined;
}

/**
 * The wire that an early frame proves the body to speak, if it proves any. An object that could be a frame or a whole
 * response is the latter only if it `standsAlone`, outside SSE and outside an array.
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
