import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { hosts, targetOf } from "../../bindings/hosts/index.js";
import { writeRequest } from "../../bindings/request/index.js";
import { requestOf, translated } from "../gateway/exchange-support.js";

const KEY = "key-0123456789";
const turns = [{ role: "user", text: "Hi" }];
const reach = (name, env, more) => {
  const { url, headers } = writeRequest({ turns, ...more }, targetOf(name, { env }));
  const [header, value] = Object.entries(headers).find(([, each]) => each.includes(KEY)) ?? [];
  return [url, header && `${header}: ${value.replace(KEY, "KEY")}`];
};
const BEARER = "authorization: Bearer KEY";
const AZURE = { AZURE_RESOURCE_NAME: "acme", AZURE_API_KEY: KEY };
const VERTEX = { GOOGLE_CLOUD_PROJECT: "acme", GOOGLE_CLOUD_LOCATION: "us-east5", VERTEX_ACCESS_TOKEN: KEY };
const BEDROCK = { AWS_REGION: "us-west-2", AWS_BEARER_TOKEN_BEDROCK: KEY };
const key = (variable) => ({ [variable]: KEY });

test.each([
  ["ollama/m", { OLLAMA_HOST: ":11500" }, "http://localhost:11500/api/chat"],
  ["ollama/m", { OLLAMA_HOST: "[::1]" }, "http://[::1]:11434/api/chat"],
  ["ollama/m", { OLLAMA_BASE_URL: "http://a.example/api/chat" }, "http://a.example/api/chat"],
  [
    "azure/d",
    { ...AZURE, AZURE_OPENAI_ENDPOINT: "https://a.example/openai/deployments/d" },
    "https://a.example/openai/v1/responses",
  ],
])("%s takes its address as its vendor spells it: %j", (name, env, url) => {
  expect(reach(name, env)[0]).toBe(url);
});

