import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import OpenAI from "openai";
import { createTranscoder } from "../../bindings/gateway/index.js";
import { concat } from "../support/bodies.js";
import { ofType } from "../support/parts.js";
import { collect } from "../support/sources.js";

/** The client wires that stream a call in fragments. */
export const TARGETS = ["openai-chat", "openai-responses", "anthropic"];
export const CLIENT_WIRES = [...TARGETS, "gemini"];

export function transcodeChunks(chunks, options) {
  const transcoder = createTranscoder(options);
  const bytes = concat([...chunks.map((chunk) => transcoder.push(chunk)), transcoder.end()]);
  return { bytes, text: new TextDecoder().decode(bytes), completion: transcoder.completion() };
}

export function eventsOf(text) {
  return Array.from(text.matchAll(/^data: (\{.*)$/gm), ([, json]) => JSON.parse(json));
}

/** What must cross, from a completion. */
export function essence({ choice, final: { finishReason = "stop", usage } }) {
  const calls = ofType(choice, "tool-call").map(({ id, function: called }) => [id, called.name, called.arguments]);
  return {
    text: ofType(choice, "text")
      .map((part) => part.text)
      .join(""),
    calls,
    finish: finishReason === "tool-calls" && calls.length === 0 ? "stop" : finishReason,
    tokens: [usage.inputTokens, usage.cachedInputTokens, usage.outputTokens],
  };
}

/** A call that the token limit cut is on the wire, but is no call. */
function wholeCalls(calls) {
  return calls.flatMap(([id, name, json]) => {
    try {
      return [[id, name, JSON.parse(json)]];
    } catch {
      return [];
    }
  });
}

const READERS = {
  async "openai-chat"(options) {
    const stream = new OpenAI(options).chat.completions.stream({ model: "any", messages: [] });
    const { choices, usage } = await stream.finalChatCompletion();
    const [{ message, finish_reason }] = choices;
    const reasons = { stop: "stop", length: "length", tool_calls: "tool-calls", content_filter: "content-filter" };
    return {
      text: (message.content ?? "") + (message.refusal ?? ""),
      calls: wholeCalls(
        (message.tool_calls ?? []).map((call) => [call.id, call.function.name, call.function.arguments]),
      ),
      finish: reasons[finish_reason] ?? "other",
      tokens: [usage.prompt_tokens, usage.prompt_tokens_details?.cached_tokens ?? 0, usage.completion_tokens],
    };
  },

  async "openai-responses"(options) {
    const stream = new OpenAI(options).responses.stream({ model: "any", input: [] });
    const { output, status, incomplete_details, usage } = await stream.finalResponse();
    const calls = wholeCalls(ofType(output, "function_call").map((call) => [call.call_id, call.name, call.arguments]));
    const reasons = { max_output_tokens: "length", content_filter: "content-filter" };
    const parts = ofType(output, "message").flatMap((item) => item.content);
    return {
      text: parts.map((part) => part.text ?? part.refusal).join(""),
      calls,
      finish:
        status === "completed"
          ? calls.length > 0
            ? "tool-calls"
            : "stop"
          : (reasons[incomplete_details.reason] ?? "other"),
      tokens: [usage.input_tokens, usage.input_tokens_details?.cached_tokens ?? 0, usage.output_tokens],
    };
  },

  async anthropic(options) {
    const stream = new Anthropic(options).messages.stream({ model: "any", max_tokens: 1, messages: [] });
    const json = [];
    stream.on("streamEvent", ({ index, delta }) => {
      if (delta?.partial_json) json[index] = (json[index] ?? "") + delta.partial_json;
    });
    const { content, stop_reason, usage } = await stream.finalMessage();
    const whole = content.filter(
      (block, index) => block.type === "tool_use" && wholeCalls([[0, 0, json[index]]]).length > 0,
    );
    const reasons = {
      end_turn: "stop",
      stop_sequence: "stop",
      max_tokens: "length",
      tool_use: "tool-calls",
      refusal: "content-filter",
    };
    const cached = usage.cache_read_input_tokens ?? 0;
    return {
      text: ofType(content, "text")
        .map((block) => block.text)
        .join(""),
      calls: whole.map((block) => [block.id, block.name, block.input]),
      finish: reasons[stop_reason] ?? "other",
      tokens: [usage.input_tokens + cached + (usage.cache_creation_input_tokens ?? 0), cached, usage.output_tokens],
    };
  },

  async gemini({ apiKey, baseURL: baseUrl, fetch }) {
    const { chats } = new GoogleGenAI({ apiKey, vertexai: false, httpOptions: { baseUrl, fetch } });
    const chat = chats.create({ model: "any" });
    const chunks = await collect(await chat.sendMessageStream({ message: "Hi" }));
    // The curated history lacks a turn that the SDK found invalid.
    const parts = chat.getHistory(true).flatMap(({ role, parts }) => (role === "model" ? parts : []));
    const calls = parts.flatMap(({ functionCall: call }) => (call ? [[call.id, call.name, call.args]] : []));
    const { candidates, usageMetadata: usage } = chunks.at(-1);
    const reasons = { STOP: calls.length > 0 ? "tool-calls" : "stop", MAX_TOKENS: "length", OTHER: "other" };
    const output = usage.candidatesTokenCount + (usage.thoughtsTokenCount ?? 0);
    return {
      text: parts.map((part) => (part.thought ? "" : (part.text ?? ""))).join(""),
      calls,
      finish: reasons[candidates[0].finishReason] ?? "content-filter",
      tokens: [usage.promptTokenCount, usage.cachedContentTokenCount ?? 0, output],
    };
  },
};

/** What the target's official stream helper makes of a body. No request leaves the process. */
export function readWithSdk(target, bytes) {
  const fetch = async () => new Response(bytes, { headers: { "content-type": "text/event-stream" } });
  return READERS[target]({ apiKey: "none", baseURL: "http://127.0.0.1", maxRetries: 0, logLevel: "off", fetch });
}
