import { describe, expect, test } from "vitest";
import { readRequest, writeRequest } from "../../bindings/request/index.js";
import { CLIENT_TARGETS, conversation, TARGETS } from "./generate.js";
import { messagesOf, refusalOf } from "./support.js";

const user = { role: "user", content: "Hi" };
const across = (body, wire, target = { wire: "openai-chat", model: "m" }) =>
  writeRequest(readRequest(body, { wire }), target);

test("bytes, text with a byte-order mark and a parsed body read alike", () => {
  const body = { model: "m", messages: [user], stop: "x" };
  const text = JSON.stringify(body);
  const forms = [body, `\ufeff${text}`, Buffer.from(text), new TextEncoder().encode(text).buffer];
  const request = { model: "m", turns: [user], stop: ["x"], native: { wire: "openai-chat", members: {} } };
  expect(forms.map((form) => readRequest(form, { wire: "openai-chat" }))).toStrictEqual(Array(4).fill(request));
});

test("Gemini's model and streaming come from the path, and its body may be in snake case", () => {
  const body = {
    contents: { parts: { inline_data: { mime_type: "image/png", data: "-_8" } } },
    tools: {
      function_declarations: [
        {
          name: "f",
          parameters: { type: "OBJECT", properties: { a: { type: "STRING", nullable: true, max_length: "5" } } },
        },
      ],
    },
    generation_config: { thinking_config: { thinking_budget: 0 } },
  };
  expect(readRequest(body, { wire: "gemini", path: "/v1beta/models/m:streamGenerateContent?alt=sse" })).toMatchObject({
    model: "m",
    stream: true,
    reasoning: { effort: "none" },
    turns: [{ role: "user", content: [{ type: "media", mediaType: "image/png", data: "+/8=" }] }],
    tools: [
      { name: "f", parameters: { type: "object", properties: { a: { type: ["string", "null"], maxLength: 5 } } } },
    ],
  });
});

describe("untidy histories", () => {
  const call = (id, text = "{}") => ({ type: "function_call", call_id: id, name: "f", arguments: text });
  const output = (id, text) => ({ type: "function_call_output", call_id: id, output: text });
  const said = (...input) =>
    across({ input: [user, ...input] }, "openai-responses")
      .body.messages.slice(1)
      .map((message) => message.tool_calls?.map((each) => each.function.arguments) ?? message.content);

  test("results find their calls, whatever their order, and a call without one gets an error", () => {
    expect(said(call("a"), call("b"), call("c"), output("b", "2"), user, output("a", "1"))).toStrictEqual([
      ["{}", "{}", "{}"],
      "1",
      "2",
      "Error: The call was interrupted, and has no result.",
      "Hi",
    ]);
  });

  test("calls that share an id are answered in order", () => {
    expect(said(call("a"), call("a"), output("a", "1"), output("a", "2"), output("a", "3"))).toStrictEqual([
      ["{}", "{}"],
      "1",
      "2",
      "[Result of a tool]\n3",
    ]);
  });

  test("arguments that are no JSON object go inside one", () => {
    expect(said(call("a", '{"q": "cut'), output("a", "1"))[0]).toStrictEqual([
      '{"invalid_arguments":"{\\"q\\": \\"cut"}',
    ]);
  });

  test("Gemini's results pair by name and order", () => {
    const calls = ["f", "g", "f"].map((name) => ({ functionCall: { name } }));
    const results = ["g", "f", "f"].map((name, at) => ({ functionResponse: { name, response: { output: `${at}` } } }));
    const { messages } = across({ contents: [{ role: "model", parts: calls }, { parts: results }] }, "gemini").body;
    expect(messages.slice(1).map(({ content }) => content)).toStrictEqual(["1", "0", "2"]);
  });

  test("an integer that a double cannot hold keeps its digits", () => {
    const body =
      '{"messages":[{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"f","input":{"n":12345678901234567891}}]}]}';
    expect(across(body, "anthropic").body.messages[0].tool_calls[0].function.arguments).toBe(
      '{"n":12345678901234567891}',
    );
  });
});

test("members that the model does not name go only to their own wire", () => {
  const body = {
    model: "m",
    input: [user],
    store: false,
    text: { verbosity: "low" },
    reasoning: { effort: "low", summary: "detailed" },
  };
  expect(across(body, "openai-responses", { wire: "openai-responses" }).body).toStrictEqual(body);
  expect(messagesOf(across(body, "openai-responses"))).toStrictEqual(
    ["store", "reasoning.summary", "text.verbosity"].map((name) => `The member ${name} goes only to openai-responses`),
  );
});

test("Claude Code's billing line goes only to Anthropic", () => {
  const system = ["x-anthropic-billing-header: 1", "Be brief."].map((text) => ({ type: "text", text }));
  expect(across({ system, messages: [user] }, "anthropic").body.messages[0]).toStrictEqual({
    role: "system",
    content: "Be brief.",
  });
  expect(
    across({ system, messages: [user] }, "anthropic", { wire: "anthropic", model: "m" }).body.system,
  ).toStrictEqual(system);
});

const STATE = "refers to state that only its own provider holds.";
test.each([
  [
    "openai-responses",
    { input: "Hi", previous_response_id: "r" },
    `previous_response_id ${STATE} Set store: false and send the whole conversation.`,
  ],
  [
    "openai-responses",
    { input: [user, { id: "msg_1" }] },
    `input[1] ${STATE} Set store: false and send the whole conversation.`,
  ],
  [
    "gemini",
    { contents: [], cachedContent: "c" },
    `cachedContent ${STATE} Send the cached turns, instructions and tools themselves.`,
  ],
  [
    "anthropic",
    { messages: [{ role: "user", content: [{ type: "image", source: { type: "file", file_id: "f" } }] }] },
    "messages[0].content[0]: the file f is stored at another provider. Send its bytes instead",
  ],
  [
    "anthropic",
    { messages: [user, { role: "user", content: [{ type: "text", text: 7 }] }] },
    "messages[1].content[0].text: expected a string, got 7",
  ],
  [
    "openai-chat",
    { messages: [{ role: "assistant", tool_calls: [{ id: "a" }] }] },
    "messages[0].tool_calls[0].function: expected an object, got nothing",
  ],
  ["openai-chat", "[]", "The body: expected a JSON object, got an array"],
  ["openai-chat", "[".repeat(600), "The body is nested more than 512 deep"],
])("%s: %j is refused, with its place", (wire, body, message) => {
  expect(refusalOf(() => across(body, wire))).toBe(`400 ${message}`);
});

test.each(CLIENT_TARGETS)("no value in any place of a $wire body throws anything but a RequestError", (client) => {
  const settings = {
    reasoning: { effort: "low" },
    output: { type: "json", schema: {} },
    toolChoice: { name: "search" },
    stop: ["x"],
  };
  const { body } = structuredClone(writeRequest({ ...conversation(5, { untidy: true }).request, ...settings }, client));
  let tried = 0;
  (function visit(holder) {
    for (const [key, original] of Object.entries(holder)) {
      for (const value of [null, 7, "x", [], [null], {}]) {
        holder[key] = value;
        refusalOf(() => across(body, client.wire, TARGETS[tried++ % TARGETS.length]));
      }
      holder[key] = original;
      if (typeof original === "object" && original !== null) visit(original);
    }
  })(body);
  expect(tried).toBeGreaterThan(300);
});