/** A new host needs its record, and a row here. */
// biome-ignore format: a table
const ADDRESSES = [
  ["openai/m", key("OPENAI_API_KEY"), "https://api.openai.com/v1/responses", BEARER],
  ["anthropic/m", key("ANTHROPIC_API_KEY"), "https://api.anthropic.com/v1/messages", "x-api-key: KEY"],
  ["anthropic/m", key("ANTHROPIC_AUTH_TOKEN"), "https://api.anthropic.com/v1/messages", BEARER],
  ["gemini/m", key("GOOGLE_API_KEY"), "https://generativelanguage.googleapis.com/v1beta/models/m:generateContent", "x-goog-api-key: KEY"],
  ["gemini:openai-chat/m", key("GEMINI_API_KEY"), "https://generativelanguage.googleapis.com/v1beta/openai/chat/completions", BEARER],
  ["azure/m", AZURE, "https://acme.openai.azure.com/openai/v1/responses", "api-key: KEY"],
  ["azure:openai-chat/m", { AZURE_OPENAI_ENDPOINT: "https://acme.openai.azure.com/", ...key("AZURE_OPENAI_AD_TOKEN") }, "https://acme.openai.azure.com/openai/v1/chat/completions", BEARER],
  ["azure/claude-sonnet-4-5", AZURE, "https://acme.services.ai.azure.com/anthropic/v1/messages", "x-api-key: KEY"],
  ["azure:anthropic/m", { AZURE_OPENAI_ENDPOINT: "https://acme.openai.azure.com", ...key("ANTHROPIC_FOUNDRY_API_KEY") }, "https://acme.services.ai.azure.com/anthropic/v1/messages", "x-api-key: KEY"],
  ["vertex/m", VERTEX, "https://us-east5-aiplatform.googleapis.com/v1beta1/projects/acme/locations/us-east5/publishers/google/models/m:generateContent", BEARER],
  ["vertex/m", key("GOOGLE_VERTEX_API_KEY"), "https://aiplatform.googleapis.com/v1/publishers/google/models/m:generateContent", "x-goog-api-key: KEY"],
  ["vertex/claude-opus-4-5@1", { ...VERTEX, GOOGLE_CLOUD_LOCATION: "eu" }, "https://aiplatform.eu.rep.googleapis.com/v1/projects/acme/locations/eu/publishers/anthropic/models/claude-opus-4-5@1:rawPredict", BEARER],
  ["vertex:openai-chat/m", { ...VERTEX, GOOGLE_CLOUD_LOCATION: "" }, "https://aiplatform.googleapis.com/v1/projects/acme/locations/global/endpoints/openapi/chat/completions", BEARER],
  ["bedrock/us.amazon.nova-pro-v1:0", BEDROCK, "https://bedrock-runtime.us-west-2.amazonaws.com/model/us.amazon.nova-pro-v1%3A0/converse", BEARER],
  ["bedrock/us.anthropic.claude-opus-4-8", BEDROCK, "https://bedrock-runtime.us-west-2.amazonaws.com/model/us.anthropic.claude-opus-4-8/invoke", BEARER],
  ["bedrock:openai-chat/m", BEDROCK, "https://bedrock-mantle.us-west-2.api.aws/v1/chat/completions", BEARER],
  ["openrouter/a/b", key("OPENROUTER_API_KEY"), "https://openrouter.ai/api/v1/chat/completions", BEARER],
  ["groq/m", key("GROQ_API_KEY"), "https://api.groq.com/openai/v1/chat/completions", BEARER],
  ["deepseek/m", key("DEEPSEEK_API_KEY"), "https://api.deepseek.com/chat/completions", BEARER],
  ["deepseek:anthropic/m", key("DEEPSEEK_API_KEY"), "https://api.deepseek.com/anthropic/v1/messages", BEARER],
  ["mistral/m", key("MISTRAL_API_KEY"), "https://api.mistral.ai/v1/chat/completions", BEARER],
  ["xai/m", key("XAI_API_KEY"), "https://api.x.ai/v1/responses", BEARER],
  ["cerebras/m", key("CEREBRAS_API_KEY"), "https://api.cerebras.ai/v1/chat/completions", BEARER],
  ["together/m", key("TOGETHER_API_KEY"), "https://api.together.xyz/v1/chat/completions", BEARER],
  ["fireworks/m", key("FIREWORKS_API_KEY"), "https://api.fireworks.ai/inference/v1/chat/completions", BEARER],
  ["moonshot:anthropic/m", key("MOONSHOTAI_API_KEY"), "https://api.moonshot.ai/anthropic/v1/messages", BEARER],
  ["zai/m", key("ZAI_API_KEY"), "https://api.z.ai/api/paas/v4/chat/completions", BEARER],
  ["dashscope/m", key("ALIBABA_API_KEY"), "https://dashscope-intl.aliyuncs.com/compatible-mode/v1/chat/completions", BEARER],
  ["minimax/m", key("MINIMAX_API_KEY"), "https://api.minimax.io/anthropic/v1/messages", "x-api-key: KEY"],
  ["minimax:openai-chat/m", key("MINIMAX_API_KEY"), "https://api.minimax.io/v1/chat/completions", BEARER],
  ["perplexity/m", key("PERPLEXITY_API_KEY"), "https://api.perplexity.ai/chat/completions", BEARER],
  ["cohere/m", key("CO_API_KEY"), "https://api.cohere.com/v2/chat", BEARER],
  ["huggingface/m", key("HF_TOKEN"), "https://router.huggingface.co/v1/chat/completions", BEARER],
  ["ollama/m", {}, "http://localhost:11434/api/chat", undefined],
  ["llamacpp:anthropic/m", key("LLAMA_API_KEY"), "http://localhost:8080/v1/messages", "x-api-key: KEY"],
  ["vllm/m", key("VLLM_API_KEY"), "http://localhost:8000/v1/chat/completions", BEARER],
  ["lmstudio/m", {}, "http://localhost:1234/v1/chat/completions", undefined],
  ["custom/m", { CUSTOM_BASE_URL: "https://a.example" }, "https://a.example/v1/chat/completions", undefined],
  ["custom:gemini/m", { CUSTOM_BASE_URL: "https://a.example/v1beta", ...key("CUSTOM_API_KEY") }, "https://a.example/v1beta/models/m:generateContent", "x-goog-api-key: KEY"],
];

