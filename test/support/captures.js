// Synthetic captures, as curl, a logger and a browser write them.
import { concat, utf8 } from "./bodies.js";
import { syntheticEvents } from "./synthetic.js";

export const joined = (...pieces) => concat(pieces.map((piece) => (typeof piece === "string" ? utf8(piece) : piece)));

/** The output of `curl -i`. */
export function curled(status, headers, body = "") {
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  return joined(`HTTP/${status}\r\n`, ...lines, "\r\n", body);
}

/** The events that an SDK gives for a turn, which never include `[DONE]`. */
export const sdkEvents = (wire, turn) => syntheticEvents(wire, turn).filter((event) => event !== "[DONE]");
export const jsonl = (events) => events.map((event) => `${JSON.stringify(event)}\n`).join("");

export const KEY = "sk-made-up-0123456789";
const pairs = (record) => Object.entries(record).map(([name, value]) => ({ name, value }));

/** A string body is stored as text, and bytes as base64. */
export function harEntry(url, { method = "POST", sent = { model: "m" }, status = 200, headers = {}, body } = {}) {
  const content =
    body instanceof Uint8Array ? { text: Buffer.from(body).toString("base64"), encoding: "base64" } : { text: body };
  return {
    request: {
      method,
      url,
      headers: pairs({ authorization: `Bearer ${KEY}` }),
      postData: { text: JSON.stringify(sent) },
    },
    response: { status, headers: pairs({ ":status": `${status}`, ...headers }), content },
  };
}

export const har = (...entries) => JSON.stringify({ log: { version: "1.2", entries } }, null, 2);
