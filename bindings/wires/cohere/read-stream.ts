import type { Message } from "../../accumulator/message.js";
import { deltaPaths, INERT, type WireAdapter, type WireDefinition } from "../../codec/adapter.js";
import { count, finishReasons, object, string } from "../../codec/fields.js";
import { failedFinish } from "../../codec/provider-error.js";
import type { DeltaPaths } from "../../engines/engine.js";
import { usageOf } from "../../model/final.js";
import { isObject, type JsonObject } from "../../util/json.js";

const finishReason = finishReasons({
  stop: ["COMPLETE", "STOP_SEQUENCE"],
  length: ["MAX_TOKENS"],
  "tool-calls": ["TOOL_CALL"],
});
const FAILURES = ["ERROR", "TIMEOUT"];

const reads = ["index"];
const CONTENT = deltaPaths(["delta.message.content.text", "delta.message.content.thinking"], reads);
const PLAN = deltaPaths(["delta.message.tool_plan"], reads);
const ARGUMENTS = deltaPaths(["delta.message.tool_calls.function.arguments"], reads);
const PLAN_KEY = "plan";

/** Content, calls and citations each count their indexes from 0, as the accumulator's kinds of key do. */
class CohereAdapter implements WireAdapter {
  private planning = false;

  constructor(private readonly message: Message) {}

  read(frame: JsonObject): DeltaPaths | undefined {
    const { message } = this;
    const { type } = frame;
    const index = count(frame.index);
    const delta = object(object(frame.delta).message);
    if (this.planning && type !== "tool-plan-delta") {
      this.planning = false;
      message.reasoning.end(PLAN_KEY);
    }
    const call = object(delta.tool_calls);
    switch (type) {
      case "content-start":
      case "content-delta": {
        const { thinking, text } = object(delta.content);
        if (thinking) message.reasoning.append(index, string(thinking));
        message.text.append(index, string(text));
        return CONTENT;
      }
      case "tool-plan-delta":
        if (!this.planning) message.reasoning.open(PLAN_KEY, undefined, { toolPlan: true });
        this.planning = true;
        message.reasoning.append(PLAN_KEY, string(delta.tool_plan));
        return PLAN;
      case "tool-call-start":
        message.calls.end(index, "undecided");
        message.calls.update(index, { name: string(object(call.function).name), callId: string(call.id) });
        message.calls.append(index, string(object(call.function).arguments));
        break;
      case "tool-call-delta":
        message.calls.append(index, string(object(call.function).arguments));
        return ARGUMENTS;
      case "tool-call-end":
        message.calls.end(index, "undecided");
        break;
      case "content-end":
        message.reasoning.end(index);
        break;
      case "citation-start": {
        const citation = object(delta.citations);
        const citesText =
          typeof citation.content_index === "number" && (citation.type ?? "TEXT_CONTENT") === "TEXT_CONTENT";
        message.text.annotate(citesText ? count(citation.content_index) : undefined, { citations: [citation] });
        break;
      }
      case "citation-end":
        return INERT;
      case "message-start":
        message.messageId = string(frame.id);
        break;
      case "message-end":
        this.finish(object(frame.delta));
        break;
      default:
        message.unknown.pass(frame);
    }
    return undefined;
  }

  private finish(outcome: JsonObject): void {
    const { message } = this;
    const usage = object(outcome.usage);
    // Billed units are far smaller than tokens, so the two are never mixed.
    const counters = usage.tokens ?? usage.billed_units;
    if (isObject(counters)) {
      message.usage = usageOf({
        inputTokens: count(counters.input_tokens),
        outputTokens: count(counters.output_tokens),
        cachedInputTokens: counters === usage.tokens ? count(usage.cached_tokens) : 0,
        reasoningTokens: count(counters.reasoning_tokens),
      });
    }
    const native = string(outcome.finish_reason);
    if (FAILURES.includes(native)) message.fail(failedFinish(native, outcome, string(outcome.error)));
    else message.complete({ reason: finishReason(native), native, raw: outcome });
  }
}

export const cohere: WireDefinition = {
  recognizes: ({ type }) => /^(message-start|content-(start|delta)|tool-(plan-delta|call-start))$/.test(string(type)),
  requestIdHeaders: ["x-debug-trace-id"],
  create: (message) => new CohereAdapter(message),
};
