// A request that stays on its wire still meets its host's demands, and keeps nothing that an edit made stale.
import { expect, test } from "vitest";
import { openExchange } from "../../bindings/gateway/index.js";
import { replay } from "../../bindings/replay/index.js";
import { requestOf, translated } from "../gateway/exchange-support.js";
import { utf8 } from "../support/bodies.js";
import { completionOf, PNG } from "./generate.js";

const GPT = { wire: "openai-chat", provider: "openai", model: "gpt-5" };
const RESPONSES = { wire: "openai-responses", provider: "openai", model: "gpt-5" };
const CLAUDE = { wire: "anthropic", model: "claude-opus-4-8" };
const GEMINI = { wire: "gemini", model: "gemini-2.5-flash" };

function send(members, target, edits = {}) {
  const { path, body } = requestOf(target.wire, { stream: false, ...members });
  const exchange = openExchange(utf8(JSON.stringify(body)), { path });
  return JSON.parse(new TextDecoder().decode(exchange.edit(edits).translate(target).body));
}

test("loose spellings are made exact for OpenAI, and stay for other hosts", () => {
  const members = {
    tool_choice: "any",
    max_tokens: -1,
    reasoning_effort: "default",
    tools: [{ type: "", function: { name: "f" } }],
    history: [
      { role: "assistant", tool_calls: [{ id: "a", function: { name: "f", arguments: { n: 1 } } }] },
      { role: "tool", tool_call_id: "a", content: "1" },
      {
        role: "assistant",
        tool_calls: [],
        content: [
          { type: "thinking", thinking: "Hm." },
          { type: "text", text: "So." },
        ],
      },
    ],
  };
  expect(send(members, GPT)).toStrictEqual({
    model: "gpt-5",
    stream: false,
    tool_choice: "required",
    tools: [{ type: "function", function: { name: "f" } }],
    messages: [
      { role: "user", content: "Hi" },
      { role: "assistant", tool_calls: [{ id: "a", type: "function", function: { name: "f", arguments: '{"n":1}' } }] },
      members.history[1],
      { role: "assistant", content: [{ type: "text", text: "So." }] },
    ],
  });
  expect(send(members, { wire: "openai-chat", provider: "custom" })).toStrictEqual(
    requestOf("openai-chat", { stream: false, ...members }).body,
  );
});

test("an MCP server and its token go only where its tools go", () => {
  const mcp_servers = [{ type: "url", name: "s", url: "https://mcp.test", authorization_token: "t" }];
  const members = { mcp_servers, tools: [{ type: "mcp_toolset", mcp_server_name: "s" }] };
  expect(send(members, CLAUDE).mcp_servers).toStrictEqual(mcp_servers);
  expect(send(members, { ...CLAUDE, provider: "moonshot" })).not.toHaveProperty("mcp_servers");
  for (const given of [members, { mcp_servers }])
    expect(send(given, CLAUDE, { tools: () => false })).not.toHaveProperty("mcp_servers");
});

test("an edit takes out Chat's search, and references to tools that have gone", () => {
  expect(send({ web_search_options: {} }, GPT, { tools: () => false })).not.toHaveProperty("web_search_options");
  const tools = ["find", "f"].map((name) => ({ name, input_schema: { type: "object" } }));
  const found = { type: "tool_result", tool_use_id: "a", content: [{ type: "tool_reference", tool_name: "f" }] };
  const history = [
    { role: "assistant", content: [{ type: "tool_use", id: "a", name: "find", input: {} }] },
    { role: "user", content: [found] },
  ];
  expect(send({ tools, history }, CLAUDE, { tools: (name) => name === "find" }).messages[2].content).toStrictEqual([
    { ...found, content: [{ type: "text", text: "The tool f is not available." }] },
  ]);
});

