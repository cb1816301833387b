import { PRELUDE_BYTES } from "../../assembly/abi.js";
import { object } from "../codec/fields.js";
import { isObject, type JsonObject, parseJson } from "../util/json.js";
import { decodeUtf8 } from "../util/utf8.js";
import { unwrapEvent } from "./logged-event.js";
import type { CaptureRecord } from "./records.js";
import { DONE, factsOf, type WireFacts } from "./registry.js";
import type { Framing } from "./stream-tracker.js";

/** A record, and what it says. */
export interface Entry extends CaptureRecord {
  /** The line or object. For a binary message, its payload. */
  text: string;
  /** Set on a record that could be a frame of a stream. */
  framing?: Framing;
  /** The frame's event, out of any wrapper. */
  event?: JsonObject;
  /** Whether `event` is what `text` parses to. */
  isVerbatim?: boolean;
  facts?: WireFacts | undefined;
}

const DATA_FIELD = /^(data:\s*)+/;
const DONE_LINE = /^"?\[DONE\]"?\s*$/;
const CRC_BYTES = 4;

function framed(record: CaptureRecord, text: string, framing: Framing, value: unknown): Entry {
  if (!isObject(value)) return { ...record, text, framing };
  const event = unwrapEvent(value);
  return { ...record, text, framing, event, isVerbatim: event === value, facts: factsOf(event) };
}

/** The decoder checks the message. Here its name is enough, which follows its header's name, type and length. */
function readMessage(record: CaptureRecord): Entry {
  const { bytes } = record;
  const payloadStart = PRELUDE_BYTES + new DataView(bytes.buffer, bytes.byteOffset).getUint32(4);
  const headers = decodeUtf8(bytes.subarray(PRELUDE_BYTES, payloadStart));
  const [, name = "error"] = /:event-type.{3}(\w+)/s.exec(headers) ?? [];
  const text = decodeUtf8(bytes.subarray(payloadStart, -CRC_BYTES));
  return framed(record, text, "binary", { [name]: object(parseJson(text)) });
}

export function readEntry(record: CaptureRecord): Entry {
  if (record.kind === "message") return readMessage(record);
  if (record.kind === "blank") return { ...record, text: "" };
  const text = decodeUtf8(record.bytes);
  if (record.kind === "object") return framed(record, text, "json", parseJson(text));
  const data = text.replace(DATA_FIELD, "");
  const framing = data === text ? "json" : "sse";
  if (DONE_LINE.test(data)) return { ...record, text, framing, facts: DONE };
  return framing === "sse" ? framed(record, text, framing, parseJson(data)) : { ...record, text };
}
