import type { Block } from "../../codec/answer/answer.js";
import { count, list, object, string } from "../../codec/fields.js";
import type { JsonObject } from "../../util/json.js";
import { partOf } from "./write-response.js";

const ITEM_TYPES = { text: "message", refusal: "message", reasoning: "reasoning", call: "function_call" };

/** An item that an upstream's own frames have added and not yet closed, as the client has it. */
class OpenItem {
  readonly item: JsonObject;
  /** The member in which the latest part was announced. */
  private member: "content" | "summary";

  constructor(
    readonly index: number,
    added: JsonObject,
  ) {
    this.item = { ...added };
    this.member = added.type === "reasoning" ? "summary" : "content";
  }

  get parts(): JsonObject[] {
    return list(this.item[this.member]).map(object);
  }

  /** Whether its parts are those that the writer would have announced, so that it can add deltas. */
  get hasPlainParts(): boolean {
    return this.parts.length <= 1 && (this.item.type === "reasoning") === (this.member === "summary");
  }

  setPart(frame: JsonObject): void {
    const { summary_index, content_index, text, refusal } = frame;
    this.member = summary_index === undefined ? "content" : "summary";
    const { parts } = this;
    parts[count(summary_index ?? content_index)] = this.partOf(typeof refusal === "string", string(text ?? refusal));
    this.item[this.member] = parts;
  }

  /** The member that holds what it says, with the block's text in its last part. */
  partsWith({ kind, text }: Block): JsonObject {
    if (kind === "call") return { arguments: text };
    const earlier = this.parts.slice(0, -1);
    // A reasoning block has the text of all its item's parts.
    const start = kind === "reasoning" ? earlier.reduce((sum, part) => sum + string(part.text).length, 0) : 0;
    const last = this.parts.length > 0 || text ? [this.partOf(kind === "refusal", text.slice(start))] : [];
    return { ...(kind === "reasoning" && { summary: this.item.summary ?? [] }), [this.member]: [...earlier, ...last] };
  }

  private partOf(isRefusal: boolean, text: string): JsonObject {
    if (this.item.type !== "reasoning") return partOf(isRefusal ? "refusal" : "text", text);
    return this.member === "summary" ? partOf("reasoning", text) : { type: "reasoning_text", text };
  }
}

/** Keeps a writer's output in step with the upstream's own frames, which a keep-alive or a failure must restate. */
export class FollowedItems {
  private readonly open = new Map<number, OpenItem>();
  /** The item that the last frame was about, while it is open. */
  private latest: OpenItem | undefined;

  constructor(private readonly output: object[]) {}

  follow(frame: JsonObject): void {
    const { type, output_index: index, item } = frame;
    if (typeof index !== "number") return;
    if (type === "response.output_item.added") this.open.set(index, new OpenItem(index, object(item)));
    this.latest = this.open.get(index);
    if (!this.latest) return;
    this.output[index] = this.latest.item;
    if (type === "response.output_item.done") {
      this.output[index] = object(item);
      this.take(index);
    } else if (/^response\.(\w+_part\.added|(\w+_text|refusal)\.done)$/.test(string(type))) {
      this.latest.setPart(frame);
    }
  }

  continuedBy({ kind }: Block): OpenItem | undefined {
    return this.latest?.item.type === ITEM_TYPES[kind] ? this.latest : undefined;
  }

  /** Forgets an item, which the writer is closing. */
  take(index: number): OpenItem | undefined {
    const item = this.open.get(index);
    this.open.delete(index);
    if (item === this.latest) this.latest = undefined;
    return item;
  }

  takeAll(): OpenItem[] {
    return [...this.open.keys()].flatMap((index) => this.take(index) ?? []);
  }
}
