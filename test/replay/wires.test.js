import { describe, expect, test } from "vitest";
import { replay } from "../../bindings/replay/index.js";
import { syntheticBody } from "../support/bodies.js";
import { text } from "../support/parts.js";
import { answered, call, completionOf, labels, made, plain, signed, thought, user } from "./support.js";

const UNSIGNED = "skip_thought_signature_validator";
const alone = (completion, target) => replay([{ role: "assistant", completion }], target);
const atHome = (wire, choice, more, target) => alone(made(wire, choice, more), { wire, ...target });
const item = (position, value, kind = value.type) => ({ position, kind, value });
const CUT = { status: "truncated" };

describe("a synthetic turn goes home whole", () => {
  const turn = {
    reasoning: ["Hm."],
    signature: "c2ln",
    text: ["Hi"],
    calls: [{ id: "call_a", name: "f", fragments: ['{"b":1,"a":2}'] }],
  };
  const [name, json, args] = ["f", '{"b":1,"a":2}', { b: 1, a: 2 }];
  const tool_calls = [{ id: "call_a", type: "function", function: { name, arguments: json } }];
  const toolMessage = { role: "tool", tool_call_id: "call_a", content: '{"x":1}' };
  const expected = {
    "openai-chat": [{ role: "assistant", content: "Hi", tool_calls }, toolMessage],
    "openai-responses": [
      {
        type: "reasoning",
        id: "rs_synthetic",
        summary: [{ type: "summary_text", text: "Hm." }],
        encrypted_content: "c2ln",
      },
      {
        type: "message",
        role: "assistant",
        id: "msg_synthetic",
        status: "completed",
        content: [{ type: "output_text", text: "Hi", annotations: [] }],
      },
      { type: "function_call", id: "fc_call_a", call_id: "call_a", name, arguments: json },
      { type: "function_call_output", call_id: "call_a", output: '{"x":1}' },
    ],
    anthropic: [
      {
        role: "assistant",
        content: [
          { type: "thinking", thinking: "Hm.", signature: "c2ln" },
          text("Hi"),
          { type: "tool_use", id: "call_a", name, input: args },
        ],
      },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "call_a", content: '{"x":1}' }] },
    ],
    gemini: [
      {
        role: "model",
        parts: [
          { text: "Hm.", thought: true },
          { text: "Hi" },
          { functionCall: { id: "call_a", name, args }, thoughtSignature: "c2ln" },
        ],
      },
      { role: "user", parts: [{ functionResponse: { id: "call_a", name, response: { x: 1 } } }] },
    ],
    "gemini-interactions": [
      { type: "thought", signature: "c2ln", summary: [text("Hm.")] },
      { type: "model_output", content: [text("Hi")] },
      { type: "function_call", id: "call_a", name, arguments: args },
      { type: "function_result", call_id: "call_a", name, result: { x: 1 } },
    ],
    ollama: [
      {
        role: "assistant",
        content: "Hi",
        thinking: "Hm.",
        tool_calls: [{ id: "call_a", function: { name, arguments: args } }],
      },
      { ...toolMessage, tool_name: name },
    ],
    cohere: [
      { role: "assistant", content: ["Hm.", "Hi"].map((thinking) => ({ type: "thinking", thinking })), tool_calls },
      toolMessage,
    ],
    bedrock: [
      {
        role: "assistant",
        content: [
          { reasoningContent: { reasoningText: { text: "Hm.", signature: "c2ln" } } },
          { text: "Hi" },
          { toolUse: { toolUseId: "call_a", name, input: args } },
        ],
      },
      { role: "user", content: [{ toolResult: { toolUseId: "call_a", content: [{ json: { x: 1 } }] } }] },
    ],
  };

  test.each(Object.keys(expected))("on %s", (wire) => {
    const { messages } = replay([answered(completionOf(syntheticBody(wire, turn)), { x: 1 })], { wire });
    expect(messages).toStrictEqual(expected[wire]);
  });

  test.each(Object.keys(expected))("and from %s takes no reasoning, signature or item id elsewhere", (from) => {
    const turns = [answered(completionOf(syntheticBody(from, turn)))];
    for (const wire of Object.keys(expected)) {
      const { messages, changes } = replay(turns, { wire, provider: "elsewhere" });
      expect(JSON.stringify(messages)).not.toMatch(/Hm\.|c2ln|fc_|rs_|msg_/);
      expect(labels(changes)).toContain("0 dropped reasoning");
    }
  });
});

