// What a request says arrives, and a request that its vendor would take is not refused.
import { describe, expect, test } from "vitest";
import { openExchange } from "../../bindings/gateway/index.js";
import { replay } from "../../bindings/replay/index.js";
import { requestOf, translated } from "../gateway/exchange-support.js";
import { utf8 } from "../support/bodies.js";
import { callOf, completionOf, PNG, TARGETS } from "./generate.js";
import { refusalOf } from "./support.js";

const GPT = { wire: "openai-chat", model: "gpt-5.2" };
const CLAUDE = { wire: "anthropic", model: "claude-opus-4-8" };
const GEMINI = { wire: "gemini", model: "gemini-2.5-flash" };
const send = (wire, members, target) => translated(requestOf(wire, { stream: false, ...members }), target).sent;
const tool = (name) => ({ name, input_schema: { type: "object" } });
const BIG = "12345678901234567891";

describe.each(["wasm", "ts"])("on the %s engine", (engine) => {
  const textFor = (wire, body, target) =>
    new TextDecoder().decode(openExchange(utf8(body), { wire, engine }).translate(target).body);
  const input = `{"id":${BIG},"far":-1e400,"text":"${BIG}"}`;
  const schema = `{"type":"object","properties":{"id":{"const":${BIG}}},"anyOf":[{}]}`;

  // biome-ignore format: a table
  test.each([
    ["openai-chat", `{"tools":[{"type":"function","function":{"name":"f","parameters":${schema}}}],"messages":[{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"f","arguments":${JSON.stringify(input)}}}]}]}`],
    ["openai-responses", `{"tools":[{"type":"function","name":"f","parameters":${schema}}],"input":[{"type":"function_call","call_id":"a","name":"f","arguments":${JSON.stringify(input)}}]}`],
    ["anthropic", `{"tools":[{"name":"f","input_schema":${schema}}],"messages":[{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"f","input":${input}}]}]}`],
    ["gemini", `{"tools":[{"functionDeclarations":[{"name":"f","parametersJsonSchema":${schema}}]}],"contents":[{"role":"model","parts":[{"functionCall":{"name":"f","args":${input}}}]}]}`],
  ])("numbers that a double cannot hold keep their spelling from %s to every wire", (wire, body) => {
    for (const target of TARGETS) {
      const text = textFor(wire, body, target).replaceAll('\\"', '"');
      expect([target, text.includes(input), text.includes(`"const":${BIG}}`)]).toStrictEqual([target, true, true]);
    }
  });

  test("so do those in a result, and in a member that stays on its wire", () => {
    const body = `{"seed":${BIG},"contents":[{"role":"model","parts":[{"functionCall":{"name":"f"}}]},{"parts":[{"functionResponse":{"name":"f","response":{"id":${BIG}}}}]}]}`;
    expect(textFor("gemini", body, GPT)).toContain(`"content":"{\\"id\\":${BIG}}"`);
    expect(textFor("gemini", body, GEMINI).split(`:${BIG}`).length).toBe(3);
    expect(refusalOf(() => textFor("openai-chat", `{"messages":[{"role":"user","content":${BIG}}]}`, GPT))).toMatch(
      /^400 messages\[0\].content: expected a string or an array, got 1234/,
    );
  });

  test.each([
    '{"model":"dear","model":"m","messages":[{"role":"user","content":"Hi"}]}',
    '{"model":"m","messages":[{"role":"user","content":"dear","content":"Hi"}]}',
    '{"model":"m","messages":[{"role":"user","content":"Hi"}],"x":{"input":{"a":"dear","a":1}}}',
  ])("a member that %s repeats is sent as it was read", (body) => {
    expect(textFor("openai-chat", body, { wire: "openai-chat" })).toBe(JSON.stringify(JSON.parse(body)));
  });
});

test("replay, which gives objects, keeps the digits of a large integer in a string", () => {
  const call = { ...callOf("a", "f", {}), function: { name: "f", arguments: {}, argumentsJson: `{"id":${BIG}}` } };
  const { messages } = replay([{ role: "assistant", completion: completionOf([call]) }], { wire: "anthropic" });
  expect(messages[0].content[0].input).toStrictEqual({ id: BIG });
});

