import { JsonScanner } from "../../engines/framing/json-scanner.js";
import { decodeUtf8 } from "../../util/utf8.js";

/** Whether the bytes open a JSON object or array, and close it. */
export function closesJson(bytes: Uint8Array): boolean {
  const text = decodeUtf8(bytes);
  return /^\s*[{[]/.test(text) && new JsonScanner().closesIn(text);
}

/** The JSON text of `members`, which may not be empty, with one more member whose value is already JSON text. */
export function withJsonMember(members: object, key: string, json: string): string {
  return `${JSON.stringify(members).slice(0, -1)},${JSON.stringify(key)}:${json}}`;
}

/** Valid JSON has line breaks only between its tokens. They would end an SSE event. */
export function onOneLine(json: string): string {
  return json.replace(/[\r\n]/g, " ");
}

/** JSON allows these raw in a string, but a client that splits lines as Unicode does would cut the event there. */
export function escapeSeparators(json: string): string {
  return json.replace(/[\x85\u2028\u2029]/g, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
