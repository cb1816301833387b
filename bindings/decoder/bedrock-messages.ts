import { object, string } from "../codec/fields.js";
import { failedFinish } from "../codec/provider-error.js";
import { isObject, parseJson } from "../util/json.js";
import { decodeUtf8 } from "../util/utf8.js";
import { blobBytes } from "../wires/bedrock/read-stream.js";
import type { FrameReader } from "./frame-reader.js";

/** Turns one message of Amazon's event stream into a frame. Its name is only in its headers. */
export function readBedrockMessage(reader: FrameReader, headers: Map<string, string>, payload: string): void {
  const event = parseJson(payload);
  const name = headers.get(":event-type") ?? "";
  const failure = headers.get(":exception-type") ?? headers.get(":error-code");
  if (failure !== undefined || (headers.get(":message-type") ?? "event") !== "event") {
    const detail = headers.get(":error-message") ?? string(object(event).message);
    reader.fail(failedFinish(failure ?? "error", object(event), detail));
    return;
  }
  // InvokeModelWithResponseStream carries the model's own wire, one event to a chunk.
  const inner = name === "chunk" ? blobBytes(object(event).bytes) : undefined;
  if (inner !== undefined) {
    reader.expectInnerWire();
    reader.frame(decodeUtf8(Uint8Array.from(inner, (byte) => byte.charCodeAt(0))));
  } else if (isObject(event)) {
    reader.read({ [name]: event }, "");
  } else {
    reader.malformed(payload);
  }
}
