// Chat to Anthropic as people write it: parse, map, `JSON.stringify`, encode. It assumes that calls never interleave.
import { createFeed } from "./hand-rolled.js";

const encoder = new TextEncoder();
const REASONS = { stop: "end_turn", length: "max_tokens", tool_calls: "tool_use" };

export function handRolledTranscoder() {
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
