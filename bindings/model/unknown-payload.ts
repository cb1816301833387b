import type { JsonValue } from "../util/json.js";

/** Provider output that deltafold does not model. It may be huge or private, so it prints only its size. */
export class UnknownPayload {
  constructor(readonly value: JsonValue) {}

  toJSON(): JsonValue {
    return this.value;
  }

  toString(): string {
    return `UnknownPayload(${new TextEncoder().encode(JSON.stringify(this.value)).length} bytes)`;
  }

  // Node, Deno, Bun and workerd all look for this symbol.
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }
}
