import type { Block, Ending, Origin } from "../../codec/answer/answer.js";
import type { ClientError } from "../../codec/answer/client-error.js";
import { openaiError } from "../../codec/answer/openai-error.js";
import { FRAGMENT, type FrameTemplate, StreamWriter, sse, templateOf } from "../../codec/answer/stream-writer.js";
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
  /** The items before the open one. The last event restates them all. */
  private readonly items: object[] = [];
  private itemId = "";
  /** The open block, until its first delta announces its part. Reasoning that is only encrypted never has one. */
  private lacksPart: Block | undefined;

  start(origin: Origin): void {
    this.response = responseFields(origin);
    this.send("created", { response: this.response });
    this.send("in_progress", { response: this.response });
  }

  open(block: Block): FrameTemplate | undefined {
    this.itemId = itemIdOf(block);
    this.lacksPart = block;
    const item = itemOf(this.itemId, block, "in_progress");
    this.send("output_item.added", { output_index: this.items.length, item });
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
    if (block.kind !== "call") {
      if (block.text !== "") {
        this.send(`${stem}.done`, { ...place, [member]: block.text, ...(block.kind === "text" && { logprobs: [] }) });
        this.send(`${EVENTS[block.kind].part}.done`, { ...place, part: partOf(block.kind, block.text) });
      }
    } else if (block.customInput === undefined) {
      this.send(`${stem}.done`, { ...place, [member]: block.text, name: block.name });
    } else {
      this.send("custom_tool_call_input.delta", { ...place, delta: block.customInput });
      this.send("custom_tool_call_input.done", { ...place, input: block.customInput });
    }
    const item = itemOf(this.itemId, block, "completed");
    this.send("output_item.done", { output_index: this.items.push(item) - 1, item });
  }

  /** Codex runs a call at `output_item.done` whatever its status, so the item appears only in the last event. */
  abandon(block: Block): void {
    this.items.push(itemOf(this.itemId, block, "incomplete"));
  }

  finish(ending: Ending): void {
    const fields = endingFields(ending);
    this.send(fields.status, { response: { ...this.response, ...fields, output: this.items } });
  }

  /** The SDK rejects only on `error`, by its flat members or its nested ones. Codex reads only `response.failed`. */
  fail(failure: ClientError): void {
    const nested = openaiError(failure);
    this.output.writeText(sse({ ...nested, type: "error", error: nested, sequence_number: this.sequence++ }, "error"));
    if (!this.response) return;
    // Of the codes that make Codex stop retrying, this is the one for a request that can never succeed.
    const isHopeless = ["content-filter", "invalid-request", "signature"].includes(failure.kind);
    const error = { code: isHopeless ? "invalid_prompt" : nested.code, message: nested.message };
    this.send("failed", { response: { ...this.response, status: "failed", error, output: this.items } });
  }

  /** Comments do not reset Codex's idle timer. This event replaces the SDK's snapshot, so it restates the output. */
  override keepAlive(open: Block | undefined): void {
    const output = open ? [...this.items, itemOf(this.itemId, open, "in_progress")] : this.items;
    this.send("in_progress", { response: { ...this.response, output } });
  }

  private place({ kind }: Block): object {
    const part = kind === "call" ? undefined : { [kind === "reasoning" ? "summary_index" : "content_index"]: 0 };
    return { item_id: this.itemId, output_index: this.items.length, ...part };
  }

  private send(name: string, fields: object): void {
    const type = `response.${name}`;
    this.output.writeText(sse({ type, ...fields, sequence_number: this.sequence++ }, type));
  }
}
