// Compiled, never run: the vendors' results must be sources with no cast, and a promise of one must not.
import type Anthropic from "@anthropic-ai/sdk";
import type { ConverseCommandOutput } from "@aws-sdk/client-bedrock-runtime";
import type { GenerateContentResponse, Interactions } from "@google/genai";
import type { Mistral } from "@mistralai/mistralai";
import type { Cohere } from "cohere-ai";
import type { ChatResponse, GenerateResponse } from "ollama";
import type OpenAI from "openai";
import type { Source } from "../../bindings/index.js";

declare const results: [
  OpenAI.ChatCompletion,
  OpenAI.Responses.Response,
  Anthropic.Message,
  Anthropic.Beta.BetaMessage,
  GenerateContentResponse,
  Interactions.Interaction,
  Awaited<ReturnType<Mistral["chat"]["complete"]>>,
  Cohere.V2ChatResponse,
  ChatResponse,
  GenerateResponse,
  ConverseCommandOutput,
];
export const sources: Source[] = results;

declare const openai: OpenAI;
// @ts-expect-error The SDK's promise must be awaited.
export const unawaited: Source = openai.responses.create({ model: "any", input: "Hi" });
// @ts-expect-error So must that of `fetch`.
export const unfetched: Source = fetch("");
// @ts-expect-error A Blob is read through its `stream()`.
export const blob: Source = new Blob();