test("tools that a turn adds or withdraws are declared as they stand at the end, unless the host reads such turns", () => {
  const change = (type, own) => ({ role: "system", content: [{ type, tool: own }] });
  const history = [
    change("tool_removal", { type: "tool_reference", name: "erase" }),
    change("tool_removal", { type: "tool_reference", name: "list" }),
    change("tool_addition", { type: "tool_reference", name: "list" }),
    change("tool_addition", { type: "tool_definition", definition: tool("added") }),
  ];
  const members = { tools: [tool("erase"), tool("list")], history };
  expect(send("anthropic", members, GPT).tools.map((each) => each.function.name)).toStrictEqual(["list", "added"]);
  expect(send("anthropic", members, { ...CLAUDE, model: "claude-haiku-4-5" })).toMatchObject({
    tools: [tool("list"), tool("added")],
    messages: [{ content: "Hi" }],
  });
  expect(send("anthropic", members, CLAUDE)).toMatchObject({
    tools: members.tools,
    messages: [{ content: "Hi" }, ...history],
  });
});

test("a namespace is described once", () => {
  const tools = [
    {
      type: "namespace",
      name: "files",
      description: "Mind the rules.",
      tools: ["a", "b"].map((name) => ({ type: "function", name })),
    },
  ];
  expect(
    send("openai-responses", { tools }, CLAUDE).tools.map(({ name, description }) => [name, description]),
  ).toStrictEqual([
    ["files__a", "Of the group files: Mind the rules."],
    ["files__b", undefined],
  ]);
});

const failed = [
  { role: "assistant", content: [{ type: "tool_use", id: "a", name: "f", input: {} }] },
  { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: "No", status: "failed" }] },
];
const image = { type: "image", source: { type: "base64", media_type: "image/png", data: PNG } };
const declared = (parameters) => ({ tools: [{ functionDeclarations: [{ name: "f", parameters }] }] });
const parametersOf = ({ tools }) => tools[0].function.parameters;
const nameless = [
  { role: "assistant", tool_calls: [{ id: "a", function: { name: "f", arguments: "{}" } }] },
  { role: "tool", content: "ok" },
];

