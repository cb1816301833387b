// The way up through `openExchange`: bytes to bytes, on both engines.
import { describe, expect, test } from "vitest";
import { openExchange } from "../../bindings/gateway/index.js";
import { openBody } from "../../bindings/request/body/open.js";
import { DEFAULT_LIMITS } from "../../bindings/request/body/parse.js";
import { utf8 } from "../support/bodies.js";
import { runNode } from "../support/run.js";
import { refusalOf } from "./support.js";

const LONG = 'A "long" line,\nwhich the scan lifts. '.repeat(60);
const user = { role: "user", content: LONG };
const parse = (bytes) => JSON.parse(new TextDecoder().decode(bytes));
const CHAT = { wire: "openai-chat", model: "m" };

describe.each(["wasm", "ts"])("on the %s engine", (engine) => {
  const open = (body, wire, limits) =>
    openExchange(utf8(typeof body === "string" ? body : JSON.stringify(body)), { wire, engine, limits });
  const passed = (body, target) => parse(open(body, target.wire).translate(target).body);

  test("a request that needs no change passes byte for byte", () => {
    const text = `{ "model": "m", "seed": 12345678901234567891, "messages": [${JSON.stringify(user)}] }`;
    expect(open(text, "openai-chat").translate(CHAT)).toMatchObject({ body: utf8(text), changes: [] });
  });

  test("requests can be translated in any order, and again", () => {
    const [first, second] = ["one", "two"].map((word) =>
      open({ messages: [{ role: "user", content: word + LONG }] }, "anthropic"),
    );
    const said = [first, second, first].map((request) => parse(request.translate(CHAT).body).messages[0].content);
    expect(said).toStrictEqual(["one", "two", "one"].map((word) => word + LONG));
  });

  test("a request larger than the memory that is kept is still there after that is let go", async () => {
    const content = LONG.repeat(9000);
    const request = open({ messages: [{ role: "user", content }] }, "anthropic");
    await Promise.resolve();
    expect(parse(request.translate(CHAT).body).messages[0].content === content).toBe(true);
  });

  test("a placeholder that was seen in one request is only text in the next", () => {
    const { value } = openBody(utf8(JSON.stringify(user)), engine, DEFAULT_LIMITS);
    const seen = value.content;
    expect(seen === LONG).toBe(engine === "ts");
    const messages = [user, { role: "assistant", content: seen }, { role: "user", content: seen }];
    expect(parse(open({ messages }, "anthropic").translate(CHAT).body).messages).toStrictEqual(messages);
  });

  test("size, depth and the number of values have limits", () => {
    const body = { messages: [user], extra: [[[]]] };
    const { length } = JSON.stringify(body);
    const limits = [
      { requestBytes: length - 1 },
      { depth: 3 },
      { values: 7 },
      { requestBytes: length, depth: 4, values: 8 },
    ];
    expect(limits.map((each) => refusalOf(() => open(body, "anthropic", each)))).toStrictEqual([
      `413 The body is over the limit of ${length - 1} bytes`,
      "400 The body is nested more than 3 deep",
      "413 The body holds more than 7 JSON values",
      "not refused",
    ]);
  });

  test("on its own wire, an older Claude gets a budget and no system messages", () => {
    const body = {
      model: "claude-opus-5",
      max_tokens: 128000,
      thinking: { type: "adaptive" },
      output_config: { effort: "low" },
      metadata: { user_id: "u" },
      messages: [user, { role: "system", content: LONG }],
    };
    expect(passed(body, { wire: "anthropic", model: "claude-haiku-4-5" })).toStrictEqual({
      model: "claude-haiku-4-5",
      max_tokens: 64000,
      thinking: { type: "enabled", budget_tokens: 2048 },
      metadata: { user_id: "u" },
      messages: [user, { role: "user", content: `<system>\n${LONG}\n</system>` }],
    });
  });

  test("on its own wire, Mistral gets its ids, roles and members, and the rest as it came", () => {
    const loop = (id) => [
      {
        role: "assistant",
        name: "a",
        tool_calls: [{ id, type: "function", function: { name: "f", arguments: "{}" } }],
      },
      { role: "tool", tool_call_id: id, content: LONG },
    ];
    const body = {
      model: "m",
      max_completion_tokens: 9,
      seed: 1,
      messages: [{ role: "developer", content: "x" }, user, ...loop("call_1"), user],
    };
    const written = passed(body, { ...CHAT, provider: "mistral" });
    const id = written.messages[3].tool_call_id;
    expect(id).toMatch(/^[a-z\d]{9}$/i);
    expect(written).toStrictEqual({
      model: "m",
      max_tokens: 9,
      random_seed: 1,
      messages: [{ role: "system", content: "x" }, user, ...loop(id), { role: "assistant", content: "OK." }, user],
    });
  });

  test("on its own wire, Gemini 3 gets a placeholder only in the open turn", () => {
    const step = (more) => [
      { role: "model", parts: [{ functionCall: { name: "f" }, ...more }] },
      { role: "user", parts: [{ functionResponse: { name: "f", response: {} } }] },
    ];
    const ask = { role: "user", parts: [{ text: LONG }] };
    expect(
      passed({ contents: [ask, ...step(), ask, ...step()] }, { wire: "gemini", model: "gemini-3-pro" }),
    ).toStrictEqual({
      contents: [ask, ...step(), ask, ...step({ thoughtSignature: "skip_thought_signature_validator" })],
    });
  });

  test("free-text tools are wrapped for a Responses host that lacks them", () => {
    const request = open({ model: "m", input: LONG, tools: [{ type: "custom", name: "patch" }] }, "openai-responses");
    const { tools } = parse(request.translate({ wire: "openai-responses", provider: "vllm" }).body);
    expect(tools).toMatchObject([{ type: "function", name: "patch", parameters: { required: ["input"] } }]);
  });
});

test("a translation does not hold the request's bytes", async () => {
  const input = `
    import { openExchange } from "deltafold/gateway";
    function translate(engine) {
      const bytes = new TextEncoder().encode(${JSON.stringify(JSON.stringify({ messages: [user] }))});
      const { respond, body } = openExchange(bytes, { wire: "anthropic", engine }).translate(${JSON.stringify(CHAT)});
      return { respond, held: [bytes.buffer, body.buffer].map((buffer) => new WeakRef(buffer)) };
    }
    const kept = ["ts", "wasm"].map(translate);
    await new Promise((resolve) => setTimeout(resolve));
    gc();
    console.log(kept.flatMap(({ held }) => held.filter((each) => each.deref())).length);`;
  expect((await runNode(["--expose-gc", "--input-type=module"], { input })).stdout).toMatch(/^\D*0\D*$/);
});
