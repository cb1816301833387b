// Synthetic streams: one made-up turn, written the way each wire's live servers write it, padding included.
//
// A turn is { reasoning?: string[], signature?, text?: string[], calls?: { id, name, fragments }[], usage? },
// where each string is one delta.
import { seeded } from "./random.js";

export const MODEL = "demo-1";
const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

export const SAMPLE_TURN = {
  reasoning: ["Two ", "cities, ", "so two ", "calls."],
  signature: "c2lnbmVk",
  text: ["Checking ", "Zürich ", 'and "東京"', " now", " 🌦", ".\n"],
  calls: [
    { id: "call_a", name: "weather", fragments: ['{"city"', ':"Zü', "rich", '"}'] },
    { id: "call_b", name: "weather", fragments: ['{"city":', '"東京",', '"days"', ":3}"] },
  ],
  usage: { input: 21, output: 34 },
};

const parsedArguments = (call) => JSON.parse(call.fragments.join("") || "{}");

function* chat({ reasoning, text, calls, usage }, pad) {
  const chunk = (choices, counts = null) => ({
    id: "chatcmpl-Synthetic0000000000000000001",
    object: "chat.completion.chunk",
    created: 1770000000,
    model: MODEL,
    service_tier: "default",
    system_fingerprint: "fp_0123456789",
    choices,
    usage: counts,
    obfuscation: pad(),
  });
  const delta = (fields, reason = null) => chunk([{ index: 0, delta: fields, logprobs: null, finish_reason: reason }]);
  yield delta({ role: "assistant", content: "", refusal: null });
  for (const piece of reasoning) yield delta({ reasoning_content: piece });
  for (const piece of text) yield delta({ content: piece });
  for (const [index, { id, name, fragments }] of calls.entries()) {
    yield delta({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] });
    for (const piece of fragments) yield delta({ tool_calls: [{ index, function: { arguments: piece } }] });
  }
  yield delta({}, calls.length > 0 ? "tool_calls" : "stop");
  yield chunk([], {
    prompt_tokens: usage.input,
    completion_tokens: usage.output,
    total_tokens: usage.input + usage.output,
  });
  yield "[DONE]";
}

function* responses({ reasoning, signature, text, calls, usage }, pad) {
  let sequence = 0;
  const output = [];
  const event = (type, fields) => ({ type: `response.${type}`, sequence_number: sequence++, ...fields });
  const response = (status, more) => ({
    response: {
      id: "resp_synthetic",
      object: "response",
      created_at: 1770000000,
      status,
      model: MODEL,
      output: [],
      ...more,
    },
  });
  const added = (item) => event("output_item.added", { output_index: output.length, item });
  const done = (item) => event("output_item.done", { output_index: output.push(item) - 1, item });
  yield event("created", response("in_progress"));
  yield event("in_progress", response("in_progress"));
  if (reasoning.length > 0) {
    const item = { id: "rs_synthetic", type: "reasoning", summary: [] };
    const at = { item_id: item.id, output_index: output.length, summary_index: 0 };
    const part = { type: "summary_text", text: reasoning.join("") };
    yield added(item);
    yield event("reasoning_summary_part.added", { ...at, part: { ...part, text: "" } });
    for (const delta of reasoning) yield event("reasoning_summary_text.delta", { ...at, delta, obfuscation: pad() });
    yield event("reasoning_summary_text.done", { ...at, text: part.text });
    yield event("reasoning_summary_part.done", { ...at, part });
    yield done({ ...item, summary: [part], ...(signature && { encrypted_content: signature }) });
  }
  if (text.length > 0) {
    const item = { id: "msg_synthetic", type: "message", status: "in_progress", role: "assistant", content: [] };
    const at = { item_id: item.id, output_index: output.length, content_index: 0 };
    const part = { type: "output_text", annotations: [], text: text.join("") };
    yield added(item);
    yield event("content_part.added", { ...at, part: { ...part, text: "" } });
    for (const delta of text) yield event("output_text.delta", { ...at, delta, logprobs: [], obfuscation: pad() });
    yield event("output_text.done", { ...at, text: part.text });
    yield event("content_part.done", { ...at, part });
    yield done({ ...item, status: "completed", content: [part] });
  }
  for (const { id, name, fragments } of calls) {
    const item = { id: `fc_${id}`, type: "function_call", status: "in_progress", arguments: "", call_id: id, name };
    const at = { item_id: item.id, output_index: output.length };
    yield added(item);
    for (const delta of fragments) yield event("function_call_arguments.delta", { ...at, delta, obfuscation: pad() });
    yield event("function_call_arguments.done", { ...at, arguments: fragments.join("") });
    yield done({ ...item, status: "completed", arguments: fragments.join("") });
  }
  const counts = { input_tokens: usage.input, output_tokens: usage.output, total_tokens: usage.input + usage.output };
  yield event("completed", response("completed", { output, usage: counts }));
}

