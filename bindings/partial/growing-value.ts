import { type JsonObject, type JsonValue, setMember } from "../util/json.js";

type Container = JsonValue[] | JsonObject;

/** A container whose closing bracket has not arrived. */
interface OpenContainer {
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
 * Only open containers change, so only they are ever copied. A snapshot holds a copy of each open container, and later
 * writes go to both the container and a fresh copy. A container that closed before any snapshot saw it is never copied.
 */
export class GrowingValue {
  /** The value is the one element of this array, so that it is written like any other member. */
  private readonly root: JsonValue[] = [];
  private top: OpenContainer = { live: this.root, slot: 0 };
  private readonly stack = [this.top];
  /** The copies that snapshots show in place of the open containers, by depth. */
  private readonly copies: Container[] = [];
  /** Whether a snapshot holds the copies, which must then be replaced before the next write. */
  private copiesAreShared = false;

  get value(): JsonValue | undefined {
    return this.root[0];
  }

  get inside(): "array" | "object" | "root" {
    if (this.stack.length === 1) return "root";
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
    const { top, copies } = this;
    write(top.live, top.slot, member);
    if (copies.length === 0) return;
    if (this.copiesAreShared) {
      this.copiesAreShared = false;
      for (let depth = 0; depth < copies.length; depth++) this.copyInto(depth, copies[depth] as Container);
    }
    if (copies.length === this.stack.length) write(copies.at(-1) as Container, top.slot, member);
  }

  open(live: Container): void {
    this.set(live);
    this.top = { live, slot: Array.isArray(live) ? 0 : "" };
    this.stack.push(this.top);
  }

  close(): void {
    const { stack, copies } = this;
    if (copies.length === stack.length) copies.pop();
    stack.pop();
    this.top = stack[stack.length - 1] as OpenContainer;
  }

  snapshot(): JsonValue | undefined {
    const { stack, copies } = this;
    for (let depth = copies.length; depth < stack.length; depth++)
      this.copyInto(depth, (stack[depth] as OpenContainer).live);
    this.copiesAreShared = true;
    return (copies[0] as JsonValue[])[0];
  }

  /** Puts a copy of `source` at `depth`, and links it into its parent copy, which no snapshot may hold. */
  private copyInto(depth: number, source: Container): void {
    const copy = shallowCopy(source);
    this.copies[depth] = copy;
    if (depth > 0) write(this.copies[depth - 1] as Container, (this.stack[depth - 1] as OpenContainer).slot, copy);
  }
}
