// A fault is { kind, body, ending, intact, mayComplete }: the bytes that the source sends, what it does after them,
// how many leading bytes are those of the undamaged stream, and whether an end signal is among the bytes.
import { eventStreamMessage } from "../support/bodies.js";
import { damageAt } from "./damage.js";
import { toBytes, toFrames } from "./subjects.js";

const END_SIGNALS = {
  "openai-chat": /"finish_reason": ?"[^"]|data: ?\[DONE\]/,
  "openai-responses": /"type": ?"response\.(completed|incomplete|done)"/,
  anthropic: /"stop_reason": ?"|"type": ?"message_stop"/,
  gemini: /"(finishReason|blockReason)": ?"/,
  "gemini-interactions": /"interaction\.completed?"/,
  ollama: /"done": ?true/,
  cohere: /"type": ?"message-end"/,
  bedrock: /messageStop|"bytes"/,
};
const signalsEnd = (wire, frames) => frames.some((frame) => END_SIGNALS[wire].test(frame));

const message = "Overloaded";
const ERROR_EVENTS = {
  "openai-responses": { type: "error", code: "server_error", message },
  anthropic: { type: "error", error: { type: "overloaded_error", message } },
  "gemini-interactions": { event_type: "error", error: { code: "unavailable", message } },
  ollama: { error: message },
};

function errorFrame(wire, random) {
  if (wire === "bedrock") {
    const headers = { ":message-type": "exception", ":exception-type": "modelStreamErrorException" };
    return Buffer.from(eventStreamMessage(headers, JSON.stringify({ message }))).toString("latin1");
  }
  const [own] = toFrames(wire, [ERROR_EVENTS[wire] ?? { error: { code: 503, message } }]);
  return [own, own, `event: error\ndata: ${message}\n\n`, `${JSON.stringify({ error: { message } })}\n`][random(4)];
}

/** The events with which each wire ends a turn for a reason, and the one that closes the block of an event. */
const STOPS = {
  "openai-chat": { end: (finish_reason) => [{ choices: [{ index: 0, delta: {}, finish_reason }] }, "[DONE]"] },
  "openai-responses": {
    end: (reason, last) => [
      {
        type: "response.incomplete",
        sequence_number: last.sequence_number + 1,
        response: { status: "incomplete", incomplete_details: { reason }, output: [] },
      },
    ],
  },
  anthropic: {
    close: ({ index }) => ({ type: "content_block_stop", index }),
    end: (stop_reason) => [{ type: "message_delta", delta: { stop_reason } }, { type: "message_stop" }],
  },
  gemini: { end: (finishReason) => [{ candidates: [{ finishReason, index: 0 }] }] },
  "gemini-interactions": {
    close: ({ index }) => ({ event_type: "step.stop", index }),
    end: (status) => [{ event_type: "interaction.completed", interaction: { status } }],
  },
  ollama: { end: (done_reason) => [{ model: "m", message: { content: "" }, done: true, done_reason }] },
  cohere: {
    close: ({ index }) => ({ type: "tool-call-end", index }),
    end: (finish_reason) => [{ type: "message-end", delta: { finish_reason } }],
  },
  bedrock: {
    close: (event) => ({ contentBlockStop: { contentBlockIndex: Object.values(event)[0].contentBlockIndex } }),
    end: (stopReason) => [{ messageStop: { stopReason } }],
  },
};
const FAILURES = ["error", "abort", "malformed_function_call"];
const REASONS = [...FAILURES, "max_tokens", "content_filter", "out_of_memory"];

/** The source stops at any byte. A frame that lacks only its line break has arrived. */
const stopsWith =
  (ending) =>
  ({ wire, frames }, index, offset) => {
    const isWhole = offset >= (wire === "bedrock" ? frames[index] : frames[index].trimEnd()).length;
    const body = toBytes([...frames.slice(0, index), frames[index].slice(0, offset)]);
    const mayComplete = signalsEnd(wire, frames.slice(0, index + (isWhole ? 1 : 0)));
    return { body, ending, intact: body.length, mayComplete };
  };

