import { describe, expect, test } from "vitest";
import { replay } from "../../bindings/replay/index.js";
import { writeRequest } from "../../bindings/request/index.js";
import { callOf, completionOf, PNG } from "./generate.js";
import { hello, messagesOf, refusalOf, search, write } from "./support.js";

const image = { type: "media", data: PNG };
const url = `data:image/png;base64,${PNG}`;
const schema = search.parameters;
const text = (words) => ({ type: "text", text: words });
const called = (call, result) => ({
  role: "assistant",
  completion: completionOf([call]),
  results: [{ toolCallId: call.id, content: "ok", ...result }],
});
const CLAUDE = "us.anthropic.claude-sonnet-4-5-20250929-v1:0";

describe("one request, on each wire", () => {
  const request = {
    stream: true,
    turns: [
      { role: "system", content: "Be brief." },
      { role: "user", content: [text("What is it?"), image] },
    ],
    tools: [search],
    toolChoice: "required",
    maxOutputTokens: 99,
    temperature: 0.5,
  };
  const declared = [{ type: "function", function: { name: "search", parameters: schema } }];
  const asParts = [
    { role: "system", content: "Be brief." },
    { role: "user", content: [text("What is it?"), { type: "image_url", image_url: { url } }] },
  ];
  const mark = { cache_control: { type: "ephemeral" } };
  const point = { cachePoint: { type: "default" } };

  test.each([
    [
      "openai-chat",
      "gpt-4.1",
      "/v1/chat/completions",
      {
        model: "gpt-4.1",
        stream: true,
        stream_options: { include_usage: true },
        max_tokens: 99,
        temperature: 0.5,
        tool_choice: "required",
        tools: declared,
        messages: asParts,
      },
    ],
    [
      "openai-responses",
      "gpt-4.1",
      "/v1/responses",
      {
        model: "gpt-4.1",
        stream: true,
        store: false,
        max_output_tokens: 99,
        temperature: 0.5,
        tool_choice: "required",
        tools: [{ ...search, strict: false }],
        instructions: "Be brief.",
        input: [
          {
            role: "user",
            content: [
              { type: "input_text", text: "What is it?" },
              { type: "input_image", image_url: url, detail: "auto" },
            ],
          },
        ],
      },
    ],
    [
      "anthropic",
      "claude-haiku-4-5",
      "/v1/messages",
      {
        model: "claude-haiku-4-5",
        stream: true,
        max_tokens: 99,
        temperature: 0.5,
        tool_choice: { type: "any" },
        tools: [{ name: "search", input_schema: schema, ...mark }],
        system: [{ ...text("Be brief."), ...mark }],
        messages: [
          {
            role: "user",
            content: [
              text("What is it?"),
              { type: "image", source: { type: "base64", media_type: "image/png", data: PNG }, ...mark },
            ],
          },
        ],
      },
    ],
    [
      "gemini",
      "gemini-2.5-pro",
      "/v1beta/models/gemini-2.5-pro:streamGenerateContent?alt=sse",
      {
        generationConfig: { maxOutputTokens: 99, temperature: 0.5 },
        toolConfig: { functionCallingConfig: { mode: "ANY" } },
        tools: [{ functionDeclarations: [{ name: "search", parametersJsonSchema: schema }] }],
        systemInstruction: { parts: [{ text: "Be brief." }] },
        contents: [
          { role: "user", parts: [{ text: "What is it?" }, { inlineData: { mimeType: "image/png", data: PNG } }] },
        ],
      },
    ],
    [
      "gemini-interactions",
      "gemini-3-pro",
      "/v1beta/interactions",
      {
        model: "gemini-3-pro",
        stream: true,
        store: false,
        generation_config: { max_output_tokens: 99, temperature: 0.5, tool_choice: "any" },
        tools: [search],
        system_instruction: "Be brief.",
        input: [
          { type: "user_input", content: [text("What is it?"), { type: "image", mime_type: "image/png", data: PNG }] },
        ],
      },
    ],
    [
      "ollama",
      "qwen3",
      "/api/chat",
      {
        model: "qwen3",
        stream: true,
        truncate: false,
        shift: false,
        options: { num_predict: 99, temperature: 0.5 },
        tools: declared,
        messages: [asParts[0], { role: "user", content: "What is it?", images: [PNG] }],
      },
    ],
    [
      "cohere",
      "command-a",
      "/v2/chat",
      {
        model: "command-a",
        stream: true,
        max_tokens: 99,
        temperature: 0.5,
        tool_choice: "REQUIRED",
        tools: declared,
        messages: asParts,
      },
    ],
    [
      "bedrock",
      CLAUDE,
      "/model/us.anthropic.claude-sonnet-4-5-20250929-v1%3A0/converse-stream",
      {
        inferenceConfig: { maxTokens: 99, temperature: 0.5 },
        toolConfig: {
          tools: [{ toolSpec: { name: "search", inputSchema: { json: schema } } }, point],
          toolChoice: { any: {} },
        },
        system: [{ text: "Be brief." }, point],
        messages: [
          {
            role: "user",
            content: [{ text: "What is it?" }, { image: { format: "png", source: { bytes: PNG } } }, point],
          },
        ],
      },
    ],
  ])("%s", (wire, model, path, body) => {
    const written = writeRequest(request, { wire, model });
    expect({ path: written.path, body: written.body }).toStrictEqual({ path, body });
  });
});

