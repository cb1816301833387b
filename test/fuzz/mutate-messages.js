// Mutations of Bedrock's messages. Most keep the checksums right, since a wrong one ends the stream.
import { crc32 } from "node:zlib";
import { toBytes } from "./subjects.js";

const word = (value) => String.fromCharCode(value >>> 24, (value >>> 16) & 255, (value >>> 8) & 255, value & 255);
const withChecksum = (text) => text + word(crc32(toBytes(text)));
const header = (name, typed) => String.fromCharCode(name.length) + name + typed;
const string = (text) => `\x07\0${String.fromCharCode(text.length)}${text}`;

const HEADERS = [
  ...["contentBlockDelta", "contentBlockStop", "chunk", "other"].map((name) => header(":event-type", string(name))),
  ...["event", "exception", "error"].map((type) => header(":message-type", string(type))),
  header(":exception-type", string("throttlingException")),
  header("flag", "\0"),
  header("count", "\x04\0\0\0\x01"),
  header("blob", "\x06\0\x02{\n"),
  header("unknown", "\x0a"),
  header("overlong", "\x07\xff\xff"),
];

/** `mutatePayload` is the mutator of text frames. */
export function mutateMessage(message, mutatePayload, random) {
  const at = random(message.length || 1);
  const form = random(16);
  if (form === 0 || message.length < 16)
    return message.slice(0, at) + "\0x\xff".slice(random(4)).slice(0, 1) + message.slice(at + 1);
  const end = 12 + toBytes(message).readUInt32BE(4);
  let [headers, payload] = [message.slice(12, end), message.slice(end, -4)];
  const other = HEADERS[random(HEADERS.length)];
  if (form < 5) headers = [headers + other, other + headers, other, headers.slice(0, at)][form - 1];
  else payload = mutatePayload(payload, random);
  return withChecksum(
    withChecksum(word(16 + headers.length + payload.length) + word(headers.length)) + headers + payload,
  );
}
