// The loop that people write for themselves: frame, `JSON.parse`, `+=`. It checks nothing, and returns no events.
import { createParser } from "eventsource-parser";

function chat(message, { choices, usage }) {
  if (usage) message.usage = usage;
  const choice = choices[0];
  if (!choice) return;
  const { delta } = choice;
  if (delta.content) message.text += delta.content;
  const thought = delta.reasoning_content || delta.reasoning;
  if (thought) message.reasoning += thought;
  if (delta.tool_calls) {
    for (const { index, function: called } of delta.tool_calls) {
      message.calls[index] ??= { name: called.name, json: "" };
      if (called.arguments) message.calls[index].json += called.arguments;
    }
  }
  if (choice.finish_reason) message.finish = choice.finish_reason;
}

function responses(message, event) {
  switch (event.type) {
    case "response.output_text.delta":
      message.text += event.delta;
      break;
    case "response.reasoning_summary_text.delta":
    case "response.reasoning_text.delta":
      message.reasoning += event.delta;
      break;
    case "response.function_call_arguments.delta":
      message.calls[event.output_index].json += event.delta;
      break;
    case "response.output_item.added":
      if (event.item.type === "function_call") message.calls[event.output_index] = { name: event.item.name, json: "" };
      break;
    case "response.completed":
      message.usage = event.response.usage;
      message.finish = event.response.status;
  }
}

function anthropic(message, event) {
  const { type, delta } = event;
  if (type === "content_block_delta") {
    if (delta.type === "text_delta") message.text += delta.text;
    else if (delta.type === "thinking_delta") message.reasoning += delta.thinking;
    else if (delta.type === "input_json_delta") message.calls[event.index].json += delta.partial_json;
  } else if (type === "content_block_start" && event.content_block.type === "tool_use") {
    message.calls[event.index] = { name: event.content_block.name, json: "" };
  } else if (type === "message_delta") {
    message.usage = event.usage;
    message.finish = delta.stop_reason;
  }
}

function ollama(message, line) {
  const { content, thinking, tool_calls } = line.message;
  if (content) message.text += content;
  if (thinking) message.reasoning += thinking;
  if (tool_calls) for (const call of tool_calls) message.calls.push(call.function);
  if (line.done) message.finish = line.done_reason;
}

export const FOLDS = { "openai-chat": chat, "openai-responses": responses, anthropic, ollama };

export const emptyMessage = () => ({ text: "", reasoning: "", calls: [], usage: undefined, finish: undefined });

export function finished({ text, reasoning, calls }) {
  const parsed = calls.flatMap((call) => ({ name: call.name, arguments: call.arguments ?? JSON.parse(call.json) }));
  return { text, reasoning, calls: parsed };
}

/** A function that takes chunks, and calls `onEvent` with each parsed frame. */
export function createFeed(wire, onEvent) {
  const decoder = new TextDecoder();
  if (wire !== "ollama") {
    const parser = createParser({ onEvent: ({ data }) => data !== "[DONE]" && onEvent(JSON.parse(data)) });
    return (chunk) => parser.feed(decoder.decode(chunk, { stream: true }));
  }
  let rest = "";
  return (chunk) => {
    const lines = (rest + decoder.decode(chunk, { stream: true })).split("\n");
    rest = lines.pop();
    for (const line of lines) if (line) onEvent(JSON.parse(line));
  };
}

function start(wire) {
  const message = emptyMessage();
  const fold = FOLDS[wire];
  return { message, feed: createFeed(wire, (event) => fold(message, event)) };
}

export function handRolled(wire, chunks) {
  const { message, feed } = start(wire);
  for (const chunk of chunks) feed(chunk);
  return finished(message);
}

export async function handRolledAsync(wire, readable) {
  const { message, feed } = start(wire);
  const reader = readable.getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) feed(read.value);
  return finished(message);
}