describe("media", () => {
  const userTurn = (...content) => ({ turns: [{ role: "user", content }] });

  test("bytes, base64 and a data URL are the same image", () => {
    const forms = [{ data: Buffer.from(PNG, "base64") }, { data: PNG }, { url }];
    const bodies = forms.map((form) => write(userTurn({ type: "media", ...form }), "ollama", "m").body.messages);
    expect(bodies).toStrictEqual(Array(3).fill([{ role: "user", content: "", images: [PNG] }]));
  });

  test("a user's media that the target cannot take is refused, with the cure", () => {
    const linked = userTurn({ type: "media", url: "https://example.com/a.png" });
    expect(refusalOf(() => write(linked, "bedrock", CLAUDE))).toBe(
      "400 turns[0]: the target takes no image/png by URL. Send its bytes instead",
    );
  });

  test("a text document becomes text where documents are not taken", () => {
    const notes = { type: "media", mediaType: "text/plain", name: "a.txt", data: Buffer.from("café") };
    expect(write(userTurn(notes), "cohere", "m").body.messages).toStrictEqual([
      { role: "user", content: "a.txt:\ncafé" },
    ]);
  });

  test("Bedrock's documents get fitting, distinct names and a text beside them", () => {
    const pdf = { type: "media", name: "a.pdf", data: "JVBERi0x" };
    const [{ content }] = write(userTurn(pdf, pdf), "bedrock", CLAUDE).body.messages;
    expect(content.map((block) => block.document?.name ?? block.text)).toStrictEqual([
      "a pdf",
      expect.stringMatching(/^a pdf \w{9}$/),
      "See the document.",
    ]);
  });

  test("a result's image stays where results take one, and otherwise follows the results", () => {
    const turns = [hello, called(callOf("a", "search", {}), { parts: [image] })];
    expect(write({ turns }, "openai-responses", "m").body.input.at(-1).output).toStrictEqual([
      { type: "input_text", text: "ok" },
      { type: "input_image", image_url: url, detail: "auto" },
    ]);
    const moved = [
      { role: "tool", tool_call_id: "a", content: "ok" },
      { role: "user", content: [text("The output of search:"), { type: "image_url", image_url: { url } }] },
    ];
    expect(write({ turns }, "openai-chat", "m").body.messages.slice(2)).toStrictEqual(moved);
    expect(replay(turns, { wire: "openai-chat" }).messages.slice(2)).toStrictEqual(moved);
  });

  test("a result's media that the target cannot take at all is dropped and listed", () => {
    const turns = [hello, called(callOf("a", "search", {}), { parts: [image] })];
    const written = write({ turns }, "openai-chat", "deepseek-chat", { provider: "deepseek" });
    expect(written.body.messages.at(-1).content).toBe("ok\n[image/png, not sent]");
    expect(written.changes).toContainEqual(expect.objectContaining({ turn: 1, kind: "dropped", what: "media" }));
  });
});