test.each(ADDRESSES)("%s with %j is reached at %s", (name, env, url, header) => {
  expect(reach(name, env)).toStrictEqual([url, header]);
});

test("every host has a row", () => {
  const tested = new Set(ADDRESSES.map(([name]) => /^\w+/.exec(name)[0]));
  expect(hosts.map(({ name }) => name)).toStrictEqual([...tested]);
});

// biome-ignore format: a table
test.each([
  ["groq/m", "http://a.example", "http://a.example/openai/v1/chat/completions"],
  ["groq/m", "http://a.example/p/openai/v1/", "http://a.example/p/openai/v1/chat/completions"],
  ["groq/m", " http://a.example/openai\r", "http://a.example/openai/v1/chat/completions"],
  ["vllm/m", "http://a.example/v1/chat/completions", "http://a.example/v1/chat/completions"],
  ["ollama/m", "http://a.example/v1", "http://a.example/api/chat"],
  ["ollama/m", "a.example", "http://a.example:11434/api/chat"],
  ["moonshot:anthropic/m", "https://a.example/v1", "https://a.example/anthropic/v1/messages"],
  ["moonshot/m", "https://a.example/anthropic", "https://a.example/v1/chat/completions"],
  ["deepseek/m", "https://a.example/v1", "https://a.example/v1/chat/completions"],
  ["deepseek:anthropic/m", "https://a.example/v1", "https://a.example/anthropic/v1/messages"],
  ["zai/m", "https://a.example/api/coding/paas/v4", "https://a.example/api/coding/paas/v4/chat/completions"],
  ["custom/m", "https://a.example/api/v3", "https://a.example/api/v3/chat/completions"],
  ["gemini/m", "https://a.example/v1beta", "https://a.example/v1beta/models/m:generateContent"],
])("%s with the base %j is reached at %s", (name, base, url) => {
  const host = /^\w+/.exec(name)[0].toUpperCase();
  expect(reach(name, { [`${host}_BASE_URL`]: base, [`${host}_API_KEY`]: KEY })[0]).toBe(url);
});

// biome-ignore format: a table
test.each([
  ["moonshot/kimi-k2", "anthropic", "anthropic"],
  ["moonshot/kimi-k2", "gemini", "openai-chat"],
  ["openai/gpt-4.1", "openai-chat", "openai-chat"],
  ["openai/gpt-5.2-pro", "openai-chat", "openai-responses"],
  ["ollama/qwen3", "openai-responses", "ollama"],
  ["llamacpp/m", "openai-responses", "openai-chat"],
  ["vertex/gemini-2.5-pro", "anthropic", "gemini"],
  ["vertex/claude-opus-4-8", "gemini", "anthropic"],
  ["vertex", "anthropic", "anthropic"],
  ["custom/m", "anthropic", "openai-chat"],
])("%s is reached by a client of %s on %s", (name, clientWire, wire) => {
  const env = { ...VERTEX, MOONSHOT_API_KEY: KEY, OPENAI_API_KEY: KEY, CUSTOM_BASE_URL: "http://a.example" };
  expect(targetOf(name, { env, clientWire }).wire).toBe(wire);
});

