// Compiled, never run: replayed messages must fit the vendors' request types with no cast.
import type Anthropic from "@anthropic-ai/sdk";
import type { ConverseCommandInput } from "@aws-sdk/client-bedrock-runtime";
import type { GenerateContentParameters, Interactions } from "@google/genai";
import type OpenAI from "openai";
import { replay, type Turn } from "../../bindings/replay/index.js";

declare const turns: Turn[];
const model = "any";

export const chat: OpenAI.ChatCompletionCreateParams = {
  model,
  messages: replay(turns, { wire: "openai-chat" }).messages,
};

export const responses: OpenAI.Responses.ResponseCreateParams = {
  model,
  input: replay(turns, { wire: "openai-responses" }).messages,
};

const { messages } = replay(turns, { wire: "anthropic" });
export const anthropic: Anthropic.MessageCreateParams = { model, max_tokens: 1, messages };
export const beta: Anthropic.Beta.MessageCreateParams = { model, max_tokens: 1, messages };

export const gemini: GenerateContentParameters = { model, contents: replay(turns, { wire: "gemini" }).messages };
export const steps: Interactions.Step[] = replay(turns, { wire: "gemini-interactions" }).messages;

export const converse: ConverseCommandInput = {
  modelId: model,
  messages: replay(turns, { wire: "bedrock", bytes: true }).messages,
};
// @ts-expect-error The AWS SDK would encode base64 a second time.
export const base64: ConverseCommandInput["messages"] = replay(turns, { wire: "bedrock" }).messages;

// @ts-expect-error One wire's messages do not pass for another's.
export const mixedUp: Anthropic.MessageParam[] = replay(turns, { wire: "openai-chat" }).messages;
