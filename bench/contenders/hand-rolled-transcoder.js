// Transcoders as people write them: parse, map, `JSON.stringify`, encode. They assume that calls never interleave.
import { createFeed } from "./hand-rolled.js";
import { anthropicToChat, chatToAnthropic } from "./hand-rolled-requests.js";

const encoder = new TextEncoder();
const REASONS = { stop: "end_turn", length: "max_tokens", tool_calls: "tool_use" };
const CHAT_REASONS = { end_turn: "stop", max_tokens: "length", tool_use: "tool_calls" };

function answerAnthropicClient() {
  let out = "";
  let index = -1;
  let open;
  let reason;
  let counts;
  const send = (event) => {
    out += `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
  };
  const enter = (content_block) => {
    if (open) send({ type: "content_block_stop", index });
    open = content_block?.type;
    if (open) send({ type: "content_block_start", index: ++index, content_block });
  };
  const take = () => {
    const bytes = encoder.encode(out);
    out = "";
    return bytes;
  };

  let started = false;
  const feed = createFeed("openai-chat", ({ id, model, choices: [choice], usage }) => {
    if (!started) send({ type: "message_start", message: { id, model, role: "assistant", content: [], usage: {} } });
    started = true;
    counts = usage ?? counts;
    if (!choice) return;
    const { content: text, reasoning_content, reasoning, tool_calls } = choice.delta;
    const thinking = reasoning_content || reasoning;
    if (thinking) {
      if (open !== "thinking") enter({ type: "thinking", thinking: "" });
      send({ type: "content_block_delta", index, delta: { type: "thinking_delta", thinking } });
    }
    if (text) {
      if (open !== "text") enter({ type: "text", text: "" });
      send({ type: "content_block_delta", index, delta: { type: "text_delta", text } });
    }
    for (const { id, function: called } of tool_calls ?? []) {
      if (id) enter({ type: "tool_use", id, name: called.name, input: {} });
      send({ type: "content_block_delta", index, delta: { type: "input_json_delta", partial_json: called.arguments } });
    }
    reason = choice.finish_reason ?? reason;
  });

  return {
    push(chunk) {
      feed(chunk);
      return take();
    },
    end() {
      enter(undefined);
      send({
        type: "message_delta",
        delta: { stop_reason: REASONS[reason] },
        usage: { output_tokens: counts?.completion_tokens },
      });
      send({ type: "message_stop" });
      return take();
    },
  };
}

function answerChatClient() {
  const created = Math.floor(Date.now() / 1000);
  let out = "";
  let message;
  let index = -1;
  const send = (delta, finish_reason = null, usage = undefined) => {
    const choices = [{ index: 0, delta, finish_reason }];
    const chunk = { id: message.id, object: "chat.completion.chunk", created, model: message.model, choices, usage };
    out += `data: ${JSON.stringify(chunk)}\n\n`;
  };
  const feed = createFeed("anthropic", (event) => {
    const { type, delta, content_block: block } = event;
    if (type === "content_block_delta") {
      if (delta.text) send({ content: delta.text });
      else if (delta.thinking) send({ reasoning_content: delta.thinking });
      else if (delta.partial_json) send({ tool_calls: [{ index, function: { arguments: delta.partial_json } }] });
    } else if (type === "message_start") {
      message = event.message;
      send({ role: "assistant", content: "" });
    } else if (block?.type === "tool_use") {
      const called = { name: block.name, arguments: "" };
      send({ tool_calls: [{ index: ++index, id: block.id, type: "function", function: called }] });
    } else if (type === "message_delta") {
      const usage = { prompt_tokens: message.usage.input_tokens, completion_tokens: event.usage.output_tokens };
      send({}, CHAT_REASONS[delta.stop_reason], usage);
    }
  });

  return {
    push(chunk) {
      out = "";
      feed(chunk);
      return encoder.encode(out);
    },
    end: () => encoder.encode("data: [DONE]\n\n"),
  };
}

/** Both halves of a hand-rolled gateway, by its client's wire. */
export const HAND_ROLLED = {
  anthropic: { translate: anthropicToChat, openTranscoder: answerAnthropicClient },
  "openai-chat": { translate: chatToAnthropic, openTranscoder: answerChatClient },
};
