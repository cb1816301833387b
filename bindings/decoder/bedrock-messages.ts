import { failedFinish, wordsOf } from "../codec/provider-error.js";
import { DONE } from "../codec/stream-reader.js";
import type { MessageHeaders } from "../engines/framing/framer.js";
import { fromBase64 } from "../util/base64.js";
import { decodeUtf8, isUtf8 } from "../util/utf8.js";
import type { FrameReader } from "./frame-reader.js";

/** InvokeModelWithResponseStream carries the model's own wire, one event to a `chunk`. */
export function readInnerEvent(frames: FrameReader, bytes: Uint8Array): void {
  const text = decodeUtf8(bytes);
  frames.expectInnerWire();
  frames.readText(text, isUtf8(bytes, text));
}

/** Turns one message of Amazon's event stream into a frame. Its name is only in its headers. */
export function readBedrockMessage(frames: FrameReader, headers: MessageHeaders, payload: string): void {
  if (frames.ended) return;
  const event = frames.parse(payload);
  const name = headers.get(":event-type") ?? "";
  const failure = headers.get(":exception-type") ?? headers.get(":error-code");
  if (failure !== undefined || (headers.get(":message-type") ?? "event") !== "event") {
    const detail = headers.get(":error-message") ?? wordsOf(event);
    frames.fail(failedFinish(failure ?? "error", event ?? {}, detail));
    return;
  }
  const inner = name === "chunk" && typeof event?.bytes === "string" ? fromBase64(event.bytes) : undefined;
  if (inner) readInnerEvent(frames, inner);
  else if (!event || event === DONE || name === "chunk") frames.reportMalformed(payload);
  else frames.read({ [name]: event }, `{${JSON.stringify(name)}:${payload}}`);
}
