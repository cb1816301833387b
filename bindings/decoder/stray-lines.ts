import { reportsError } from "../codec/provider-error.js";
import { JsonScanner } from "../engines/framing/json-scanner.js";
import { isObject, type JsonObject, parseJson } from "../util/json.js";

const MAX_ERROR_LENGTH = 65536;
const ERROR_FIELD = "error:";

/** Looks for an error among the lines of an SSE body that are not SSE: bare JSON, or an `error:` field. */
export class StrayLines {
  private json = "";
  /** Present inside an object that spans lines. */
  private scanner: JsonScanner | undefined;

  /** The error that this line completes, if any. */
  read(line: string): JsonObject | undefined {
    if (line.startsWith(ERROR_FIELD)) {
      const text = line.slice(ERROR_FIELD.length).trim();
      const value = parseJson(text);
      return isObject(value) && reportsError(value) ? value : { error: value ?? text };
    }
    if (line.startsWith("{") || (!this.scanner && line.trimStart().startsWith("{"))) {
      this.scanner = new JsonScanner();
      this.json = "";
    }
    if (!this.scanner) return undefined;
    this.json += line;
    if (!this.scanner.closesIn(line) && this.json.length < MAX_ERROR_LENGTH) return undefined;
    const value = parseJson(this.json);
    this.scanner = undefined;
    this.json = "";
    return isObject(value) && reportsError(value) ? value : undefined;
  }
}