function* anthropic({ reasoning, signature, text, calls, usage }) {
  let index = 0;
  function* block(start, deltas) {
    yield { type: "content_block_start", index, content_block: start };
    for (const delta of deltas) yield { type: "content_block_delta", index, delta };
    yield { type: "content_block_stop", index: index++ };
  }
  const message = {
    id: "msg_synthetic",
    type: "message",
    role: "assistant",
    model: MODEL,
    content: [],
    stop_reason: null,
  };
  yield { type: "message_start", message: { ...message, usage: { input_tokens: usage.input, output_tokens: 1 } } };
  yield { type: "ping" };
  if (reasoning.length > 0) {
    const deltas = reasoning.map((thinking) => ({ type: "thinking_delta", thinking }));
    if (signature) deltas.push({ type: "signature_delta", signature });
    yield* block({ type: "thinking", thinking: "", signature: "" }, deltas);
  }
  if (text.length > 0)
    yield* block(
      { type: "text", text: "" },
      text.map((piece) => ({ type: "text_delta", text: piece })),
    );
  for (const { id, name, fragments } of calls) {
    const deltas = ["", ...fragments].map((piece) => ({ type: "input_json_delta", partial_json: piece }));
    yield* block({ type: "tool_use", id, name, input: {} }, deltas);
  }
  const reason = calls.length > 0 ? "tool_use" : "end_turn";
  yield {
    type: "message_delta",
    delta: { stop_reason: reason, stop_sequence: null },
    usage: { output_tokens: usage.output },
  };
  yield { type: "message_stop" };
}

function* gemini({ reasoning, signature, text, calls, usage }) {
  let tokens = 0;
  const chunk = (part, output = tokens++, more = {}) => ({
    candidates: [{ content: { parts: [part], role: "model" }, ...more, index: 0 }],
    usageMetadata: {
      promptTokenCount: usage.input,
      candidatesTokenCount: output,
      totalTokenCount: usage.input + output,
    },
    modelVersion: MODEL,
    responseId: "synthetic",
  });
  const signed = signature && { thoughtSignature: signature };
  for (const piece of reasoning) yield chunk({ text: piece, thought: true });
  for (const piece of text) yield chunk({ text: piece });
  for (const [index, call] of calls.entries()) {
    yield chunk({
      functionCall: { id: call.id, name: call.name, args: parsedArguments(call) },
      ...(index === 0 && signed),
    });
  }
  yield chunk({ text: "", ...(calls.length === 0 && signed) }, usage.output, { finishReason: "STOP" });
}

function* interactions({ reasoning, signature, text, calls, usage }) {
  let index = 0;
  function* step(start, deltas) {
    yield { index, step: start, event_type: "step.start" };
    for (const delta of deltas) yield { index, delta, event_type: "step.delta" };
    yield { index: index++, event_type: "step.stop" };
  }
  const interaction = { id: "v1_synthetic", status: "in_progress", model: MODEL };
  yield { interaction, event_type: "interaction.created" };
  if (reasoning.length > 0) {
    const deltas = reasoning.map((piece) => ({ content: { text: piece, type: "text" }, type: "thought_summary" }));
    if (signature) deltas.push({ signature, type: "thought_signature" });
    yield* step({ type: "thought" }, deltas);
  }
  if (text.length > 0)
    yield* step(
      { type: "model_output" },
      text.map((piece) => ({ text: piece, type: "text" })),
    );
  for (const { id, name, fragments } of calls) {
    const deltas = fragments.map((piece) => ({ arguments: piece, type: "arguments_delta" }));
    yield* step({ type: "function_call", id, name, arguments: {} }, deltas);
  }
  const counts = {
    total_input_tokens: usage.input,
    total_output_tokens: usage.output,
    total_tokens: usage.input + usage.output,
  };
  const status = calls.length > 0 ? "requires_action" : "completed";
  yield { interaction: { ...interaction, status, usage: counts }, event_type: "interaction.completed" };
  yield "[DONE]";
}

