import { ARRAY, LEAF, TAG_BITS } from "../../../assembly/request/abi.js";
import { type JsonObject, type JsonValue, setMember } from "../../util/json.js";

const TAG_MASK = (1 << TAG_BITS) - 1;

/** Builds the value that a tape describes. `assembly/request/abi.ts` has the layout. */
export class SkeletonBuilder {
  /** How many keys the tape has had, repeated ones included. */
  keys = 0;

  constructor(
    private readonly tape: Int32Array,
    private at: number,
    private readonly leaves: JsonValue[],
  ) {}

  value(): JsonValue {
    const { tape, leaves } = this;
    const entry = tape[this.at++] as number;
    const number = entry >> TAG_BITS;
    if ((entry & TAG_MASK) === LEAF) return leaves[number] as JsonValue;
    if ((entry & TAG_MASK) === ARRAY) {
      const array = new Array<JsonValue>(number);
      for (let index = 0; index < number; index++) array[index] = this.value();
      return array;
    }
    const object: JsonObject = {};
    this.keys += number;
    for (let index = 0; index < number; index++) {
      setMember(object, leaves[(tape[this.at++] as number) >> TAG_BITS] as string, this.value());
    }
    return object;
  }
}