/** `middle` stands for `count` frames from `index`. */
function splice({ frames }, index, count, middle) {
  const before = frames.slice(0, index);
  const after = frames.slice(index + count);
  return { before, after, body: toBytes([...before, middle, ...after]), intact: before.join("").length };
}

const FAULTS = {
  cut: stopsWith("close"),
  throw: stopsWith("throw"),
  abort: stopsWith("abort"),
  leave: stopsWith("leave"),

  damage(subject, index, offset, random) {
    const damage = damageAt(subject, index, offset, random);
    if (!damage) return undefined;
    const { before, after, body, intact } = splice(subject, index, damage.count, damage.text);
    const readable = damage.text.split(/[\r\n]+/).filter((line) => /[}\]]$/.test(line));
    const mayComplete = signalsEnd(subject.wire, [...before, ...after, ...readable]);
    return { body, ending: "close", intact, mayComplete, isGarbled: damage.isGarbled };
  },

  /** Only a wire that numbers its frames can tell that one was lost or sent twice. */
  sequence(subject, index, _offset, random) {
    const { frames, wire } = subject;
    const isNumbered = (frame) => frame?.includes('"sequence_number"');
    if (![-1, 0, 1].every((step) => isNumbered(frames[index + step]))) return undefined;
    const { before, after, body, intact } = splice(subject, index, 1, frames[index].repeat(2 * random(2)));
    return { body, ending: "close", intact, mayComplete: signalsEnd(wire, [...before, ...after]) };
  },

  /** An error frame, maybe after the start of another. The rest of the stream follows, or the source hangs. */
  error(subject, index, offset, random) {
    const { wire, frames } = subject;
    const torn = wire !== "bedrock" && random(3) === 0 ? `${frames[index].slice(0, offset)}\n\n` : "";
    // After `{"content":`, only what follows can tell an error frame from a value.
    const hangs = torn === "" && random(2) === 0;
    const { before, body, intact } = splice(subject, index, hangs ? frames.length : 0, torn + errorFrame(wire, random));
    const mayComplete = signalsEnd(wire, [...before, torn]);
    return { body, ending: hangs ? "hang" : "close", intact, mayComplete, isTorn: torn !== "" };
  },

  /** The server gives up after some frame, often a call's first, with a reason that does not mean success. */
  reason({ wire, events, frames }, anyIndex, _offset, random) {
    if (!events) return undefined;
    const starts = frames.flatMap((frame, at) => (frame.includes('"name"') ? [at] : []));
    const index = starts.length > 0 && random(2) === 0 ? starts[random(starts.length)] : anyIndex;
    const before = frames.slice(0, index + 1);
    if (signalsEnd(wire, before)) return undefined;
    const { close, end } = STOPS[wire];
    const reason = REASONS[random(REASONS.length)];
    const closing = close && starts.includes(index) && random(2) === 0 ? [close(events[index])] : [];
    const body = toBytes([...before, ...toFrames(wire, [...closing, ...end(reason, events[index])])]);
    return { body, ending: "close", intact: before.join("").length, mayComplete: !FAILURES.includes(reason) };
  },
};
export const FAULT_KINDS = Object.keys(FAULTS);
const WEIGHTED = [...FAULT_KINDS, "damage", "damage", "damage"];

export function randomFault(subject, random) {
  const { frames } = subject;
  for (;;) {
    const kind = WEIGHTED[random(WEIGHTED.length)];
    // Calls and end signals come last, and would be rare targets in a long stream.
    const index = frames.length - 1 - random(random(2) === 0 ? frames.length : Math.min(frames.length, 25));
    const { length } = frames[index];
    const offset = random(4) === 0 ? Math.max(0, length - random(5)) : random(length);
    const fault = FAULTS[kind](subject, index, offset, random);
    if (fault) return { kind, ...fault };
  }
}
