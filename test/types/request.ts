// Compiled, never run: written bodies must fit the vendors' request types with no cast.
import type Anthropic from "@anthropic-ai/sdk";
import type { ConverseCommandInput } from "@aws-sdk/client-bedrock-runtime";
import type { GenerateContentParameters, GoogleGenAI } from "@google/genai";
import type { ChatRequest } from "ollama";
import type OpenAI from "openai";
import { replay } from "../../bindings/replay/index.js";
import { type ModelRequest, writeRequest } from "../../bindings/request/index.js";

declare const request: ModelRequest;
declare const openai: OpenAI;
declare const anthropic: Anthropic;
declare const google: GoogleGenAI;
const model = "any";

export const chat: OpenAI.ChatCompletionCreateParams = writeRequest(request, { wire: "openai-chat" }).body;
export const responses: OpenAI.Responses.ResponseCreateParams = writeRequest(request, {
  wire: "openai-responses",
}).body;
export const messages: Anthropic.MessageCreateParams = writeRequest(request, { wire: "anthropic" }).body;
export const ollama: ChatRequest = writeRequest(request, { wire: "ollama" }).body;
export const converse: ConverseCommandInput = {
  modelId: model,
  ...writeRequest(request, { wire: "bedrock", bytes: true }).body,
};

const { contents, systemInstruction, tools } = writeRequest(request, { wire: "gemini" }).body;
export const gemini: GenerateContentParameters = { model, contents, config: { systemInstruction, tools } };

openai.chat.completions.create(writeRequest(request, { wire: "openai-chat" }).body);
openai.responses.create({ ...writeRequest(request, { wire: "openai-responses" }).body, stream: true });
google.interactions.create(writeRequest(request, { wire: "gemini-interactions" }).body);
anthropic.messages.stream(writeRequest(request, { wire: "anthropic" }).body);

export const richTurns: Anthropic.MessageParam[] = replay(request.turns, { wire: "anthropic" }).messages;

// @ts-expect-error One wire's body does not pass for another's.
export const mixedUp: Anthropic.MessageCreateParams = writeRequest(request, { wire: "openai-chat" }).body;