describe("tools", () => {
  const patch = callOf("a", "patch", "*** a", { additionalParams: { custom: true } });

  test("names that do not fit are mapped one to one, and the aliases lead back", () => {
    const tools = [
      { name: "a.b" },
      { name: "a/b" },
      { name: "send", namespace: "mail" },
      { name: "mail__send" },
      { name: "x".repeat(99) },
    ];
    const { body, aliases } = write({ tools: tools.map((tool) => ({ ...search, ...tool })) }, "openai-chat", "m");
    const names = body.tools.map((tool) => tool.function.name);
    expect(new Set(names.filter((name) => /^[\w-]{1,64}$/.test(name))).size).toBe(tools.length);
    expect(names.map((name) => aliases.get(name) ?? { name })).toStrictEqual(tools);
  });

  test("a free-text tool is itself at OpenAI, and a function of one string elsewhere", () => {
    const request = { turns: [hello, called(patch)], tools: [{ type: "custom", name: "patch" }] };
    expect(write(request, "openai-chat", "gpt-5").body.messages[1].tool_calls).toStrictEqual([
      { id: "a", type: "custom", custom: { name: "patch", input: "*** a" } },
    ]);
    const { body, aliases } = write(request, "anthropic", "claude-haiku-4-5");
    expect([body.messages[1].content[0].input, body.tools[0].input_schema.required, [...aliases]]).toStrictEqual([
      { input: "*** a" },
      ["input"],
      [["patch", { name: "patch", wrapped: true }]],
    ]);
  });

  test.each(["gemini", "gemini-interactions", "ollama", "cohere", "bedrock", "anthropic"])(
    "a free-text call replays to %s inside an object",
    (wire) => {
      const turn = { ...called(patch), completion: completionOf([patch], "openai-responses") };
      expect(JSON.stringify(replay([turn], { wire }).messages).replaceAll("\\", "")).toContain('{"input":"*** a"}');
    },
  );

  test("a free-text call replays as itself to its issuer", () => {
    const turn = { ...called(patch), completion: completionOf([patch], "openai-responses") };
    expect(replay([turn], { wire: "openai-responses" }).messages).toStrictEqual([
      { type: "custom_tool_call", call_id: "a", name: "patch", input: "*** a" },
      { type: "custom_tool_call_output", call_id: "a", output: "ok" },
    ]);
  });

  test("a choice that the wire has no word for is kept by leaving tools out", () => {
    const tools = [search, { ...search, name: "other" }];
    const cohere = write({ tools, toolChoice: { name: "other" } }, "cohere", "m").body;
    expect([cohere.tool_choice, cohere.tools.map((tool) => tool.function.name)]).toStrictEqual(["REQUIRED", ["other"]]);
    const { body } = write(
      { turns: [hello, called(callOf("a", "search", {}))], tools, toolChoice: "none" },
      "bedrock",
      "m",
    );
    expect(body).toStrictEqual({
      messages: [
        { role: "user", content: [{ text: "Hi" }] },
        { role: "assistant", content: [{ text: "[Called search with {}]" }] },
        { role: "user", content: [{ text: "[Result of search]\nok" }] },
      ],
    });
  });
});

