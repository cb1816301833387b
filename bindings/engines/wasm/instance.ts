import { LongStrings } from "./long-strings.js";
import { Memory } from "./memory.js";

/** Memory never shrinks, so an instance past this size takes no new streams and goes when its last one does. */
const RETIREMENT_BYTES = 64 * 2 ** 20;

/** One Wasm instance, which serves many streams. */
export class Instance extends Memory {
  readonly longStrings = new LongStrings(this);
  streams = 0;
  trapped = false;

  get retired(): boolean {
    return this.trapped || this.bytes.length > RETIREMENT_BYTES;
  }
}
