import { describe, expect, test } from "vitest";
import { openExchange } from "../../bindings/gateway/index.js";
import { CLIENT_WIRES, clientBody } from "../request/client-bodies.js";
import { PNG } from "../request/generate.js";
import { utf8 } from "../support/bodies.js";

const SEEDS = Array.from({ length: 40 }, (_, seed) => seed);
const open = (wire, body, engine) => openExchange(utf8(JSON.stringify(body)), { wire, engine });
const relay = (wire) => ({ wire, provider: "relay", model: "m" });
const sentBy = (exchange, target) => JSON.parse(new TextDecoder().decode(exchange.translate(target).body));
const tagsIn = (text) => Array.from(text.matchAll(/<(\d+)>/g), ([, tag]) => Number(tag)).sort((a, b) => a - b);
const user = (content) => ({ role: "user", content });

describe.each(["wasm", "ts"])("on the %s engine", (engine) => {
  test("a conversation has the same summary and texts on every wire", () => {
    for (const seed of SEEDS) {
      const [first, ...others] = CLIENT_WIRES.map((wire) => {
        const exchange = open(wire, clientBody(wire, seed).body, engine);
        const { estimatedInputTokens: _, ...summary } = exchange.summary;
        return { summary, texts: JSON.parse(JSON.stringify([...exchange.texts()])) };
      });
      expect(others).toStrictEqual([first, first, first]);
      expect(tagsIn(JSON.stringify(first.texts)).length).toBe(clientBody("gemini", seed).tags);
    }
  });

  test.each(CLIENT_WIRES)(
    "a replacement of every text from %s reaches every wire, and keeps unknown members at home",
    (wire) => {
      for (const seed of SEEDS) {
        const { body, tags, members } = clientBody(wire, seed, { untidy: true, unknown: true });
        const exchange = open(wire, body, engine);
        const edited = exchange.edit({ text: ({ text }) => text.replace(/<(\d+)>/g, "[$1]") });
        for (const to of [...CLIENT_WIRES, "ollama"]) {
          const [before, after] = [exchange, edited].map((each) => JSON.stringify(sentBy(each, relay(to))));
          expect([seed, tagsIn(before).length, tagsIn(after), after.match(/\[\d+\]/g).length]).toStrictEqual([
            seed,
            tags,
            [],
            tags,
          ]);
          if (to === wire && members > 0) expect(after.match(/\{\d+\}/g)).toStrictEqual(before.match(/\{\d+\}/g));
        }
      }
    },
  );

  test("the estimate counts text by its size, and an image by its cost", () => {
    const image = { type: "image", source: { type: "base64", media_type: "image/png", data: PNG + "A".repeat(1e6) } };
    const { summary } = open(
      "anthropic",
      { messages: [user([{ type: "text", text: "word ".repeat(800) }, image])] },
      engine,
    );
    expect(summary).toStrictEqual({
      turns: 1,
      tools: [],
      media: ["image/png"],
      reasoning: false,
      estimatedInputTokens: 1001 + 1600,
    });
  });
});

test("a negative turn counts from the end, and a result belongs to its call's turn", () => {
  const call = { id: "a", type: "function", function: { name: "f", arguments: '{ "who": "\\u0041nn" }' } };
  const messages = [
    { role: "system", content: "Rules" },
    user("Hi"),
    { role: "assistant", tool_calls: [call] },
    { role: "tool", tool_call_id: "a", content: "Found" },
  ];
  const texts = open("openai-chat", { messages }).texts({ fromTurn: -1 });
  expect(Array.from(texts, ({ turn, role, text }) => [turn, role, text])).toStrictEqual([
    [2, "assistant", '{"who":"Ann"}'],
    [2, "tool", "Found"],
  ]);
});

test("documents are edited, and signed reasoning is not", () => {
  const file = { type: "document", source: { type: "base64", media_type: "text/plain", data: btoa("SECRET file") } };
  const text = { type: "document", source: { type: "text", media_type: "text/plain", data: "SECRET text" } };
  const thinking = { type: "thinking", thinking: "SECRET thought", signature: "signed" };
  const messages = [
    user([file, text]),
    { role: "assistant", content: [thinking, { type: "text", text: "So." }] },
    user("Go"),
  ];
  const edited = open("anthropic", { max_tokens: 9, messages }).edit({
    text: (piece) => piece.text.replace("SECRET", "A"),
  });
  expect(sentBy(edited, relay("anthropic")).messages).toStrictEqual([
    user([
      { ...file, source: { ...file.source, data: btoa("A file") } },
      { type: "text", text: "A text" },
    ]),
    ...messages.slice(1),
  ]);
});