test("a list of allowed tools rules out hosted tools, and may name a namespace", () => {
  const group = { type: "namespace", name: "n", description: "", tools: [{ type: "function", name: "g" }] };
  const members = {
    tools: [{ type: "web_search" }, { type: "function", name: "f" }, { type: "function", name: "gone" }, group],
    tool_choice: { type: "allowed_tools", mode: "auto", tools: [{ type: "namespace", name: "n" }] },
  };
  expect(send(members, RESPONSES, { tools: (name) => name !== "gone" }).tools).toStrictEqual([group]);
});

test("an edited output limit holds under both of its names", () => {
  const members = { max_tokens: 9000, max_completion_tokens: 100 };
  const sent = send(members, { wire: "openai-chat", provider: "custom" }, { settings: { maxOutputTokens: 100 } });
  expect(sent).toMatchObject({ max_tokens: 100, max_completion_tokens: 100 });
});

test("instructions go as the user's text to a model that takes none, and beside a cache", () => {
  const wrapped = { role: "user", parts: [{ text: "<system>\nMind.\n</system>" }] };
  const refused = send(
    { systemInstruction: { parts: [{ text: "Mind." }] } },
    { ...GEMINI, host: { instructionRoles: [] } },
  );
  const cached = send({ cachedContent: "cachedContents/a" }, GEMINI, { system: { append: "Mind." } });
  for (const { systemInstruction, contents } of [refused, cached])
    expect([systemInstruction, contents[0]]).toStrictEqual([undefined, wrapped]);
});

test("a generated image goes to Vertex without the signature of Gemini's API", () => {
  const image = { inlineData: { mimeType: "image/png", data: PNG } };
  const history = [{ role: "model", parts: [{ ...image, thoughtSignature: "c2ln" }] }];
  expect(send({ history }, { ...GEMINI, provider: "vertex" }).contents[1].parts).toStrictEqual([
    { ...image, thoughtSignature: "skip_thought_signature_validator" },
  ]);
});

test("an edited Responses message stays one message", () => {
  const message = (word) => ({
    role: "assistant",
    custom: 1,
    content: [word, "more"].map((text) => ({ type: "output_text", text })),
  });
  const edits = { text: ({ text }) => text.replace("old", "new") };
  expect(send({ history: [message("old")] }, RESPONSES, edits).input.slice(1)).toStrictEqual([message("new")]);
});

test("a Responses result with no id answers the open call", () => {
  const history = [
    { type: "function_call", call_id: "a", name: "f", arguments: "{}" },
    { type: "function_call_output", output: "1" },
  ];
  expect(send({ history }, RESPONSES).input.slice(2)).toStrictEqual([{ ...history[1], call_id: "a" }]);
});

test("a call with an empty name gets one", () => {
  const history = [
    { role: "assistant", tool_calls: [{ id: "a", type: "function", function: { name: "", arguments: "{}" } }] },
    { role: "tool", tool_call_id: "a", content: "No such tool" },
  ];
  expect(send({ history }, GPT).messages[1].tool_calls[0].function.name).toMatch(/^\w+$/);
});

test("Gemini's long integers in strings become numbers with all their digits", () => {
  const id = { type: "INTEGER", enum: ["9007199254740993"], maximum: "9223372036854775807" };
  const tools = [{ functionDeclarations: [{ name: "f", parameters: { type: "OBJECT", properties: { id } } }] }];
  const { body } = translated(requestOf("gemini", { tools }), GPT);
  expect(new TextDecoder().decode(body)).toContain('"enum":[9007199254740993],"maximum":9223372036854775807');
});

test("a stored Chat turn with no label is not taken for OpenAI's", () => {
  const thinking = {
    type: "reasoning",
    content: [{ type: "text", text: "Hm." }],
    additionalParams: { field: "content" },
  };
  const completion = {
    ...completionOf([thinking, { type: "text", text: "So." }], "openai-chat"),
    provider: "openai-chat",
  };
  expect(replay([{ role: "assistant", completion }], GPT).messages).toStrictEqual([
    { role: "assistant", content: "So." },
  ]);
});
