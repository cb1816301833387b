import { type Limits, limitFault } from "../model/options.js";
import { copyJson, type JsonValue, parseJson } from "../util/json.js";
import { exceedsValues } from "../util/json-text.js";

/** What a table's entry costs besides its label. */
const ENTRY_BYTES = 64;
const PUNCTUATION_BYTES = 3;
const LARGE_BYTES = 1_048_576;
const RESERVE_BYTES = 65536;
const RESERVE_BYTES_PER_PART = 1024;

/** Holds one message to its limits. Going past one throws a `StreamFault`. */
export class Budget {
  private contentBytes = 0;
  private reservedBytes = 0;
  private parts = 0;
  private keptValues = 0;
  private previewedValues = 0;
  /** The values that the walk in `check` has visited, and about their size as JSON. */
  private visited = 0;
  private visitedBytes = 0;
  private enforcing = true;

  constructor(
    readonly limits: Limits,
    /** False when metering. */
    readonly keepsContent: boolean,
  ) {}

  /** The content bytes that the message may still gain. */
  get room(): number {
    return this.limits.contentBytes - this.contentBytes;
  }

  countPart(): void {
    if (++this.parts > this.limits.parts) this.exceed("parts");
  }

  spend(bytes: number): void {
    if (bytes > this.room) this.exceed("contentBytes");
    this.contentBytes += bytes;
  }

  /** Counts an entry that is held only to read the stream, such as an index or an id. Metering holds these too. */
  reserve(label = ""): void {
    const { limits } = this;
    this.reservedBytes += ENTRY_BYTES + label.length;
    const beyondAllowance = this.reservedBytes - RESERVE_BYTES;
    if (beyondAllowance > limits.parts * RESERVE_BYTES_PER_PART) this.exceed("parts");
    if (this.keepsContent && beyondAllowance > limits.contentBytes) this.exceed("contentBytes");
  }

  keepValues(count: number): void {
    this.keptValues += count;
    if (this.keptValues > this.limits.values) this.exceed("values");
  }

  /** Counts arguments that are parsed before their delivery, so that the limit on values stops that work too. */
  preview(value: JsonValue): void {
    this.previewedValues += this.check(value);
    if (this.previewedValues > this.limits.values) this.exceed("values");
  }

  /** Lets a stream that has failed hand over what it holds. */
  stopEnforcing(): void {
    this.enforcing = false;
  }

  /** As `parseJson`, but refuses first a text whose values would take far more memory than its bytes. */
  parse(text: string): JsonValue | undefined {
    if (exceedsValues(text, this.limits.values)) throw limitFault(this.limits, "values");
    return parseJson(text);
  }

  /** Every value that is handed on passes here first, since copying and serialising it recurse. Returns its size. */
  check(value: JsonValue | undefined): number {
    this.visited = 0;
    this.visitedBytes = 0;
    this.visit(value, this.limits.depth);
    return this.visited;
  }

  /** As `check`, and refuses a large value that could not be kept before a copy of it adds to the heap. */
  checkBeforeCopy(value: JsonValue): void {
    this.check(value);
    if (this.keepsContent && this.visitedBytes > Math.max(this.room, LARGE_BYTES)) this.exceed("contentBytes");
  }

  /** A private copy of a value for the message to keep. */
  admit<T extends JsonValue>(value: T): T {
    this.keepValues(this.check(value));
    this.spend(this.visitedBytes);
    return copyJson(value);
  }

  private visit(value: JsonValue | undefined, depth: number): void {
    if (++this.visited > this.limits.values) throw limitFault(this.limits, "values");
    this.visitedBytes += typeof value === "string" ? value.length + PUNCTUATION_BYTES : PUNCTUATION_BYTES;
    if (typeof value !== "object" || value === null) return;
    if (depth === 0) throw limitFault(this.limits, "depth");
    if (Array.isArray(value)) for (const element of value) this.visit(element, depth - 1);
    else {
      for (const key in value) {
        this.visitedBytes += key.length + PUNCTUATION_BYTES;
        this.visit(value[key], depth - 1);
      }
    }
  }

  private exceed(name: keyof Limits): void {
    if (this.enforcing) throw limitFault(this.limits, name);
  }
}
