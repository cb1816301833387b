import { callLabel, count, object, string, tokens } from "../../codec/fields.js";
import { FinishReasons } from "../../codec/finish-reasons.js";
import { type MessageSink, passUnknownEvent } from "../../codec/message-sink.js";
import { failedFinish } from "../../codec/provider-error.js";
import {
  deltaPaths,
  NO_DELTA,
  type ReaderContext,
  type StreamFormat,
  type StreamReader,
} from "../../codec/stream-reader.js";
import type { DeltaPaths } from "../../engines/fast-path.js";
import { isObject, type JsonObject } from "../../util/json.js";

const REASONS = /* @__PURE__ */ new FinishReasons({ stop: "complete", "tool-calls": "tool_call", failure: "timeout" });

const PINNED = ["index"];
const CONTENT = /* @__PURE__ */ deltaPaths(["delta.message.content.text", "delta.message.content.thinking"], PINNED);
const PLAN = /* @__PURE__ */ deltaPaths(["delta.message.tool_plan"], PINNED);
const ARGUMENTS = /* @__PURE__ */ deltaPaths(["delta.message.tool_calls.function.arguments"], PINNED);
const PLAN_KEY = "plan";

/** Content, calls and citations each count their indexes from 0, as the accumulator's kinds of key do. */
class CohereReader implements StreamReader {
  private planning = false;
  /** The `callLabel` of the latest call, until a call ends. */
  private openCall = "";

  constructor(
    private readonly sink: MessageSink,
    private readonly context: ReaderContext,
  ) {}

  read(frame: JsonObject): DeltaPaths | undefined {
    const { sink } = this;
    const { type } = frame;
    const index = count(frame.index);
    const delta = object(object(frame.delta).message);
    if (this.planning && type !== "tool-plan-delta") {
      this.planning = false;
      sink.reasoning.end(PLAN_KEY);
    }
    const call = object(delta.tool_calls);
    const { name, arguments: fragment } = object(call.function);
    switch (type) {
      case "content-start":
      case "content-delta": {
        const { thinking, text } = object(delta.content);
        if (thinking) sink.reasoning.append(index, string(thinking));
        sink.text.append(index, string(text));
        return CONTENT;
      }
      case "tool-plan-delta":
        if (!this.planning) sink.reasoning.open(PLAN_KEY, undefined, { toolPlan: true });
        this.planning = true;
        sink.reasoning.append(PLAN_KEY, string(delta.tool_plan));
        return PLAN;
      case "tool-call-start": {
        const label = callLabel(index, call.id, name);
        if (label !== this.openCall) sink.calls.end(index, "undecided");
        this.openCall = label;
        sink.calls.update(index, { name: string(name), callId: string(call.id) });
        sink.calls.append(index, this.context.argumentText(fragment));
        break;
      }
      case "tool-call-delta":
        if (name || call.id) sink.calls.update(index, { name: string(name), callId: string(call.id) });
        if (fragment === undefined) sink.damageOpenParts();
        sink.calls.append(index, this.context.argumentText(fragment));
        return typeof fragment === "string" ? ARGUMENTS : undefined;
      case "tool-call-end":
        this.openCall = "";
        sink.calls.end(index, "undecided");
        break;
      case "content-end":
        sink.reasoning.end(index);
        break;
      case "citation-start": {
        const citation = object(delta.citations);
        const citesText =
          typeof citation.content_index === "number" && (citation.type ?? "TEXT_CONTENT") === "TEXT_CONTENT";
        sink.text.annotate(citesText ? count(citation.content_index) : undefined, { citations: [citation] });
        break;
      }
      case "citation-end":
        return NO_DELTA;
      case "message-start":
        sink.messageId = string(frame.id);
        break;
      case "message-end":
        this.finish(object(frame.delta));
        break;
      default:
        passUnknownEvent(sink, frame);
    }
    return undefined;
  }

  private finish(outcome: JsonObject): void {
    const { sink } = this;
    const usage = object(outcome.usage);
    // Billed units are far smaller than tokens, so the two are never mixed.
    const counters = usage.tokens ?? usage.billed_units;
    if (isObject(counters)) {
      sink.reportUsage({
        inputTokens: tokens(counters.input_tokens),
        outputTokens: tokens(counters.output_tokens),
        cachedInputTokens: counters === usage.tokens ? tokens(usage.cached_tokens) : 0,
        reasoningTokens: tokens(counters.reasoning_tokens),
      });
    }
    const native = string(outcome.finish_reason);
    const detail = string(outcome.error);
    if (detail || REASONS.isFailure(native)) sink.fail(failedFinish(native || "ERROR", outcome, detail));
    else sink.complete({ reason: REASONS.normalize(native), native, raw: outcome });
  }
}

export const cohere: StreamFormat = {
  recognizes: ({ type }) => /^(message-start|content-(start|delta)|tool-(plan-delta|call-start))$/.test(string(type)),
  createReader: (sink, context) => new CohereReader(sink, context),
};