describe("Chat", () => {
  const from = (provider, choice, target) => atHome("openai-chat", choice, { provider }, target).messages[0];

  test.each([
    ["deepseek", { reasoning_content: "why" }],
    ["llama.cpp", { reasoning_content: "why" }],
    ["vLLM", { reasoning: "why" }],
    ["groq", {}],
    ["openai", {}],
    ["mistral", { content: [{ type: "thinking", thinking: [text("why")] }, text("so")] }],
  ])("%s gets reasoning in its own field, or none", (provider, fields) => {
    expect(from(provider, [plain("why"), text("so")])).toStrictEqual({ role: "assistant", content: "so", ...fields });
  });

  test("DeepSeek gets an empty field on foreign turns, and R1 none at all", () => {
    expect(from("groq", [plain("why"), text("so")], { provider: "deepseek" }).reasoning_content).toBe("");
    expect(from("deepseek", [plain("why"), text("so")], { model: "deepseek-r1" })).toStrictEqual({
      role: "assistant",
      content: "so",
    });
  });

  test("reasoning_details go back in order", () => {
    const additionalParams = { format: "f1", index: 0 };
    const choice = [
      { ...signed("why"), additionalParams },
      thought({ type: "encrypted", data: "blob" }, { id: "rs_1" }),
      text("so"),
    ];
    expect(from("openrouter", choice).reasoning_details).toStrictEqual([
      { type: "reasoning.text", text: "why", signature: "sig", ...additionalParams },
      { type: "reasoning.encrypted", data: "blob", id: "rs_1" },
    ]);
  });

  test("Mistral's signature goes back in the thinking part that it signs", () => {
    const choice = [{ ...signed("why"), additionalParams: { field: "content" } }, text("so")];
    const content = [{ type: "thinking", thinking: [text("why")], signature: "sig" }, text("so")];
    for (const provider of ["mistral", "openai-chat"]) {
      expect(atHome("openai-chat", choice, { provider })).toStrictEqual({
        messages: [{ role: "assistant", content }],
        changes: [],
      });
    }
    expect(from("mistral", choice, { provider: "openrouter" })).toStrictEqual({ role: "assistant", content: "so" });
  });

  test("Copilot's opaque reasoning goes back with its text, to Copilot alone", () => {
    const opaque = thought({ type: "encrypted", data: "blob" }, { additionalParams: { field: "reasoning_opaque" } });
    const choice = [plain("why"), opaque, text("so")];
    expect(atHome("openai-chat", choice, { provider: "copilot" })).toStrictEqual({
      messages: [{ role: "assistant", content: "so", reasoning_opaque: "blob", reasoning_text: "why" }],
      changes: [],
    });
    expect(from("copilot", choice, { provider: "openrouter" })).toStrictEqual({ role: "assistant", content: "so" });
  });

  test("Gemini's compatible endpoint gets its signature back, or the placeholder", () => {
    const extra_content = { google: { thought_signature: "sig" } };
    const extras = (provider) =>
      from(provider, [call("a", { additionalParams: { extra_content } }), call("b")], {
        provider: "gemini",
      }).tool_calls.map((each) => each.extra_content);
    expect(extras("gemini")).toStrictEqual([extra_content, undefined]);
    expect(extras("other")).toStrictEqual([{ google: { thought_signature: UNSIGNED } }, undefined]);
  });

  test("a refusal stays one at home and is text elsewhere", () => {
    const choice = [text("No", { refusal: true })];
    expect(from("openai", choice)).toStrictEqual({ role: "assistant", content: "", refusal: "No" });
    expect(from("openai", choice, { provider: "groq" })).toStrictEqual({ role: "assistant", content: "No" });
  });

  test("Mistral gets nine-character ids, and no user straight after a result", () => {
    const turns = [answered(made("openai-chat", [call("call_long_id")])), user("Next")];
    for (const target of [{ provider: "mistral" }, { model: "mistral-large" }]) {
      const { messages } = replay(turns, { wire: "openai-chat", ...target });
      expect(messages.map((message) => message.role)).toStrictEqual(["assistant", "tool", "assistant", "user"]);
      expect(messages[0].tool_calls[0].id).toMatch(/^[A-Za-z0-9]{9}$/);
      expect(messages[1].tool_call_id).toBe(messages[0].tool_calls[0].id);
    }
  });

  test("Perplexity gets alternating roles", () => {
    const { messages } = replay([user("a"), user("b")], { wire: "openai-chat", provider: "perplexity" });
    expect(messages).toStrictEqual([{ role: "user", content: "a\n\nb" }]);
  });
});

