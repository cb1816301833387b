// A request loses nothing unlisted when a part of it is mended.
import { describe, expect, test } from "vitest";
import { openExchange } from "../../bindings/gateway/index.js";
import { utf8 } from "../support/bodies.js";
import { messagesOf } from "./support.js";

const messages = [{ role: "user", content: "Hi" }];
const COOLED = "temperature 3 is out of the target's range, and became 2";

describe.each(["wasm", "ts"])("on the %s engine", (engine) => {
  function translate(body, wire, target) {
    const text = typeof body === "string" ? body : JSON.stringify(body);
    const written = openExchange(utf8(text), { wire, engine }).translate({ wire, ...target });
    return [JSON.parse(new TextDecoder().decode(written.body)), messagesOf(written)];
  }

  test.each([
    ["openrouter", { reasoning: { effort: "high", exclude: true } }],
    ["openrouter", { reasoning: { exclude: true }, max_completion_tokens: 50 }],
    ["vllm", { reasoning_effort: "default", stop: "END", random_seed: 1 }],
    ["llamacpp", { max_tokens: -1 }],
    ["deepseek", { thinking: { type: "enabled", keep: "all" } }],
  ])("%s keeps %j beside a mended setting", (provider, members) => {
    const body = { model: "m", messages, ...members };
    expect(translate({ ...body, top_p: 3 }, "openai-chat", { provider })).toEqual([
      { ...body, top_p: 1 },
      ["topP 3 is out of the target's range, and became 1"],
    ]);
  });

  test("mended reasoning keeps the host's own members, or lists them", () => {
    const body = { model: "o3", messages, reasoning: { effort: "max", exclude: true } };
    const lowered = "The reasoning effort max became high";
    expect(translate(body, "openai-chat", { provider: "openrouter" })).toEqual([
      { ...body, reasoning: { effort: "high", exclude: true } },
      [lowered],
    ]);
    expect(translate(body, "openai-chat")).toEqual([
      { model: "o3", messages, reasoning_effort: "high" },
      [
        lowered,
        "reasoning goes as reasoning_effort, the host's own switch for reasoning",
        "reasoning is not sent: the host has no such member",
      ],
    ]);
  });

  const description = "Long enough for the scan to lift the schema. ".repeat(40);
  test.each([
    [{ properties: [] }, { properties: {} }, "has properties that are no object, which became an empty one"],
    [
      { properties: { required: { type: "string", required: true } } },
      { properties: { required: { type: "string" } } },
      "has lost a required that is no array",
    ],
  ])("the schema %j is mended for another wire", (given, mended, how) => {
    const tools = [
      { type: "function", function: { name: "f", parameters: { type: "object", description, ...given } } },
    ];
    const [body, listed] = translate({ model: "m", messages, tools }, "openai-chat", { wire: "ollama" });
    expect(body.tools[0].function.parameters).toEqual({ type: "object", description, ...mended });
    expect(listed).toEqual([`The schema of the tool f ${how}`]);
  });

  test("Responses keeps reasoning that names no effort", () => {
    const body = { model: "m", input: "Hi", reasoning: { context: "all_turns" } };
    expect(translate({ ...body, temperature: 3 }, "openai-responses")).toEqual([{ ...body, temperature: 2 }, [COOLED]]);
  });

  test.each([
    [{ model: "other" }, []],
    [{ wire: "ollama" }, ["The seed is rounded to 9007199254740992"]],
    [{}, []],
  ])("a seed beyond 2^53 is listed if it is rounded for the target %j", (target, listed) => {
    const text = `{"model":"m","seed":9007199254740993,"messages":${JSON.stringify(messages)}}`;
    expect(translate(text, "openai-chat", target)[1]).toEqual(listed);
  });
});
