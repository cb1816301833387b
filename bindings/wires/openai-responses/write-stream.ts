import { type Block, type Ending, type Origin, statedOrigin } from "../../codec/answer/answer.js";
import type { ClientError } from "../../codec/answer/client-error.js";
import { FRAGMENT, type FrameTemplate, StreamWriter, sse, templateOf } from "../../codec/answer/stream-writer.js";
import { count, object, string } from "../../codec/fields.js";
import type { JsonObject } from "../../util/json.js";
import { FollowedItems } from "./followed-items.js";
import { failedError, responsesError } from "./write-error.js";
import { endingFields, itemIdOf, itemOf, partOf, responseFields } from "./write-response.js";

/** For each kind of block: the stem of its text's events, the member that holds that text, and the stem of its part's. */
const EVENTS = {
  text: { stem: "output_text", member: "text", part: "content_part" },
  refusal: { stem: "refusal", member: "refusal", part: "content_part" },
  reasoning: { stem: "reasoning_summary_text", member: "text", part: "reasoning_summary_part" },
  call: { stem: "function_call_arguments", member: "arguments" },
} as const;

export class ResponsesStreamWriter extends StreamWriter {
  private response: object | undefined;
  /** The last event restates them all. */
  private readonly items: object[] = [];
  /** The index of the open item. */
  private index = 0;
  /** Present once an upstream's frames have been followed. */
  private followed: FollowedItems | undefined;
  private itemId = "";
  /** The open block, until its first delta announces its part. Reasoning that is only encrypted never has one. */
  private lacksPart: Block | undefined;

  override get needsStart(): boolean {
    return !this.response;
  }

  start(origin: Origin): void {
    if (this.response) return;
    this.response = responseFields(origin);
    this.send("created", { response: this.response });
    this.send("in_progress", { response: this.response });
  }

  open(block: Block): FrameTemplate | undefined {
    const continued = this.followed?.continuedBy(block);
    if (continued) {
      [this.index, this.itemId] = [continued.index, string(continued.item.id)];
      this.lacksPart = continued.parts.length === 0 ? block : undefined;
      if (!continued.hasPlainParts) return undefined;
    } else {
      this.closeFollowed();
      this.itemId = itemIdOf(block);
      this.lacksPart = block;
      const item = itemOf(this.itemId, block, "in_progress");
      this.index = this.items.push(item) - 1;
      this.send("output_item.added", { output_index: this.index, item });
    }
    if (block.kind === "call" && block.customInput !== undefined) return undefined;
    const type = `response.${EVENTS[block.kind].stem}.delta`;
    const { prefix } = templateOf(sse({ type, ...this.place(block), delta: FRAGMENT }, type));
    const infix = `"${block.kind === "text" ? ',"logprobs":[]' : ""},"sequence_number":`;
    return { prefix, infix, numbered: true, suffix: "}\n\n" };
  }

  override delta(template: FrameTemplate, text: string): void {
    const block = this.lacksPart;
    this.lacksPart = undefined;
    if (block && block.kind !== "call") {
      this.send(`${EVENTS[block.kind].part}.added`, { ...this.place(block), part: partOf(block.kind, "") });
    }
    super.delta(template, text);
  }

  close(block: Block): void {
    const { stem, member } = EVENTS[block.kind];
    const place = this.place(block);
    const continued = this.followed?.take(this.index);
    if (block.kind !== "call") {
      if (block.text !== "" && continued?.hasPlainParts !== false) {
        this.send(`${stem}.done`, { ...place, [member]: block.text, ...(block.kind === "text" && { logprobs: [] }) });
        this.send(`${EVENTS[block.kind].part}.done`, { ...place, part: partOf(block.kind, block.text) });
      }
    } else if (block.customInput === undefined) {
      this.send(`${stem}.done`, { ...place, [member]: block.text, name: block.name });
    } else {
      this.send("custom_tool_call_input.delta", { ...place, delta: block.customInput });
      this.send("custom_tool_call_input.done", { ...place, input: block.customInput });
    }
    this.finishItem(this.index, {
      ...continued?.item,
      ...itemOf(this.itemId, block, "completed"),
      ...continued?.partsWith(block),
    });
  }

  /** Codex runs a call at `output_item.done` whatever its status, so the item appears only in the last event. */
  override abandon(block: Block): void {
    const continued = this.followed?.take(this.index);
    this.items[this.index] = { ...itemOf(this.itemId, block, "incomplete"), ...continued?.partsWith(block) };
  }

  finish(ending: Ending): void {
    const fields = endingFields(ending);
    this.closeFollowed();
    this.send(fields.status, { response: { ...this.response, ...fields, output: this.items } });
  }

  /** The SDK rejects only on `error`, by its flat members or its nested ones. Codex reads only `response.failed`. */
  fail(failure: ClientError): void {
    const nested = responsesError(failure);
    this.output.writeText(sse({ ...nested, type: "error", error: nested, sequence_number: this.sequence++ }, "error"));
    if (!this.response) return;
    const error = failedError(failure);
    this.send("failed", { response: { ...this.response, status: "failed", error, output: this.items } });
  }

  /** Comments do not reset Codex's idle timer. This event replaces the SDK's snapshot, so it restates the output. */
  override keepAlive(open: Block | undefined): void {
    if (!this.response) {
      this.start(statedOrigin(this.options.model, ""));
      return;
    }
    const output = [...this.items];
    const continued = open && this.followed?.continuedBy(open);
    if (continued) output[continued.index] = { ...continued.item, ...continued.partsWith(open) };
    else if (open && this.itemId) output[this.index] = itemOf(this.itemId, open, "in_progress");
    // Among an upstream's own frames, a number would repeat one of theirs.
    const sequence_number = this.followed ? undefined : this.sequence++;
    const type = "response.in_progress";
    this.output.writeText(sse({ type, response: { ...this.response, output }, sequence_number }, type));
  }

  override follow(frame: JsonObject): boolean {
    const { needsStart } = this;
    this.followed ??= new FollowedItems(this.items);
    this.followed.follow(frame);
    if (typeof frame.sequence_number === "number") this.sequence = count(frame.sequence_number) + 1;
    if (frame.type !== "response.created") return true;
    const { model, id } = object(frame.response);
    this.response = responseFields(statedOrigin(model, id));
    return needsStart;
  }

  private closeFollowed(): void {
    for (const { index, item } of this.followed?.takeAll() ?? []) this.finishItem(index, item);
  }

  private finishItem(output_index: number, item: object): void {
    this.items[output_index] = item;
    this.send("output_item.done", { output_index, item });
  }

  private place({ kind }: Block): object {
    const part = kind === "call" ? undefined : { [kind === "reasoning" ? "summary_index" : "content_index"]: 0 };
    return { item_id: this.itemId, output_index: this.index, ...part };
  }

  private send(name: string, fields: object): void {
    const type = `response.${name}`;
    this.output.writeText(sse({ type, ...fields, sequence_number: this.sequence++ }, type));
  }
}