describe("history", () => {
  const late = [hello, { role: "system", content: "In French." }];

  test("a late system message stays in its place, as the user's text where it must", () => {
    const tagged = { role: "user", content: "<system>\nIn French.\n</system>" };
    expect(write({ turns: late }, "anthropic", "claude-haiku-4-5").body.messages[1]).toStrictEqual(tagged);
    expect(write({ turns: late }, "anthropic", "claude-opus-4-8").body.messages[1]).toStrictEqual(late[1]);
    expect(write({ turns: [...late, hello] }, "anthropic", "claude-opus-4-8").body.messages[1]).toStrictEqual(tagged);
  });

  test("a final assistant message is continued where the model can, and answered by the user where not", () => {
    const turns = [hello, { role: "assistant", text: "It is " }];
    const last = (...target) => write({ turns }, ...target).body.messages.at(-1);
    expect([
      last("anthropic", "claude-haiku-4-5"),
      last("anthropic", "claude-opus-4-6"),
      last("openai-chat", "m", { provider: "mistral" }),
    ]).toStrictEqual([
      { role: "assistant", content: [text("It is")] },
      { role: "user", content: "Continue." },
      { role: "assistant", content: "It is ", prefix: true },
    ]);
  });

  test("of too many cache marks the first and the last stay, and no long one follows a short one", () => {
    const content = ["1h", "5m", undefined, undefined, "1h"].map((ttl) => ({ ...text("a"), cache: { ttl } }));
    const [message] = write({ turns: [{ role: "user", content }] }, "anthropic", "m").body.messages;
    const short = { type: "ephemeral" };
    expect(message.content.map((block) => block.cache_control)).toStrictEqual([
      { ...short, ttl: "1h" },
      undefined,
      short,
      short,
      short,
    ]);
  });

  test("a mark stays behind its block when Bedrock joins two messages", () => {
    const turns = [hello, { role: "user", content: [{ ...text("a"), cache: {} }, text("b")] }];
    expect(write({ turns }, "bedrock", CLAUDE).body.messages[0].content).toStrictEqual([
      { text: "Hi" },
      { text: "a" },
      { cachePoint: { type: "default" } },
      { text: "b" },
    ]);
  });
});

describe("the path", () => {
  test.each(["../../admin", "a?key=1#x", "a/b:c", "%2e%2e", "a\\b\n"])(
    "the model %j stays in its own segment",
    (model) => {
      for (const [wire, around] of [
        ["gemini", ["", "v1beta", "models"]],
        ["bedrock", ["", "model", "converse"]],
      ]) {
        const { pathname, search, hash } = new URL(write({}, wire, model).path, "http://127.0.0.1");
        const segments = pathname.split("/");
        const [name] = segments.splice(wire === "gemini" ? 3 : 2, 1);
        expect([segments, decodeURIComponent(name.replace(":generateContent", "")), search + hash]).toStrictEqual([
          around,
          model,
          "",
        ]);
      }
    },
  );

  test.each(["..", ".", "\ud800"])("the model %j is refused", (model) => {
    expect(refusalOf(() => write({}, "bedrock", model))).toMatch(/^400 model: .* is not a model's name/);
  });

  test("a host's row sets the prefix, and `host` overrides it", () => {
    const pathFor = (more) => write({}, "openai-chat", "m", more).path;
    expect([pathFor({ provider: "Groq" }), pathFor({ provider: "groq", host: { pathPrefix: "/x" } })]).toStrictEqual([
      "/openai/v1/chat/completions",
      "/x/chat/completions",
    ]);
  });
});

test.each([
  [{ turns: 7 }, "turns: expected an array, got 7"],
  [{ turns: [] }, "The request has no messages"],
  [{ turns: [hello, null] }, "turns[1]: it is not an object"],
  [
    { turns: [{ role: "user", content: [{ type: "media" }] }] },
    "turns[0]: content[0] needs one of data (base64 or a Uint8Array), url and fileId",
  ],
  [{ tools: [{ type: "function" }] }, "tools[0].name: expected a non-empty string, got nothing"],
  [{ temperature: "hot" }, 'temperature: expected a number, got "hot"'],
  [{ toolChoice: "any" }, 'toolChoice: expected one of "auto", "none", "required", got "any"'],
  [{ output: { type: "json", schema: [] } }, "output.schema: expected an object, got an array"],
])("the bad request %j is refused by its path", (members, message) => {
  expect(refusalOf(() => write(members, "anthropic", "m"))).toBe(`400 ${message}`);
});

test("a request needs a model", () => {
  expect(refusalOf(() => write({}, "ollama"))).toBe("400 model: expected a name, in the request or in its target");
});

test("nothing is listed for a request that goes as it is", () => {
  expect(messagesOf(write({ tools: [search], temperature: 0 }, "openai-chat", "gpt-4.1"))).toStrictEqual([]);
});
