import { Refusal } from "./refusal.js";

const BUSY_RETRY_MS = 1000;
const MAX_SPARES = 16;
const SPARE_BYTES = { min: 2 ** 15, max: 2 ** 20 };

/**
 * The buffers in which one gateway holds its requests' bodies. Some are used again, since V8 counts every new one
 * towards its next full collection.
 */
export class BodyMemory {
  private held = 0;
  private readonly spares: Uint8Array[] = [];

  constructor(private readonly heldBytes: number) {}

  /** A copy of `buffer` with at least this capacity. What follows the copied bytes may be another request's. */
  grow(buffer: Uint8Array, capacity: number): Uint8Array {
    const others = this.held - buffer.length;
    // A body leaves as much room as it takes, so that large ones cannot shut out small ones.
    if (others > 0 && others + 2 * capacity > this.heldBytes) {
      throw new Refusal(503, "server", "busy", "The gateway holds too many requests. Try again", BUSY_RETRY_MS);
    }
    const at = this.spares.findIndex(({ length }) => length >= capacity && length <= 2 * capacity);
    const grown = at < 0 ? new Uint8Array(capacity) : (this.spares.splice(at, 1)[0] as Uint8Array);
    grown.set(buffer);
    this.held = others + grown.length;
    return grown;
  }

  /** `isUnread` says that nothing will read the buffer again. */
  free(buffer: Uint8Array, isUnread: boolean): void {
    const { length } = buffer;
    this.held -= length;
    if (!isUnread || length < SPARE_BYTES.min || length > SPARE_BYTES.max) return;
    if (this.spares.push(buffer) > MAX_SPARES) this.spares.shift();
  }
}
