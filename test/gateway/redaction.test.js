// What a model would read is shown by `texts` and replaced by `edit`, wherever a wire keeps it.
import { describe, expect, test } from "vitest";
import { openExchange } from "../../bindings/gateway/index.js";
import { utf8 } from "../support/bodies.js";

const WIRES = ["openai-chat", "openai-responses", "anthropic", "gemini"];
const SECRET = `SECRET ${"and more ".repeat(20)}`;
const user = { role: "user", content: "Hi" };
const said = (content) => ({ messages: [user, { role: "assistant", content }, user] });
const asked = (part) => ({ messages: [{ role: "user", content: [part] }] });
const items = (...input) => ({ input: [user, ...input] });
const called = (members) => ({
  messages: [user, { role: "assistant", tool_calls: [{ id: "a", function: { name: "f", ...members } }] }],
});
const file = (file_data, filename) => asked({ type: "file", file: { file_data, filename } });
const pdf = { type: "base64", media_type: "application/pdf", data: "JVBERi0x" };
const json = JSON.stringify({ a: SECRET });

// biome-ignore format: a table
const PLACES = [
  ["a repeated argument", "openai-chat", called({ arguments: `{"a":"\\u0053${SECRET.slice(1)}","a":"x"}` })],
  ["an SDK's parsed copy", "openai-chat", called({ arguments: json, parsed_arguments: { a: SECRET } })],
  ["a prediction", "openai-chat", { messages: [user], prediction: { type: "content", content: SECRET } }],
  ["an XML document", "openai-chat", file(`data:application/xml;base64,${btoa(SECRET)}`)],
  ["a document named as JSON", "openai-chat", file(btoa(SECRET), "a.json")],
  ["a prompt's variables", "openai-responses", { prompt: { id: "p", variables: { who: SECRET } }, input: "Hi" }],
  ["a shell call", "openai-responses", items({ type: "shell_call", call_id: "a", action: { commands: [SECRET] } })],
  ["a patch", "openai-responses", items({ type: "apply_patch_call", call_id: "a", operation: { diff: SECRET } }, { type: "apply_patch_call_output", call_id: "a", output: SECRET })],
  ["an MCP call", "openai-responses", items({ type: "mcp_call", id: "m", arguments: json, output: SECRET })],
  ["a result with no call", "openai-responses", items({ type: "shell_call_output", call_id: "a", output: [{ stdout: SECRET }] })],
  ["a compaction", "anthropic", said([{ type: "compaction", content: SECRET }])],
  ["a citation", "anthropic", said([{ type: "text", text: "So.", citations: [{ type: "char_location", cited_text: SECRET }] }])],
  ["a document's title and context", "anthropic", asked({ type: "document", source: pdf, title: SECRET, context: SECRET })],
  ["code that was run", "gemini", { contents: [{ parts: [{ text: "Hi" }] }, { role: "model", parts: [{ executableCode: { language: "PYTHON", code: SECRET } }, { codeExecutionResult: { output: SECRET } }] }] }],
];

describe.each(["wasm", "ts"])("on the %s engine", (engine) => {
  const open = (wire, body) => openExchange(utf8(JSON.stringify(body)), { wire, engine });
  const textFor = (exchange, wire) => new TextDecoder().decode(exchange.translate({ wire, model: "m" }).body);

  test.each(PLACES)("%s", (_, wire, body) => {
    const exchange = open(wire, body);
    expect([...exchange.texts()].some((piece) => ({ ...piece }).text.includes("SECRET"))).toBe(true);
    const edited = exchange.edit({ text: ({ text }) => text.replaceAll("SECRET", "hidden") });
    for (const to of body.prompt ? [wire] : WIRES)
      expect([to, textFor(edited, to).match(/ECRET|U0VDUkVU/)]).toStrictEqual([to, null]);
  });

  test("kinds, references and the names of files are no text", () => {
    const exchange = open("anthropic", {
      messages: [
        { role: "user", content: [{ type: "document", source: pdf, title: "report.pdf" }] },
        {
          role: "assistant",
          content: [
            { type: "server_tool_use", id: "s", name: "web_search", input: { query: "cats" } },
            {
              type: "web_search_tool_result",
              tool_use_id: "s",
              content: [{ type: "web_search_result", url: "https://a.test", title: "Cats", encrypted_content: "E" }],
            },
          ],
        },
      ],
    });
    expect(Array.from(exchange.texts(), ({ text }) => text)).toStrictEqual(["cats", "Cats"]);
  });

  test("a Gemini member in two spellings is refused, since only one would be checked", () => {
    const instruction = { parts: [{ text: "So." }] };
    const contents = [{ parts: [{ text: "Hi" }] }];
    expect(() => open("gemini", { contents, systemInstruction: instruction, system_instruction: instruction })).toThrow(
      "systemInstruction is given in two spellings",
    );
    const lone = open("gemini", { contents, systemInstruction: instruction, system_instruction: null });
    expect(Array.from(lone.texts(), ({ text }) => text)).toStrictEqual(["So.", "Hi"]);
  });
});
