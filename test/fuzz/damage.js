// Damage that a reader can detect. What leaves valid JSON with other content, or a comment, is never made.
import { isUtf8 } from "node:buffer";
import { eventStreamMessage } from "../support/bodies.js";
import { toBytes } from "./subjects.js";

const NOISE = ["", "", "", '"', "\\", "{", "}", ",", "x", "\0", "\n", "\r\n\r\n", "\xff", "\xc3", "\xed\xa0\x80"];

function parses(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Whether a line of the text is plainly a broken frame, and stays one when the lines are joined. */
function hasBrokenFrame(text) {
  const lines = text.split(/[\r\n]+/).filter((line) => line !== "" && !/^\s*(:|event:|id:|retry:)/.test(line));
  const data = lines.map((line) => line.replace(/^\s*data:/, ""));
  return data.some((line) => line.includes('{"') && !parses(line)) && !parses(data.join("\n"));
}

/** A message with good checksums, as a proxy writes it around a payload that was already cut. */
function cutPayload(frame, random) {
  const name = /:event-type...([a-zA-Z]+)/s.exec(frame)?.[1] ?? "chunk";
  const payload = toBytes(frame.slice(12 + toBytes(frame).readUInt32BE(4), -4)).toString();
  const headers = { ":event-type": name, ":message-type": "event" };
  return Buffer.from(eventStreamMessage(headers, payload.slice(0, random(payload.length)))).toString("latin1");
}

/**
 * Replaces some bytes from `offset` in the frame at `index`, maybe through the frames that follow. Returns the text
 * that stands for `count` frames. `isGarbled` says that only its UTF-8 is wrong, which text survives with no error.
 */
export function damageAt({ wire, frames }, index, offset, random) {
  if (wire === "bedrock" && random(2) === 0) return { count: 1, text: cutPayload(frames[index], random) };
  const count = Math.min(random(5) === 0 ? 2 + random(2) : 1, frames.length - index);
  const whole = frames.slice(index, index + count).join("");
  const last = frames[index + count - 1];
  const end = count > 1 ? whole.length - random(last.length) : offset + [0, 1, 1, 9, last.length][random(5)];
  // The frame's terminator stays, so that the next frame is untouched.
  const limit = wire === "bedrock" ? whole.length - 1 : whole.replace(/[\r\n]+$/, "").length;
  if (offset > limit) return undefined;
  const text = whole.slice(0, offset) + NOISE[random(NOISE.length)] + whole.slice(Math.min(end, limit));
  if (wire === "bedrock")
    return frames.slice(index, index + count).some((frame) => text.includes(frame)) ? undefined : { count, text };
  if (hasBrokenFrame(text)) return { count, text };
  const data = /^(?:data: ?)?(\{.*)/m.exec(text)?.[1] ?? "";
  return isUtf8(toBytes(data)) ? undefined : { count, text, isGarbled: true };
}