function* ollama({ reasoning, text, calls, usage }, pad) {
  const line = (fields, more = { done: false }) => ({
    model: MODEL,
    created_at: `2026-01-01T00:00:00.${Number.parseInt(pad(), 36) % 1e6}Z`,
    message: { role: "assistant", content: "", ...fields },
    ...more,
  });
  for (const thinking of reasoning) yield line({ thinking });
  for (const content of text) yield line({ content });
  for (const [index, call] of calls.entries()) {
    yield line({
      tool_calls: [{ id: call.id, function: { index, name: call.name, arguments: parsedArguments(call) } }],
    });
  }
  yield line({}, { done: true, done_reason: "stop", prompt_eval_count: usage.input, eval_count: usage.output });
}

function* cohere({ reasoning, text, calls, usage }) {
  const event = (type, index, message) => ({ type, index, delta: { message } });
  yield {
    id: "synthetic",
    type: "message-start",
    delta: { message: { role: "assistant", content: [], tool_calls: [] } },
  };
  const blocks = Object.entries({ thinking: reasoning, text }).filter(([, pieces]) => pieces.length > 0);
  for (const [index, [type, pieces]] of blocks.entries()) {
    yield event("content-start", index, { content: { type, [type]: "" } });
    for (const piece of pieces) yield event("content-delta", index, { content: { [type]: piece } });
    yield { type: "content-end", index };
  }
  for (const [index, { id, name, fragments }] of calls.entries()) {
    yield event("tool-call-start", index, { tool_calls: { id, type: "function", function: { name, arguments: "" } } });
    for (const piece of fragments)
      yield event("tool-call-delta", index, { tool_calls: { function: { arguments: piece } } });
    yield { type: "tool-call-end", index };
  }
  const tokens = { input_tokens: usage.input, output_tokens: usage.output };
  yield {
    type: "message-end",
    delta: { finish_reason: calls.length > 0 ? "TOOL_CALL" : "COMPLETE", usage: { tokens } },
  };
  yield "[DONE]";
}

function* bedrock({ reasoning, signature, text, calls, usage }) {
  let contentBlockIndex = 0;
  function* block(deltas, start) {
    if (start) yield { contentBlockStart: { contentBlockIndex, start } };
    for (const delta of deltas) yield { contentBlockDelta: { contentBlockIndex, delta } };
    yield { contentBlockStop: { contentBlockIndex: contentBlockIndex++ } };
  }
  yield { messageStart: { role: "assistant" } };
  if (reasoning.length > 0) {
    const contents = [...reasoning.map((piece) => ({ text: piece })), ...(signature ? [{ signature }] : [])];
    yield* block(contents.map((reasoningContent) => ({ reasoningContent })));
  }
  if (text.length > 0) yield* block(text.map((piece) => ({ text: piece })));
  for (const { id, name, fragments } of calls) {
    yield* block(
      fragments.map((input) => ({ toolUse: { input } })),
      { toolUse: { toolUseId: id, name } },
    );
  }
  yield { messageStop: { stopReason: calls.length > 0 ? "tool_use" : "end_turn" } };
  yield {
    metadata: {
      usage: { inputTokens: usage.input, outputTokens: usage.output, totalTokens: usage.input + usage.output },
    },
  };
}

const WRITERS = {
  "openai-chat": chat,
  "openai-responses": responses,
  anthropic,
  gemini,
  "gemini-interactions": interactions,
  ollama,
  cohere,
  bedrock,
};
export const WIRES = Object.keys(WRITERS);
export const TEXT_WIRES = WIRES.filter((wire) => wire !== "bedrock");

/** The turn as the wire's parsed events, with the string `"[DONE]"` where the wire sends that. */
export function syntheticEvents(wire, turn = SAMPLE_TURN, seed = 1) {
  const random = seeded(seed);
  const pad = () => Array.from({ length: 1 + random(14) }, () => LETTERS[random(LETTERS.length)]).join("");
  return [...WRITERS[wire]({ reasoning: [], text: [], calls: [], usage: SAMPLE_TURN.usage, ...turn }, pad)];
}

/** One event, or the text of one, in the framing of a text wire. `padding` is Anthropic's run of spaces. */
export function frameText(wire, event, padding = 0) {
  const json = typeof event === "string" ? event : `${JSON.stringify(event).slice(0, -1)}${" ".repeat(padding)}}`;
  if (wire === "ollama") return `${json}\n`;
  if (wire === "gemini") return `data: ${json}\r\n\r\n`;
  const name = event.type ?? event.event_type;
  return `${name ? `event: ${name}\n` : ""}data: ${json}\n\n`;
}

/** The turn on a text wire, one string a frame. */
export function syntheticFrames(wire, turn = SAMPLE_TURN, seed = 1) {
  const random = seeded(seed);
  return syntheticEvents(wire, turn, seed).map((event) =>
    frameText(wire, event, wire === "anthropic" ? random(16) : 0),
  );
}
