import { type JsonObject, type JsonValue, setMember } from "../util/json.js";

type Container = JsonValue[] | JsonObject;

/** A container whose closing bracket has not arrived. */
interface Level {
  readonly live: Container;
  /** The member being written: an index in an array, a key in an object. */
  slot: number | string;
}

function write(container: Container, slot: number | string, member: JsonValue): void {
  if (typeof slot === "number") (container as JsonValue[])[slot] = member;
  else setMember(container as JsonObject, slot, member);
}

function shallowCopy(container: Container): Container {
  return Array.isArray(container) ? container.slice() : { ...container };
}

/**
 * A JSON value that is written in document order, with copy-on-write snapshots.
 *
 * Only open containers change, so only they are ever copied. One that a snapshot has seen has a mirror, which takes
 * the same writes and stands for it in later snapshots. One that opens and closes between two snapshots is shared.
 */
export class GrowingValue {
  /** The root is the one element of an outer array, so that it needs no rules of its own. */
  private readonly holder: JsonValue[] = [];
  private top: Level = { live: this.holder, slot: 0 };
  private readonly levels = [this.top];
  /** The mirrors of the outermost levels, by depth. */
  private readonly mirrors: Container[] = [];
  /** Whether a caller holds the mirrors, which must then be copied before the next write. */
  private published = false;

  get value(): JsonValue | undefined {
    return this.holder[0];
  }

  get inside(): "array" | "object" | "root" {
    if (this.levels.length === 1) return "root";
    return typeof this.top.slot === "number" ? "array" : "object";
  }

  moveToKey(key: string): void {
    this.top.slot = key;
  }

  moveToNextElement(): void {
    this.top.slot = (this.top.live as JsonValue[]).length;
  }

  /** Writes the current member, over what it held. */
  set(member: JsonValue): void {
    const { top, mirrors } = this;
    write(top.live, top.slot, member);
    if (mirrors.length === 0) return;
    if (this.published) {
      this.published = false;
      for (let depth = 0; depth < mirrors.length; depth++) this.mirror(depth, mirrors[depth] as Container);
    }
    if (mirrors.length === this.levels.length) write(mirrors.at(-1) as Container, top.slot, member);
  }

  open(live: Container): void {
    this.set(live);
    this.top = { live, slot: Array.isArray(live) ? 0 : "" };
    this.levels.push(this.top);
  }

  close(): void {
    const { levels, mirrors } = this;
    if (mirrors.length === levels.length) mirrors.pop();
    levels.pop();
    this.top = levels[levels.length - 1] as Level;
  }

  snapshot(): JsonValue | undefined {
    const { levels, mirrors } = this;
    for (let depth = mirrors.length; depth < levels.length; depth++) this.mirror(depth, (levels[depth] as Level).live);
    this.published = true;
    return (mirrors[0] as JsonValue[])[0];
  }

  /** Makes a copy of `source` the mirror at `depth`. The mirror above it must be unpublished. */
  private mirror(depth: number, source: Container): void {
    const copy = shallowCopy(source);
    this.mirrors[depth] = copy;
    if (depth > 0) write(this.mirrors[depth - 1] as Container, (this.levels[depth - 1] as Level).slot, copy);
  }
}
