// Each helper reads a ReadableStream into the text of its message. Their `fetch` is replaced, so nothing is sent.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { streamText } from "ai";
import OpenAI from "openai";

globalThis.AI_SDK_LOG_WARNINGS = false;

let body;
const fetch = async () => new Response(body, { headers: { "content-type": "text/event-stream" } });
const options = { apiKey: "none", baseURL: "http://127.0.0.1", fetch };
const [openai, anthropic] = [new OpenAI(options), new Anthropic(options)];
const request = { model: "any", messages: [{ role: "user", content: "Hi" }] };

const HELPERS = {
  "openai-chat": async () => (await openai.chat.completions.stream(request).finalContent()) ?? "",
  "openai-responses": async () => {
    const { output } = await openai.responses.stream({ model: "any", input: "Hi" }).finalResponse();
    return output.flatMap((item) => (item.type === "message" ? item.content.map((part) => part.text) : [])).join("");
  },
  anthropic: async () => {
    const { content } = await anthropic.messages.stream({ ...request, max_tokens: 1 }).finalMessage();
    return content.map((block) => block.text ?? "").join("");
  },
};

const MODELS = {
  "openai-chat": createOpenAI(options).chat("any"),
  "openai-responses": createOpenAI(options).responses("any"),
  anthropic: createAnthropic(options)("any"),
};

export function vendorHelper(wire, readable) {
  body = readable;
  return HELPERS[wire]();
}

export async function aiSdk(wire, readable) {
  body = readable;
  return await streamText({ model: MODELS[wire], prompt: "Hi", maxOutputTokens: 1 }).text;
}
