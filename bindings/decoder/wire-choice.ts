import { list, object } from "../codec/fields.js";
import type { Wire } from "../model/wire.js";
import { isObject, type JsonObject } from "../util/json.js";
import { detectWire, WIRES } from "./registry.js";
import { notAStream } from "./sniff.js";

const NOT_STREAMED = "a whole response, not a stream: make the request with streaming on";

function isWholeResponse(frame: JsonObject): boolean {
  const choice = object(list(frame.choices)[0]);
  return (
    (isObject(choice.message) && !isObject(choice.delta)) ||
    frame.object === "response" ||
    frame.object === "interaction" ||
    frame.type === "message" ||
    "stopReason" in frame ||
    ("finish_reason" in frame && "message" in frame)
  );
}

/**
 * The wire that an early frame proves the stream to speak, if it proves any.
 * `bare` is for an object that stands outside SSE and outside an array, as only Ollama streams them.
 */
export function recognizeWire(frame: JsonObject, expected: Wire | undefined, bare: boolean): Wire | undefined {
  const wire = expected && WIRES[expected].recognizes(frame) ? expected : detectWire(frame);
  if (isWholeResponse(frame) || (bare && wire && wire !== "ollama")) throw notAStream(NOT_STREAMED);
  if (wire && expected && wire !== expected) {
    throw notAStream(`a stream of the ${wire} wire, but the wire was given as ${expected}`);
  }
  return wire;
}