describe("Responses", () => {
  const wire = "openai-responses";
  const sealed = thought({ type: "encrypted", data: "blob" }, { id: "rs_1" });
  const bare = thought([], { id: "rs_1" });
  const followers = [
    text("Hi", { itemId: "msg_1", phase: "commentary" }),
    call("call_1", { provider: { callId: "call_1", itemId: "fc_1" } }),
  ];
  const ids = ({ messages }) => messages.map((message) => message.id);
  const stored = (store) => ({ final: { raw: { store } } });

  test("reasoning that cannot be resolved goes, and takes the following ids with it", () => {
    expect(ids(atHome(wire, [bare, ...followers], stored(true)))).toStrictEqual(["rs_1", "msg_1", "fc_1"]);
    expect(ids(atHome(wire, [bare, ...followers], { ...stored(false), provider: "xai" }))).toStrictEqual([
      "rs_1",
      "msg_1",
      "fc_1",
    ]);
    const { messages, changes } = atHome(wire, [bare, ...followers], stored(false));
    expect(messages).toStrictEqual([
      { role: "assistant", content: "Hi", phase: "commentary" },
      { type: "function_call", call_id: "call_1", name: "f", arguments: "{}" },
    ]);
    expect(labels(changes)).toStrictEqual(["0 dropped reasoning", "0 dropped id", "0 dropped id"]);
  });

  test("reasoning goes if nothing follows it, or what followed was not kept", () => {
    expect(ids(atHome(wire, [followers[0], sealed], CUT))).toStrictEqual(["msg_1"]);
    const unknown = [{ position: 1, kind: "web_search_call" }];
    expect(ids(atHome(wire, [sealed, followers[0]], { unknown }))).toStrictEqual([undefined]);
  });

  test("kept items return in place, without created_by", () => {
    const unknown = [item(1, { type: "compaction", id: "cmp_1", created_by: "x" })];
    expect(atHome(wire, [sealed, followers[0]], { unknown }).messages[1]).toStrictEqual({
      id: "cmp_1",
      type: "compaction",
    });
  });

  test("a custom tool's result has its own type, and is dropped with its call elsewhere", () => {
    const custom = { call_id: "call_c", input: "free text", name: "run", type: "custom_tool_call" };
    const turn = {
      role: "assistant",
      completion: made(wire, [], { unknown: [item(0, custom)] }),
      results: [{ toolCallId: "call_c", content: "done" }],
    };
    expect(replay([turn], { wire }).messages).toStrictEqual([
      custom,
      { type: "custom_tool_call_output", call_id: "call_c", output: "done" },
    ]);
    expect(labels(replay([turn], { wire: "anthropic" }).changes)).toStrictEqual([
      "0 dropped item",
      "0 dropped turn",
      "0 dropped result",
    ]);
  });

  test("a built-in tool's call takes the members of its output from the result, and goes without one", () => {
    const patch = { call_id: "call_p", type: "apply_patch_call" };
    const withResults = (results) =>
      replay([{ role: "assistant", completion: made(wire, [], { unknown: [item(0, patch)] }), results }], { wire })
        .messages;
    expect(withResults([{ toolCallId: "call_p", content: { status: "completed" } }])).toStrictEqual([
      patch,
      { type: "apply_patch_call_output", call_id: "call_p", status: "completed" },
    ]);
    expect(withResults([])).toStrictEqual([]);
  });
});