// biome-ignore format: a table
test.each([
  ["a failed result is an error", "anthropic", { history: failed }, GPT, (sent) => sent.messages[2].content, "Error: No"],
  ["a system message past its clear_at goes", "anthropic", { history: [{ role: "system", content: "Once", clear_at: "next_user_message" }, { role: "user", content: "Go" }] }, GPT, (sent) => sent.messages.length, 2],
  ["an effort alone does not make Claude think", "anthropic", { output_config: { effort: "low" } }, { wire: "bedrock", model: "anthropic.claude-opus-4-5" }, (sent) => sent.additionalModelRequestFields, { output_config: { effort: "low" } }],
  ["a document's image follows its words", "anthropic", { history: [{ role: "user", content: [{ type: "document", source: { type: "content", content: [{ type: "text", text: "Figure" }, image] } }] }] }, GPT, (sent) => sent.messages[1].content.map(({ type }) => type), ["text", "image_url"]],
  ["words after the billing line stay", "anthropic", { system: "x-anthropic-billing-header: 1\nBe brief." }, GPT, (sent) => sent.messages[0].content, "Be brief."],
  ["Gemini's enums have their type", "gemini", declared({ type: 6, properties: { a: { type: "INTEGER", format: "enum", enum: ["7"], minimum: "1" } } }), GPT, parametersOf, { type: "object", properties: { a: { type: "integer", enum: [7], minimum: 1 } } }],
  ["Vertex's references are references", "gemini", declared({ type: "OBJECT", properties: { a: { ref: "#/defs/A" } }, defs: { A: { type: "STRING" } } }), GPT, parametersOf, { type: "object", properties: { a: { $ref: "#/$defs/A" } }, $defs: { A: { type: "string" } } }],
  ["Gemini's numbers may be strings, and its enums numbers", "gemini", { ...declared({}), generationConfig: { maxOutputTokens: "99", thinkingConfig: { thinkingLevel: 3 } }, toolConfig: { functionCallingConfig: { mode: 2 } } }, GPT, (sent) => [sent.max_completion_tokens, sent.reasoning_effort, sent.tool_choice], [99, "high", "required"]],
  ["responseFormat asks for JSON", "gemini", { generationConfig: { responseFormat: { text: { mimeType: "APPLICATION_JSON", schema: { type: "object" } } } } }, GPT, (sent) => sent.response_format.json_schema.schema, { type: "object" }],
  ["what both of OpenAI's wires have crosses", "openai-responses", { text: { verbosity: "low" }, prompt_cache_key: "k", service_tier: "flex" }, GPT, (sent) => [sent.verbosity, sent.prompt_cache_key, sent.service_tier], ["low", "k", "flex"]],
  ["but not to a host that may refuse it", "openai-responses", { prompt_cache_key: "k" }, { ...GPT, provider: "relay" }, (sent) => sent.prompt_cache_key, undefined],
  ["a result with no id answers the call before it", "openai-chat", { history: nameless }, GPT, (sent) => sent.messages[2], { role: "tool", content: "ok", tool_call_id: "a" }],
  ["a tool with a blank type is a function", "openai-responses", { tools: [{ type: "", name: "f" }] }, CLAUDE, (sent) => sent.tools[0].name, "f"],
  ["a seed wraps into Gemini's range", "openai-chat", { seed: 2 ** 31 + 5 }, GEMINI, (sent) => sent.generationConfig.seed, 5],
  ["Cohere's p is at least 0.01", "openai-chat", { top_p: 0 }, { wire: "cohere", model: "m" }, (sent) => sent.p, 0.01],
  ["Grok gets no stops", "openai-chat", { stop: "x" }, { ...GPT, provider: "xai", model: "grok-4" }, (sent) => sent.stop, undefined],
  ["a document's name is ASCII on Bedrock", "openai-chat", { history: [{ role: "user", content: [{ type: "file", file: { filename: "résumé 履歴.pdf", file_data: "data:application/pdf;base64,JVBERi0x" } }] }] }, { wire: "bedrock", model: "m" }, (sent) => sent.messages[0].content[1].document.name, "resume pdf"],
  ["a limit of 0 only fills Claude's cache", "anthropic", { max_tokens: 0 }, CLAUDE, (sent) => sent.max_tokens, 0],
  ["older functions go to OpenAI as they are", "openai-chat", { functions: [{ name: "f" }] }, GPT, (sent) => [sent.functions, sent.tools], [[{ name: "f" }], undefined]],
  ["and elsewhere as tools, one call at a time", "openai-chat", { functions: [{ name: "f" }] }, { ...GPT, provider: "vllm" }, (sent) => [sent.functions, sent.tools.length, sent.parallel_tool_calls], [undefined, 1, false]],
])("%s", (_, wire, members, target, pick, expected) => {
  expect(pick(send(wire, members, target))).toStrictEqual(expected);
});

// biome-ignore format: a table
test.each([
  ["openai-chat", { history: [{ role: "critic", content: "So." }] }, "messages[1].role"],
  ["openai-responses", { reasoning: { effort: "utmost" } }, "reasoning.effort"],
  ["anthropic", { tool_choice: { type: "some" } }, "tool_choice.type"],
  ["gemini", { toolConfig: { functionCallingConfig: { mode: "SOME" } } }, "toolConfig.functionCallingConfig.mode"],
])("a word that is new to %s goes to its own wire, and is refused for another", (wire, members, path) => {
  expect(send(wire, members, { wire })).toStrictEqual(requestOf(wire, { stream: false, ...members }).body);
  expect(refusalOf(() => send(wire, members, { wire: "ollama" }))).toContain(`400 ${path}: expected one of `);
});
