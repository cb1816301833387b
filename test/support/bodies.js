import { EventStreamCodec } from "@smithy/eventstream-codec";
import { frameText, SAMPLE_TURN, syntheticEvents, syntheticFrames } from "./synthetic.js";

export const utf8 = (text) => new TextEncoder().encode(text);
export const concat = (chunks) => new Uint8Array(Buffer.concat(chunks));

const codec = new EventStreamCodec((bytes) => new TextDecoder().decode(bytes), utf8);

/** One message of Amazon's event stream, written by Amazon's own codec. A plain string header has type string. */
export function eventStreamMessage(headers, payload) {
  const typed = Object.entries(headers).map(([name, value]) => [
    name,
    typeof value === "string" ? { type: "string", value } : value,
  ]);
  return codec.encode({ headers: Object.fromEntries(typed), body: utf8(payload) });
}

const PADDING = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ012345678";

/** Live servers pad each payload with a start of the alphabet, of a length that varies. */
function bedrockFrame(event, position) {
  const [[name, payload]] = Object.entries(event);
  const headers = { ":event-type": name, ":content-type": "application/json", ":message-type": "event" };
  return eventStreamMessage(
    headers,
    JSON.stringify({ ...payload, p: PADDING.slice(0, 1 + ((position * 37 + 6) % PADDING.length)) }),
  );
}

/** Events as bytes, one chunk a frame. Bedrock's are written as the AWS SDK gives them: `{ eventName: payload }`. */
export function framesOf(wire, events) {
  return events.map((event, position) =>
    wire === "bedrock" ? bedrockFrame(event, position) : utf8(frameText(wire, event)),
  );
}

export const bodyOf = (wire, events) => concat(framesOf(wire, events));

/** A synthetic turn on any wire, one chunk a frame. */
export function syntheticChunks(wire, turn = SAMPLE_TURN, seed = 1) {
  return wire === "bedrock" ? framesOf(wire, syntheticEvents(wire, turn)) : syntheticFrames(wire, turn, seed).map(utf8);
}

export const syntheticBody = (wire, turn) => concat(syntheticChunks(wire, turn));

export function cutEvery(bytes, size) {
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
    bytes.subarray(index * size, (index + 1) * size),
  );
}
