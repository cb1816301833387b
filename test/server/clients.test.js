// Real client libraries, each keeping its history as its documentation does, through a gateway to a scripted upstream.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { generateText, jsonSchema, stepCountIs, streamText } from "ai";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { createListener } from "../../bindings/node/index.js";
import { serve } from "../support/loopback.js";
import { ofType } from "../support/parts.js";
import {
  FINAL_TEXT,
  REASONING,
  returnedIn,
  SIGNATURE,
  SIGNING_TARGETS,
  toolLoopUpstream,
} from "../support/scripted-upstream.js";
import { collect } from "../support/sources.js";

globalThis.AI_SDK_LOG_WARNINGS = false;

const [model, apiKey, name, prompt] = ["client-model", "none", "read", "What does the note say?"];
const parameters = { type: "object", properties: { path: { type: "string" } }, required: ["path"] };
const read = ({ path }) => `${path}: Water the ferns.`;

async function chat(base, stream) {
  const { completions } = new OpenAI({ apiKey, baseURL: `${base}/v1`, maxRetries: 0 }).chat;
  const messages = [{ role: "user", content: prompt }];
  const request = { model, messages, tools: [{ type: "function", function: { name, parameters } }] };
  const next = async () =>
    (await (stream ? completions.stream(request).finalChatCompletion() : completions.create(request))).choices[0]
      .message;
  const message = await next();
  const [{ id, function: called }] = message.tool_calls;
  messages.push(message, { role: "tool", tool_call_id: id, content: read(JSON.parse(called.arguments)) });
  return (await next()).content;
}

async function responses(base, stream) {
  const { responses } = new OpenAI({ apiKey, baseURL: `${base}/v1`, maxRetries: 0 });
  const input = [{ role: "user", content: prompt }];
  const request = { model, input, store: false, tools: [{ type: "function", name, parameters }] };
  const next = async () =>
    (await (stream ? responses.stream(request).finalResponse() : responses.create(request))).output;
  const output = await next();
  const [{ call_id, arguments: json }] = ofType(output, "function_call");
  input.push(...output, { type: "function_call_output", call_id, output: read(JSON.parse(json)) });
  return ofType(await next(), "message")[0].content[0].text;
}

async function anthropic(base, stream) {
  const sdk = new Anthropic({ apiKey, baseURL: base, maxRetries: 0 });
  const messages = [{ role: "user", content: prompt }];
  const request = { model, max_tokens: 4096, messages, tools: [{ name, input_schema: parameters }] };
  const next = async () =>
    (await (stream ? sdk.messages.stream(request).finalMessage() : sdk.messages.create(request))).content;
  const content = await next();
  const [{ id, input }] = ofType(content, "tool_use");
  messages.push({ role: "assistant", content });
  messages.push({ role: "user", content: [{ type: "tool_result", tool_use_id: id, content: read(input) }] });
  return ofType(await next(), "text")[0].text;
}

async function gemini(baseUrl, stream) {
  const { chats } = new GoogleGenAI({ apiKey, vertexai: false, httpOptions: { baseUrl } });
  const functionDeclarations = [{ name, parametersJsonSchema: parameters }];
  const session = chats.create({ model, config: { tools: [{ functionDeclarations }] } });
  async function next(message) {
    const chunks = stream
      ? await collect(await session.sendMessageStream({ message }))
      : [await session.sendMessage({ message })];
    return chunks.flatMap((chunk) => chunk.candidates[0].content.parts).filter((part) => !part.thought);
  }
  const { id, args } = (await next(prompt)).find((part) => part.functionCall).functionCall;
  const parts = await next([{ functionResponse: { id, name, response: { output: read(args) } } }]);
  return parts.map((part) => part.text).join("");
}

const aiSdk = (modelAt) => async (base, stream) => {
  const result = await (stream ? streamText : generateText)({
    model: modelAt(base),
    prompt,
    tools: { [name]: { inputSchema: jsonSchema(parameters), execute: read } },
    stopWhen: stepCountIs(2),
    maxRetries: 0,
    providerOptions: { openai: { store: false } },
  });
  return (await result.steps).at(-1).text;
};

const CLIENTS = [
  ["openai on Chat", "openai-chat", chat],
  ["openai on Responses", "openai-responses", responses],
  ["@anthropic-ai/sdk", "anthropic", anthropic],
  ["@google/genai", "gemini", gemini],
  ["ai on Chat", "openai-chat", aiSdk((base) => createOpenAI({ apiKey, baseURL: `${base}/v1` }).chat(model))],
  ["ai on Responses", "openai-responses", aiSdk((base) => createOpenAI({ apiKey, baseURL: `${base}/v1` })(model))],
  ["ai on Anthropic", "anthropic", aiSdk((base) => createAnthropic({ apiKey, baseURL: `${base}/v1` })(model))],
  ["ai on Gemini", "gemini", aiSdk((base) => createGoogleGenerativeAI({ apiKey, baseURL: `${base}/v1beta` })(model))],
];

describe.each(CLIENTS)("%s", (_, wire, runLoop) => {
  // On its own wire, Chat's signed reasoning passes as it came, and these clients do not send all of that back.
  const targets = SIGNING_TARGETS.filter((target) => wire !== "openai-chat" || target.wire !== wire);
  const cases = targets.flatMap((target) => ["streamed", "whole"].map((form) => [form, target.wire, target]));

  test.each(cases)("finishes a %s tool loop on %s, which gets its signature back", async (form, _, target) => {
    const { handler, requests } = toolLoopUpstream(target.wire, { name, input: { path: "note.txt" } });
    const base = await serve(createListener({ routes: { "*": { ...target, origin: await serve(handler) } } }));
    expect(await runLoop(base, form === "streamed")).toBe(FINAL_TEXT);
    expect(returnedIn(target.wire, requests[1].body)).toStrictEqual({
      reasoning: REASONING.join(""),
      signature: SIGNATURE,
      result: expect.stringContaining("note.txt: Water the ferns."),
      hasEnvelope: false,
    });
  });
});
