import * as abi from "../../../assembly/abi.js";
import { isObject, type JsonObject, type JsonValue, parseJson } from "../../util/json.js";
import { decodeUtf8 } from "../../util/utf8.js";
import type { Memory } from "./memory.js";

const LARGE_FRAME = 512;

/** The host's half of `assembly/long-strings.ts`. The strings are one stream's, until another stream has a large frame. */
export class LongStrings {
  private owner = 0;
  private top = abi.LONG_STRINGS;
  private readonly byMarker = new Map<string, string>();

  constructor(private readonly memory: Memory) {}

  /** The frame as `JSON.parse` would give it, with its skeleton's text, or `undefined` if this is no way to get it. */
  parse(stream: number, start: number, length: number): [frame: JsonObject, skeleton: string] | undefined {
    if (length < LARGE_FRAME) return undefined;
    const { memory } = this;
    // An entry's header and padding are small beside its string, so twice the frame is ample room.
    if (stream !== this.owner || this.top + 2 * length > abi.HEAP) this.release(this.owner);
    this.owner = stream;
    const count = memory.exports.extractLongStrings(start, start + length, this.top);
    if (count === 0) return undefined;
    this.top = memory.word(abi.LONG_STRINGS_END);
    const skeleton = decodeUtf8(memory.span(abi.TEXT, memory.word(abi.SKELETON_LENGTH)));
    const frame = parseJson(skeleton);
    if (!isObject(frame)) return undefined;
    this.restore(frame, count);
    return [frame, skeleton];
  }

  release(stream: number): void {
    if (stream !== this.owner || this.top === abi.LONG_STRINGS) return;
    this.top = abi.LONG_STRINGS;
    this.byMarker.clear();
  }

  private restore(frame: JsonObject, count: number): void {
    // No recursion, since the frame's depth has not been checked.
    const containers: JsonValue[] = [frame];
    for (let left = count, at = 0; left > 0 && at < containers.length; at++) {
      const container = containers[at] as JsonObject;
      for (const key of Object.keys(container)) {
        const member = container[key];
        if (typeof member === "object" && member !== null) {
          containers.push(member);
        } else if (typeof member === "string" && member.charCodeAt(0) === 0) {
          container[key] = this.stringAt(member);
          left--;
        }
      }
    }
  }

  private stringAt(marker: string): string {
    let text = this.byMarker.get(marker);
    if (text === undefined) {
      const entry = Number(marker.slice(1));
      text = decodeUtf8(this.memory.span(entry + 4, this.memory.word(entry >> 2)));
      this.byMarker.set(marker, text);
    }
    return text;
  }
}
