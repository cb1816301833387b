// The vendors' real SDKs, each asking a loopback server for one answer.
import { Readable } from "node:stream";
import Anthropic from "@anthropic-ai/sdk";
import { BedrockRuntimeClient, ConverseCommand, ConverseStreamCommand } from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import { Mistral } from "@mistralai/mistralai";
import { CohereClientV2 } from "cohere-ai";
import { Ollama } from "ollama";
import OpenAI from "openai";

const model = "any";
const messages = [{ role: "user", content: "Hi" }];
const openai = (baseURL) => new OpenAI({ baseURL, apiKey: "none", maxRetries: 0 });
const anthropic = (baseURL) => new Anthropic({ baseURL, apiKey: "none", maxRetries: 0 });
const google = (baseUrl) => new GoogleGenAI({ vertexai: false, apiKey: "none", httpOptions: { baseUrl } });

/** Sends with `fetch`, since the SDK's own handler needs an HTTP/2 server. */
export function bedrockClient(endpoint) {
  async function handle({ path, method, body }, { abortSignal: signal } = {}) {
    const response = await fetch(endpoint + path, { method, body, signal });
    const headers = Object.fromEntries(response.headers);
    return { response: { statusCode: response.status, headers, body: Readable.fromWeb(response.body) } };
  }
  return new BedrockRuntimeClient({
    endpoint,
    region: "us-east-1",
    defaultsMode: "standard",
    credentials: { accessKeyId: "none", secretAccessKey: "none" },
    maxAttempts: 1,
    requestHandler: { handle },
  });
}

/** `open` takes the server's URL. Only the SDKs that offer no other way to abort are given the signal. */
export const SDKS = {
  "OpenAI Chat": {
    wire: "openai-chat",
    open: (url) => openai(url).chat.completions.create({ model, messages, stream: true }),
  },
  "OpenAI Chat helper": {
    wire: "openai-chat",
    open: (url) => openai(url).chat.completions.stream({ model, messages }),
  },
  "OpenAI Responses": {
    wire: "openai-responses",
    open: (url) => openai(url).responses.create({ model, input: "Hi", stream: true }),
  },
  "OpenAI Responses helper": {
    wire: "openai-responses",
    open: (url) => openai(url).responses.stream({ model, input: "Hi" }),
  },
  Anthropic: {
    wire: "anthropic",
    open: (url) => anthropic(url).messages.create({ model, messages, max_tokens: 1, stream: true }),
  },
  "Anthropic helper": {
    wire: "anthropic",
    open: (url) => anthropic(url).messages.stream({ model, messages, max_tokens: 1 }),
  },
  Google: {
    wire: "gemini",
    open: (url, abortSignal) =>
      google(url).models.generateContentStream({ model, contents: "Hi", config: { abortSignal } }),
  },
  Mistral: {
    wire: "openai-chat",
    open: (serverURL) => new Mistral({ serverURL, apiKey: "none" }).chat.stream({ model, messages }),
  },
  Cohere: {
    wire: "cohere",
    open: (baseUrl) =>
      new CohereClientV2({ baseUrl, token: "none" }).chatStream({ model, messages }, { maxRetries: 0 }),
  },
  Ollama: { wire: "ollama", open: (host) => new Ollama({ host }).chat({ model, messages, stream: true }) },
  Bedrock: {
    wire: "bedrock",
    open: async (url, abortSignal) =>
      (await bedrockClient(url).send(new ConverseStreamCommand({ modelId: model, messages: [] }), { abortSignal }))
        .stream,
  },
};

/** By SDK: its wire, and its call without streaming. */
export const WHOLE_CALLS = {
  "OpenAI Chat": ["openai-chat", (url) => openai(url).chat.completions.create({ model, messages })],
  "OpenAI Responses": ["openai-responses", (url) => openai(url).responses.create({ model, input: "Hi" })],
  Anthropic: ["anthropic", (url) => anthropic(url).messages.create({ model, messages, max_tokens: 1 })],
  Google: ["gemini", (url) => google(url).models.generateContent({ model, contents: "Hi" })],
  "Google Interactions": ["gemini-interactions", (url) => google(url).interactions.create({ model, input: "Hi" })],
  Mistral: [
    "openai-chat",
    (serverURL) => new Mistral({ serverURL, apiKey: "none" }).chat.complete({ model, messages }),
  ],
  Cohere: ["cohere", (baseUrl) => new CohereClientV2({ baseUrl, token: "none" }).chat({ model, messages })],
  Ollama: ["ollama", (host) => new Ollama({ host }).chat({ model, messages })],
  Bedrock: ["bedrock", (url) => bedrockClient(url).send(new ConverseCommand({ modelId: model, messages: [] }))],
};
