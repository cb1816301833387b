import { Encoder, errorCode, FRAGMENT, type Origin, sse, templateOf } from "../../codec/stream-writer.js";
import type { FrameTemplate } from "../../engines/engine.js";
import { type Block, type Call, madeUpId, type Words } from "../../gateway/blocks.js";
import type { FinishReason, Usage } from "../../model/final.js";
import type { FatalError } from "../../model/stream-error.js";

type Status = "in_progress" | "completed" | "incomplete";

/** For each kind of block: the stem of its events, and the member that holds its whole text. */
const STREAMS = {
  text: ["output_text", "text"],
  refusal: ["refusal", "refusal"],
  reasoning: ["reasoning_summary_text", "text"],
  call: ["function_call_arguments", "arguments"],
} as const;
const INCOMPLETE_REASONS = { length: "max_output_tokens", "content-filter": "content_filter" };

function partOf({ kind, written: text }: Words): object {
  if (kind === "reasoning") return { type: "summary_text", text };
  return kind === "refusal" ? { type: "refusal", refusal: text } : { type: "output_text", text, annotations: [] };
}

function partEvent({ kind }: Words): string {
  return kind === "reasoning" ? "reasoning_summary_part" : "content_part";
}

/** Reasoning that is only encrypted has no summary. */
function hasPart(block: Block): block is Words {
  return block.kind !== "call" && block.written + block.unwritten !== "";
}

function callItem(id: string, call: Call, status: Status): object {
  return { id, type: "function_call", status, call_id: call.id, name: call.name, arguments: call.written };
}

function wordsItem(id: string, block: Words, status: Status): object {
  const parts = block.written === "" ? [] : [partOf(block)];
  if (block.kind !== "reasoning") return { id, type: "message", role: "assistant", status, content: parts };
  const sealed = block.whole?.content.find((piece) => piece.type === "encrypted");
  return { id, type: "reasoning", summary: parts, encrypted_content: sealed?.data };
}

export class ResponsesEncoder extends Encoder {
  private response: object | undefined;
  private readonly output: object[] = [];
  private itemId = "";

  start({ responseId, model }: Origin): void {
    const id = responseId || madeUpId("resp_");
    const unfinished = { status: "in_progress", error: null, incomplete_details: null, output: [], usage: null };
    this.response = { id, object: "response", created_at: Math.floor(Date.now() / 1000), model, ...unfinished };
    this.send("created", { response: this.response });
    this.send("in_progress", { response: this.response });
  }

  open(block: Block): FrameTemplate {
    if (block.kind === "call") this.itemId = block.itemId ?? madeUpId("fc_");
    else this.itemId = block.providerId ?? madeUpId(block.kind === "reasoning" ? "rs_" : "msg_");
    this.send("output_item.added", { output_index: this.output.length, item: this.item(block, "in_progress") });
    const place = this.place(block);
    if (hasPart(block)) this.send(`${partEvent(block)}.added`, { ...place, part: partOf(block) });
    const type = `response.${STREAMS[block.kind][0]}.delta`;
    const { prefix } = templateOf(sse({ type, ...place, delta: FRAGMENT }, type));
    const infix = `"${block.kind === "text" ? ',"logprobs":[]' : ""},"sequence_number":`;
    return { prefix, infix, numbered: true, suffix: "}\n\n" };
  }

  close(block: Block): void {
    const [stem, member] = STREAMS[block.kind];
    const place = this.place(block);
    const isCall = block.kind === "call";
    const isCut = isCall && block.failed;
    if (isCall ? !isCut : hasPart(block)) {
      const more = isCall ? { name: block.name } : block.kind === "text" && { logprobs: [] };
      this.send(`${stem}.done`, { ...place, [member]: block.written, ...more });
    }
    if (hasPart(block)) this.send(`${partEvent(block)}.done`, { ...place, part: partOf(block) });
    const item = { ...this.item(block, isCut ? "incomplete" : "completed"), ...(isCall && block.extras) };
    this.send("output_item.done", { output_index: this.output.push(item) - 1, item });
  }

  finish(reason: FinishReason, native: string, usage: Usage): void {
    const counts = {
      input_tokens: usage.inputTokens,
      input_tokens_details: { cached_tokens: usage.cachedInputTokens, cache_write_tokens: usage.cacheWriteTokens },
      output_tokens: usage.outputTokens,
      output_tokens_details: { reasoning_tokens: usage.reasoningTokens },
      total_tokens: usage.totalTokens,
    };
    const isWhole = reason === "stop" || reason === "tool-calls";
    const status = isWhole ? "completed" : "incomplete";
    const incomplete_details = isWhole ? null : { reason: reason === "other" ? native : INCOMPLETE_REASONS[reason] };
    this.send(status, {
      response: { ...this.response, status, incomplete_details, output: this.output, usage: counts },
    });
  }

  /** The SDK rejects only on `error`, in one place by its flat members and in another by the nested ones. */
  fail(fatal: FatalError): void {
    const error = { code: errorCode(fatal), message: fatal.message };
    const nested = { type: "server_error", ...error, param: null };
    this.outbox.writeText(sse({ ...nested, type: "error", error: nested, sequence_number: this.sequence++ }, "error"));
    const { response, output } = this;
    if (response) this.send("failed", { response: { ...response, status: "failed", error, output } });
  }

  private item(block: Block, status: Status): object {
    return block.kind === "call" ? callItem(this.itemId, block, status) : wordsItem(this.itemId, block, status);
  }

  private place({ kind }: Block): object {
    const part = kind === "call" ? undefined : { [kind === "reasoning" ? "summary_index" : "content_index"]: 0 };
    return { item_id: this.itemId, output_index: this.output.length, ...part };
  }

  private send(name: string, fields: object): void {
    const type = `response.${name}`;
    this.outbox.writeText(sse({ type, ...fields, sequence_number: this.sequence++ }, type));
  }
}