test("arguments that an edit breaks go inside an object, and large integers stay exact beside an edit", () => {
  const body = (input) =>
    `{"max_tokens":9,"messages":[{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"f","input":${input}}]}]}`;
  const edit = (input) => {
    const exchange = openExchange(utf8(body(input)), { wire: "anthropic" }).edit({
      text: ({ text }) => text.replace("4111", "[card]"),
    });
    return new TextDecoder().decode(exchange.translate(relay("anthropic")).body);
  };
  expect(edit('{"card":4111}')).toContain('"input":{"invalid_arguments":"{\\"card\\":[card]}"}');
  expect(edit('{"card":"4111","id":12345678901234567891}')).toContain(
    '"input":{"card":"[card]","id":12345678901234567891}',
  );
});

// biome-ignore format: a table
test.each([
  ["openai-chat", { messages: [user("Hi")] }, ({ messages }) => messages[0], { role: "system", content: "Before\n\nAfter" }],
  ["openai-chat", { messages: [{ role: "developer", content: "Own" }, user("Hi")] }, ({ messages }) => messages[0], { role: "developer", content: "Before\n\nOwn\n\nAfter" }],
  ["openai-responses", { instructions: "Own", input: "Hi" }, ({ instructions, input }) => [instructions, input], ["Before\n\nOwn\n\nAfter", "Hi"]],
  ["gemini", { contents: [{ parts: [{ text: "Hi" }] }], system_instruction: { parts: [{ text: "Own" }] } }, (sent) => sent.system_instruction.parts.map(({ text }) => text), ["Before", "Own", "After"]],
  ["anthropic", { system: [{ type: "text", text: "x-anthropic-billing-header: 1" }], messages: [user("Hi")] }, ({ system }) => system.map(({ text }) => text), ["x-anthropic-billing-header: 1", "Before", "After"]],
])("on %s, instructions are added around %j", (wire, body, pick, expected) => {
  const edited = open(wire, body).edit({ system: { prepend: "Before", append: "After" } });
  expect(pick(sentBy(edited, { wire, model: "m" }))).toStrictEqual(expected);
});

test("edited settings are fitted to the target, and are listed after those of an earlier edit", () => {
  const exchange = open("openai-chat", { messages: [user("Hi")], max_tokens: 5, temperature: 0 });
  const edited = exchange
    .edit({ settings: { maxOutputTokens: 777 } })
    .edit({ settings: { reasoning: { budgetTokens: 9000 } } });
  const { messages: _, ...sent } = sentBy(edited, { wire: "openai-chat", model: "gpt-5.2" });
  expect(sent).toStrictEqual({ model: "gpt-5.2", max_completion_tokens: 777, reasoning_effort: "medium" });
  expect(
    edited
      .translate(relay("ollama"))
      .changes.slice(0, 2)
      .map(({ message }) => message),
  ).toStrictEqual(["An edit set maxOutputTokens", "An edit set reasoning"]);
  expect([edited.summary, exchange.summary]).toMatchObject([
    { maxOutputTokens: 777, reasoning: true },
    { maxOutputTokens: 5, reasoning: false },
  ]);
  expect(() => exchange.edit({ settings: { temperature: "hot" } })).toThrow(
    new TypeError('settings.temperature: expected a number, got "hot"'),
  );
});

test("a tool that is taken out goes from turns that declare it, and from the choice", () => {
  const tools = ["erase", "list"].map((name) => ({ type: "function", name }));
  const input = [{ type: "additional_tools", role: "developer", tools }, user("Hi")];
  const exchange = open("openai-responses", {
    input,
    tools: [{ type: "web_search" }],
    tool_choice: { type: "function", name: "erase" },
  });
  const sent = sentBy(exchange.edit({ tools: (name) => name === "list" }), {
    wire: "openai-responses",
    model: "gpt-5.2",
  });
  expect(exchange.summary.tools).toStrictEqual(["web_search", "erase", "list"]);
  expect(sent).toStrictEqual({ model: "gpt-5.2", input: [{ ...input[0], tools: tools.slice(1) }, user("Hi")] });
});