// biome-ignore format: a table
test.each([
  ["antropic/m", {}, 'There is no host "antropic". Did you mean anthropic?'],
  ["gpt-5", {}, /^There is no host "gpt-5"\. The hosts are openai, anthropic, /],
  ["http://me:secret@localhost:8000/v1", {}, /^A target is a name, not a URL\. Set CUSTOM_BASE_URL[^@]*$/],
  ["groq:chat/m", {}, 'There is no wire "chat". Did you mean openai-chat?'],
  ["groq/m", { GROQ_API_KEY: " " }, "groq needs a key. Set GROQ_API_KEY"],
  ["groq/m", { GROQ_API_KEY: `${KEY}\nx` }, "GROQ_API_KEY has a space or another character that no key has"],
  ["custom/m", {}, "custom needs its server's address. Set CUSTOM_BASE_URL"],
  ["custom/m", { CUSTOM_BASE_URL: `https://u:${KEY}@a.example` }, "CUSTOM_BASE_URL may have no user, password, query or fragment. A key goes in its own variable"],
  ["groq/m", { GROQ_BASE_URL: "ftp://a.example" }, "GROQ_BASE_URL must be a URL that starts with https:// or http://"],
  ["azure/m", key("AZURE_API_KEY"), /^azure needs a setting\. Set AZURE_RESOURCE_NAME, or give its address in AZURE_BASE_URL or AZURE_OPENAI_ENDPOINT$/],
  ["bedrock/m", { ...BEDROCK, AWS_REGION: "a.example/" }, "AWS_REGION must be a plain name of letters, digits and dashes"],
  ["vertex/m", key("VERTEX_ACCESS_TOKEN"), /Set GOOGLE_CLOUD_PROJECT or ANTHROPIC_VERTEX_PROJECT_ID/],
  ["vertex/claude-opus-4-8", key("GOOGLE_API_KEY"), "vertex needs a key. Set VERTEX_ACCESS_TOKEN"],
])("%s with %j is refused, with the cure", (name, env, message) => {
  expect(() => targetOf(name, { env })).toThrow(message);
});

test.each(["../../x", "a?b#c", "//a.example/x", "@a.example", "%2e%2e/x", "models/../x", "a\\..\\b", "$&"])(
  "the model %j stays inside the API's path",
  (model) => {
    for (const host of ["vertex", "vertex:anthropic", "bedrock", "bedrock:anthropic"]) {
      const [plain, odd] = ["m", model].map(
        (name) => new URL(reach(host, { ...VERTEX, ...BEDROCK }, { model: name })[0]),
      );
      expect([odd.origin, odd.pathname.split("/").length, odd.search, odd.hash]).toStrictEqual([
        plain.origin,
        plain.pathname.split("/").length,
        "",
        "",
      ]);
    }
  },
);

test("a copy of a target has its key, and does not show it", () => {
  const target = { ...targetOf("groq/m", { env: key("GROQ_API_KEY") }), model: "other" };
  expect(writeRequest({ turns }, target).headers.authorization).toBe(`Bearer ${KEY}`);
  expect(`${JSON.stringify([target])} ${inspect({ target }, { depth: 9 })}`).not.toContain(KEY);
  expect(() => writeRequest({ turns }, { ...target, key: `${KEY}\n` })).toThrow(
    /^key must be a string of printable ASCII characters$/,
  );
});

describe("Claude on a cloud", () => {
  const headers = { "anthropic-beta": "oauth-2025-04-20, context-1m-2025-08-07", "anthropic-version": "2023-06-01" };
  const send = (name, env) => translated(requestOf("anthropic"), targetOf(name, { env }), { headers });

  test("Vertex has the version in the body, and the model and the form of the answer in the path", () => {
    const { sent, path, changes, headers: own } = send("vertex/claude-opus-4-8", VERTEX);
    expect([sent.anthropic_version, sent.model, sent.stream, changes]).toStrictEqual([
      "vertex-2023-10-16",
      undefined,
      true,
      [],
    ]);
    expect([path.endsWith(":streamRawPredict"), own["anthropic-beta"]]).toStrictEqual([true, "context-1m-2025-08-07"]);
  });

  test("Bedrock has the betas in the body, on Invoke and on Converse", () => {
    const { sent, path, headers: own } = send("bedrock/anthropic.claude-opus-4-8", BEDROCK);
    const { messages: _, ...members } = sent;
    expect(members).toStrictEqual({
      max_tokens: 4096,
      anthropic_beta: ["context-1m-2025-08-07"],
      anthropic_version: "bedrock-2023-05-31",
    });
    expect([path.endsWith("/invoke-with-response-stream"), Object.keys(own)]).toStrictEqual([
      true,
      ["content-type", "authorization"],
    ]);
    expect(send("bedrock:bedrock/anthropic.claude-opus-4-8", BEDROCK).sent.additionalModelRequestFields).toStrictEqual({
      anthropic_beta: ["context-1m-2025-08-07"],
    });
  });
});
