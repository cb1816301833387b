import type { Budget } from "../accumulator/budget.js";
import type { JsonObject, JsonValue } from "../util/json.js";
import { quoteLongNumbers } from "../util/json-text.js";

const MAX_COPIED_STRING = 256;

type Container = Record<string, JsonValue>;
/** A frame's containers, mapped to their copies in which long numbers are strings. */
type ExactCopies = Map<JsonValue, JsonValue>;

/** Whether the value holds a number with more digits, or a larger size, than a double is sure to keep. */
function mayBeRounded(value: JsonValue): boolean {
  if (typeof value === "number") return Math.abs(value) >= 1e15 || (!Number.isInteger(value) && `${value}`.length > 16);
  if (typeof value !== "object" || value === null) return false;
  if (Array.isArray(value)) return value.some(mayBeRounded);
  for (const key in value) if (mayBeRounded(value[key] as JsonValue)) return true;
  return false;
}

function pair(value: JsonValue, exact: JsonValue, copies: ExactCopies): ExactCopies {
  if (typeof value === "object" && value !== null) {
    copies.set(value, exact);
    for (const [key, member] of Object.entries(value)) pair(member, (exact as Container)[key] as JsonValue, copies);
  }
  return copies;
}

function write(value: JsonValue, exact: JsonValue | undefined): string {
  if (typeof value === "number" && typeof exact === "string") return exact;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const isArray = Array.isArray(value);
  // Appending copies nothing, where `join` would copy a long string once for each level.
  let members = "";
  for (const [key, member] of Object.entries(value)) {
    members += (members && ",") + (isArray ? "" : `${JSON.stringify(key)}:`) + write(member, (exact as Container)[key]);
  }
  return isArray ? `[${members}]` : `{${members}}`;
}

/** Writes values of one frame as JSON. Parsing rounded any big integer, so its digits come from the frame's text. */
export class ArgumentText {
  private copies: ExactCopies | undefined;

  /** `source` is `""` for a frame that came already parsed. */
  constructor(
    private readonly budget: Budget,
    private readonly frame: JsonObject,
    private readonly source: string,
  ) {}

  of(value: JsonValue): string {
    const { budget, frame, source } = this;
    budget.checkBeforeCopy(value);
    if (source === "" || typeof value !== "object" || !mayBeRounded(value)) return JSON.stringify(value);
    if (!this.copies) {
      budget.check(frame);
      this.copies = pair(frame, JSON.parse(quoteLongNumbers(source, MAX_COPIED_STRING)), new Map());
    }
    const exact = this.copies.get(value);
    return exact === undefined ? JSON.stringify(value) : write(value, exact);
  }
}