describe("Anthropic", () => {
  const wire = "anthropic";
  const types = (...args) =>
    atHome(wire, ...args).messages.flatMap(({ content }) => content.map((block) => block.type));
  const search = { type: "server_tool_use", id: "srv_1" };

  test("unsigned thinking, blank text and trailing thinking go", () => {
    expect(types([plain("cut"), text(" \n"), text("Hi"), signed("after")])).toStrictEqual(["text"]);
    expect(types([signed("alone")])).toStrictEqual([]);
  });

  test("thinking is bound to its model, under any of its names", () => {
    const to = (model) => types([signed("why"), call("a")], { model: "claude-x-4-20260101" }, { model });
    expect([to("claude-x-4"), to("claude-x-4-0"), to("claude-y-5")]).toStrictEqual([
      ["thinking", "tool_use"],
      ["thinking", "tool_use"],
      ["tool_use"],
    ]);
  });

  test("a server's call without a result stays in a paused turn, and goes from a cut one", () => {
    expect(types([text("Hi")], { unknown: [item(1, search)] })).toStrictEqual(["text", "server_tool_use"]);
    expect(types([text("Hi")], { unknown: [item(1, search)], ...CUT })).toStrictEqual(["text"]);
  });

  test("a fallback stays in place, and what the first model left unfinished goes", () => {
    const unknown = [item(1, search), item(1, { type: "fallback" })];
    expect(types([signed("first"), signed("second"), text("Hi")], { unknown })).toStrictEqual([
      "fallback",
      "thinking",
      "text",
    ]);
  });

  test("citations go back only with the blocks that they point into", () => {
    const choice = [text("Hi", { citations: [{ encrypted_index: "e" }] })];
    expect(atHome(wire, choice).messages[0].content).toStrictEqual([
      { ...text("Hi"), citations: [{ encrypted_index: "e" }] },
    ]);
    expect(
      atHome(wire, choice, { unknown: [{ position: 0, kind: "web_search_tool_result" }] }).messages[0].content,
    ).toStrictEqual([text("Hi")]);
  });
});

describe("Gemini", () => {
  const wire = "gemini";

  test("only the first foreign call gets the placeholder, and none gets an id", () => {
    const functionCall = { name: "f", args: {} };
    expect(alone(made("anthropic", [call("a"), call("b")]), { wire }).messages[0].parts).toStrictEqual([
      { functionCall, thoughtSignature: UNSIGNED },
      { functionCall },
    ]);
  });

  test("its own unsigned call gets the placeholder only for a model that demands one", () => {
    const to = (model) => atHome(wire, [call("a")], {}, { model }).messages[0].parts[0].thoughtSignature;
    expect([to("gemini-2.5-pro"), to("gemini-3-pro")]).toStrictEqual([undefined, UNSIGNED]);
  });

  test("a signed empty part stays a part of its own", () => {
    expect(atHome(wire, [text("Hi"), text("", { signature: "sig" })]).messages[0].parts).toStrictEqual([
      { text: "Hi" },
      { text: "", thoughtSignature: "sig" },
    ]);
  });
});

test("Cohere takes text beside calls as the plan", () => {
  const [message] = atHome("cohere", [
    plain("Plan. ", { additionalParams: { toolPlan: true } }),
    text("Hi"),
    call("a"),
  ]).messages;
  expect({ ...message, tool_calls: message.tool_calls.length }).toStrictEqual({
    role: "assistant",
    tool_plan: "Plan. Hi",
    tool_calls: 1,
  });
});

describe("Bedrock", () => {
  const wire = "bedrock";

  test("neighbours of one role join, and names and blank results are made to fit", () => {
    const odd = call("a", { function: { name: "files.read", arguments: {}, argumentsJson: "{}" } });
    expect(replay([answered(made("gemini", [odd]), " "), user("Next")], { wire }).messages).toStrictEqual([
      { role: "assistant", content: [{ toolUse: { toolUseId: "a", name: "files_read", input: {} } }] },
      {
        role: "user",
        content: [{ toolResult: { toolUseId: "a", content: [{ text: "(no output)" }] } }, { text: "Next" }],
      },
    ]);
  });

  test("binary members are base64, or bytes for the AWS SDK", () => {
    const choice = [thought({ type: "redacted", data: "AAH/" }), text("Hi")];
    const unknown = [item(2, { format: "png", source: { bytes: "iVA=" } }, "image")];
    const content = (redactedContent, bytes) => [
      { reasoningContent: { redactedContent } },
      { text: "Hi" },
      { image: { format: "png", source: { bytes } } },
    ];
    expect(atHome(wire, choice, { unknown }, { bytes: true }).messages[0].content).toStrictEqual(
      content(Uint8Array.of(0, 1, 255), Uint8Array.of(0x89, 0x50)),
    );
    expect(atHome(wire, choice, { unknown }).messages[0].content).toStrictEqual(content("AAH/", "iVA="));
  });

  test("reasoning goes only to its own family of models", () => {
    const blocks = (model) =>
      atHome(wire, [signed("why"), text("Hi")], { model: "us.anthropic.claude-x-v1:0" }, { model }).messages[0].content
        .length;
    expect([blocks("anthropic.claude-y-v2:0"), blocks("us.amazon.nova-pro-v1:0")]).toStrictEqual([2, 1]);
  });
});
