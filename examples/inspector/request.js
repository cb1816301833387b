// Tells a request from a capture, and guesses its wire, which a gateway would know from the path.
import { isRequest } from "deltafold/captures";

const list = (value) => (Array.isArray(value) ? value : []);
const hasAny = (body, names) => names.some((name) => name in body);
const OLLAMA_MEMBERS = ["options", "think", "keep_alive"];
const INTERACTIONS_MEMBERS = ["generation_config", "system_instruction", "previous_interaction_id"];
const ANTHROPIC_MEMBERS = ["system", "anthropic_version", "stop_sequences", "output_config"];
const CHAT_MEMBERS = ["max_completion_tokens", "stream_options", "response_format", "reasoning_effort", "stop", "seed"];

function wireOfMessages(body) {
  const [messages, tools] = [list(body.messages), list(body.tools)];
  const blocks = messages.flatMap((message) => list(message?.content));
  if (body.inferenceConfig || body.toolConfig || blocks.some((block) => block?.text && !block.type)) return "bedrock";
  if (hasAny(body, OLLAMA_MEMBERS)) return "ollama";
  const isAnthropic =
    hasAny(body, ANTHROPIC_MEMBERS) ||
    tools.some((tool) => tool?.input_schema) ||
    blocks.some(
      (block) =>
        block?.source ||
        (/tool_(use|result)$|^(redacted_)?thinking$/.test(block?.type) && !Array.isArray(block.thinking)),
    );
  if (isAnthropic) return "anthropic";
  const isChat =
    hasAny(body, CHAT_MEMBERS) ||
    tools.some((tool) => tool?.function) ||
    blocks.some((block) => block?.image_url || block?.file) ||
    messages.some((message) => !["user", "assistant"].includes(message?.role) || message.tool_calls);
  // Plain turns fit both wires, but Anthropic requires `max_tokens`.
  return !isChat && "max_tokens" in body && /^claude/.test(body.model) ? "anthropic" : "openai-chat";
}

function wireOf(body) {
  if ("contents" in body) return "gemini";
  if ("messages" in body) return wireOfMessages(body);
  return hasAny(body, INTERACTIONS_MEMBERS) ? "gemini-interactions" : "openai-responses";
}

/** `{ text, body, wire }`, or nothing unless the bytes are one JSON object with a conversation in it. */
export function findRequest(bytes) {
  let text;
  let body;
  try {
    text = new TextDecoder().decode(bytes);
    body = JSON.parse(text);
  } catch {
    return undefined;
  }
  return isRequest(body) ? { text, body, wire: wireOf(body) } : undefined;
}
