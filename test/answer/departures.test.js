// What hosts do to their wire, and what a client of that wire gets in its place.
import { describe, expect, test } from "vitest";
import { ParseBudget } from "../../bindings/codec/request/parse-budget.js";
import { decodeEnvelope as decode } from "../../bindings/envelope/format.js";
import { CLIENT_WIRES, eventsOf, readWithSdk } from "../gateway/support.js";
import { concat, cutEvery, framesOf, syntheticChunks, utf8 } from "../support/bodies.js";
import { ENGINES } from "../support/decode.js";
import { chunk, finish, says } from "../support/events.js";
import { ofType } from "../support/parts.js";
import { SAMPLE_TURN, syntheticEvents } from "../support/synthetic.js";
import { wholeResponse } from "../support/whole-responses.js";
import { answer, planOf, textOf } from "./support.js";

const decodeEnvelope = (envelope) => decode(envelope, new ParseBudget(1000));

const CHAT = "openai-chat";
const RESPONSES = "openai-responses";
const fragment = (fields) => chunk({ tool_calls: [fields] });
const call = (index, id, text, name = "f") =>
  fragment({ index, id, type: "function", function: { name, arguments: text } });
const more = (index, text, name) => fragment({ index, function: { name, arguments: text } });
const usage = { choices: [], usage: { prompt_tokens: 1, completion_tokens: 2, prompt_tokens_details: {} } };

test.each([
  ["no index", [call(undefined, "a", '{"n":1}')]],
  ["indexes from one", [call(1, "a", '{"n":'), more(1, "1}")]],
  ["no id", [call(0, undefined, '{"n":1}')]],
  ["no type", [fragment({ index: 0, id: "a", function: { name: "f", arguments: '{"n":1}' } })]],
  ["its name in each fragment", [call(0, "a", '{"n":'), more(0, "1}", "f")]],
  ["arguments as an object", [call(0, "a", { n: 1 })]],
  ["all the arguments so far in each fragment", [call(0, "a", '{"n"'), more(0, '{"n":1}')]],
  ["a placeholder", [call(0, "a", "{}"), more(0, '{"n":1}')]],
  ["a repeat", [call(0, "a", '{"n":1}'), call(1, "a", '{"n":1}')]],
  ["an early finish reason", [call(0, "a", '{"n":'), finish(), more(0, "1}")]],
])("a Chat call with %s reaches the SDK as one call", async (_, events) => {
  for (const engine of ENGINES) {
    const frames = framesOf(
      CHAT,
      [says("Hi"), ...events, finish("tool_calls"), usage].map((event) => ({ id: "c", ...event })),
    );
    const { bytes, text } = await answer(planOf(CHAT, { engine }), frames);
    const read = await readWithSdk(CHAT, bytes);
    expect(read).toMatchObject({ text: "Hi", calls: [[expect.any(String), "f", { n: 1 }]], finish: "tool-calls" });
    expect([text.match(/"finish_reason":"/g).length, text.endsWith("data: [DONE]\n\n")]).toStrictEqual([1, true]);
  }
});

test.each([true, false])("a leading think block becomes reasoning, with stream %s", async (stream) => {
  const pieces = ["\n", "<th", "ink>Pl", "an.</think>", "Hi"];
  const whole = { choices: [{ index: 0, message: { content: pieces.join("") }, finish_reason: "stop" }] };
  const body = stream ? framesOf(CHAT, [...pieces.map(says), finish(), "[DONE]"]) : [utf8(JSON.stringify(whole))];
  const { seen } = await answer(planOf(CHAT, { stream }), body);
  expect(seen.choice).toMatchObject([{ content: [{ text: "Plan." }] }, { text: "Hi" }]);
});

test("a Chat stream with no role and no [DONE] gets both, and keeps its other members", async () => {
  const { text } = await answer(planOf(CHAT), framesOf(CHAT, [{ ...says("Hi"), cost: 1 }, finish()]));
  expect(eventsOf(text)).toStrictEqual([chunk({ content: "Hi", role: "assistant" }, null, { cost: 1 }), finish()]);
  expect(text).toMatch(/\[DONE\]\n\n$/);
});

test("an Anthropic stream gets the message_stop that it lacks", async () => {
  const chunks = syntheticChunks("anthropic");
  const { text } = await answer(planOf("anthropic"), chunks.slice(0, -1));
  expect(eventsOf(text)).toStrictEqual(eventsOf(textOf(concat(chunks))));
});

test.each([
  ["anthropic", "no block ends", (event) => (event.type === "content_block_stop" ? [] : event)],
  [RESPONSES, "no indexes", ({ output_index: _, ...event }) => event],
  [RESPONSES, "no part events", ({ sequence_number: _, ...event }) => (event.type.includes("_part.") ? [] : event)],
  [
    RESPONSES,
    "an empty last output",
    (event) => (event.response ? { ...event, response: { ...event.response, output: [] } } : event),
  ],
  [
    RESPONSES,
    "no output in its first events",
    (event) => (event.response?.usage ? event : { ...event, response: { ...event.response, output: undefined } }),
  ],
  [RESPONSES, "no status", (event) => ({ ...event, response: { ...event.response, status: undefined } })],
  [RESPONSES, "part events without parts", ({ part: _, ...event }) => event],
  [
    RESPONSES,
    "new items without their lists",
    (event) =>
      event.type.endsWith("item.added")
        ? { ...event, item: { ...event.item, summary: undefined, content: undefined } }
        : event,
  ],
  [
    RESPONSES,
    "another text in its last event",
    (event) => (event.response ? JSON.parse(JSON.stringify(event).replace("Checking", "Chucking")) : event),
  ],
  [
    "anthropic",
    "deltas without their text",
    (event) => (event.delta?.text ? [event, { ...event, delta: { type: "text_delta" } }] : event),
  ],
  [
    "anthropic",
    "delta events without a delta",
    (event) => (event.delta?.text ? [event, { ...event, delta: undefined }] : event),
  ],
  [CHAT, "another role", (event) => JSON.parse(JSON.stringify(event).replace('"assistant"', '"model"'))],
  ["gemini", "wrapped chunks", (response) => ({ response })],
])("the SDK of %s reads a host's stream with %s", async (wire, _, bend) => {
  const sound = await readWithSdk(wire, concat(syntheticChunks(wire)));
  for (const engine of ENGINES) {
    const { bytes } = await answer(planOf(wire, { engine }), framesOf(wire, syntheticEvents(wire).flatMap(bend)));
    expect(await readWithSdk(wire, bytes)).toStrictEqual(sound);
  }
});

test.each([
  [CHAT, '"role":"assistant"'],
  [RESPONSES, '"status":"completed"'],
])("a whole response on %s gets the %s that it lacks", async (wire, member) => {
  const body = JSON.stringify(wholeResponse(wire)).replaceAll(member, '"other":1');
  expect((await answer(planOf(wire, { stream: false }), [utf8(body)])).text).toContain(member);
});

test("a key is blanked where an error has it as a member's name", async () => {
  const secret = "sk-secret-0123456789abcdef";
  const body = utf8(JSON.stringify({ error: { message: "Refused", keys: { [secret]: "revoked" } } }));
  const { text, completion } = await answer(planOf(CHAT, { secret }), [body], { head: { status: 401, headers: {} } });
  expect(JSON.parse(text).error.keys).toStrictEqual({ "[redacted]": "revoked" });
  expect(JSON.stringify(completion)).not.toContain(secret);
});

test.each(["completed", "function_call_arguments.done"])(
  "a %s that restates a call otherwise is not sent",
  async (type) => {
    const change = (chunk) =>
      textOf(chunk).includes(type) && !textOf(chunk).includes("output_item")
        ? utf8(textOf(chunk).replaceAll("city", "erase"))
        : chunk;
    const { text, seen } = await answer(planOf(RESPONSES), syntheticChunks(RESPONSES).map(change));
    expect([text.includes("erase"), seen.status]).toStrictEqual([false, "complete"]);
  },
);

test("a background response that is still queued passes", async () => {
  const body = '{"id":"resp_1","object":"response","status":"queued","output":[]}';
  expect(await answer(planOf(RESPONSES, { stream: false }), [utf8(body)])).toMatchObject({ status: 200, text: body });
});

describe.each(CLIENT_WIRES.filter((wire) => wire !== CHAT))("another issuer's signature on %s", (wire) => {
  const sealsAs = { wire, provider: "other", model: "asked" };
  const chunks = syntheticChunks(wire);
  const opened = (text) => text.replace(/dfoldE01[\w+/=-]+/g, (envelope) => decodeEnvelope(envelope).signature);

  test("is sealed in its own frames, and nothing else changes", async () => {
    const { text } = await answer(planOf(wire, { sealsAs, model: "demo-1" }), cutEvery(concat(chunks), 100));
    expect(text).not.toContain(`"${SAMPLE_TURN.signature}"`);
    expect(opened(text)).toBe(textOf(concat(chunks)));
    const contents = { ...sealsAs, model: "demo-1", alias: "asked", signature: SAMPLE_TURN.signature };
    expect(decodeEnvelope(/dfoldE01[\w+/=-]+/.exec(text)[0])).toStrictEqual(contents);
  });

  test("is sealed in a rewritten stream, and in a whole response", async () => {
    const bare = await answer(planOf(wire, { stream: false }), chunks);
    const whole = await answer(planOf(wire, { stream: false, sealsAs }), [bare.bytes]);
    expect(opened(whole.text)).toBe(bare.text);
    const rewritten = await answer(planOf(wire, { sealsAs, passed: false }), chunks);
    for (const { text } of [whole, rewritten]) {
      expect([text, opened(text)].map((each) => each.includes(`"${SAMPLE_TURN.signature}"`))).toStrictEqual([
        false,
        true,
      ]);
    }
  });
});

test.each([true, false])(
  "only another issuer's model is renamed for an Anthropic client, with stream %s",
  async (stream) => {
    const chunks = syntheticChunks("anthropic");
    const whole = await answer(planOf("anthropic", { stream: false, model: "demo-1" }), chunks);
    const modelFrom = async (sealsAs) =>
      (await answer(planOf("anthropic", { stream, sealsAs }), stream ? chunks : [whole.bytes])).seen.model;
    expect(await modelFrom({ wire: "anthropic", provider: "other" })).toBe("client-model");
    expect(await modelFrom(undefined)).toBe("demo-1");
  },
);

test("Anthropic's SDK throws on a [DONE] behind the last event, so it is left out whoever sent it", async () => {
  const sound = concat(syntheticChunks("anthropic"));
  const body = concat([sound, utf8("event: data\ndata: [DONE]\n\n")]);
  await expect(readWithSdk("anthropic", body)).rejects.toThrow("JSON");
  expect((await answer(planOf("anthropic"), [body])).text).toBe(textOf(sound));
});

describe.each(CLIENT_WIRES)("on %s, with a tool that the host knows by another name,", (wire) => {
  const plan = planOf(wire, { aliases: new Map([["weather", { name: "my.weather" }]]) });

  test("an answer that does not call it passes as it came", async () => {
    const chunks = syntheticChunks(wire, { ...SAMPLE_TURN, calls: [{ id: "a", name: "f", fragments: ["{}"] }] });
    expect((await answer(plan, chunks)).text).toBe(textOf(concat(chunks)));
  });

  test.each([1, 300, 1e6])("its calls have the client's name, in chunks of %d", async (size) => {
    const body = concat(syntheticChunks(wire));
    const whole = await answer(planOf(wire, { stream: false }), [body]);
    const streamed = await answer(plan, cutEvery(body, size));
    for (const { text, seen } of [streamed, await answer({ ...plan, stream: false }, cutEvery(whole.bytes, size))]) {
      expect(text).not.toContain('"weather"');
      expect(ofType(seen.choice, "tool-call").map((call) => call.function.name)).toStrictEqual(
        Array(2).fill("my.weather"),
      );
    }
    expect((await readWithSdk(wire, streamed.bytes)).text).toBe(SAMPLE_TURN.text.join(""));
  });
});

test("a very long item id is not repeated in deltas that the host sent without it", async () => {
  const events = syntheticEvents(RESPONSES, { text: Array(200).fill("a") });
  const bent = events.map((event, at) => (at > 5 ? { ...event, item_id: undefined } : event));
  const chunks = framesOf(RESPONSES, bent).map((chunk) =>
    utf8(textOf(chunk).replaceAll("msg_synthetic", "i".repeat(1e5))),
  );
  const { bytes, seen } = await answer(planOf(RESPONSES), chunks);
  expect([seen.choice[0].text.length, bytes.length < concat(chunks).length]).toStrictEqual([200, true]);
});

test("each of Chat's signatures is sealed, and a call's arguments are not", async () => {
  const reasoning_details = [
    { type: "reasoning.text", text: "a", signature: "S1" },
    { type: "reasoning.encrypted", data: "S2" },
  ];
  const signed = { index: 0, id: "a", type: "function", function: { name: "f", arguments: '{"data":"S3"}' } };
  const events = [
    chunk({ role: "assistant", reasoning_details, reasoning_opaque: "S4" }),
    fragment({ ...signed, extra_content: { google: { thought_signature: "S3" } } }),
    finish("tool_calls"),
  ];
  const { text, seen } = await answer(
    planOf(CHAT, { sealsAs: { wire: CHAT, provider: "other" } }),
    framesOf(CHAT, events),
  );
  const sealed = text.match(/dfoldE01[\w-]+/g).map((envelope) => decodeEnvelope(envelope).signature);
  expect([sealed, seen.choice.at(-1).function.arguments]).toStrictEqual([["S1", "S2", "S4", "S3"], { data: "S3" }]);
});

describe.each(CLIENT_WIRES)("a host that hides cuts, for a client on %s,", (wire) => {
  const turn = (...fragments) =>
    syntheticChunks(RESPONSES, {
      text: ["Hi"],
      calls: [{ id: "a", name: "f", fragments }],
      usage: { input: 1, output: 20 },
    });

  test.each([[['{"a":', '"cu']], [[]]])("gives no call for the arguments %j at the limit", async (fragments) => {
    for (const stream of [true, false]) {
      const { seen, completion } = await answer(
        planOf(wire, { from: RESPONSES, stream, outputLimit: 20 }),
        turn(...fragments),
      );
      for (const { final, choice } of [seen, completion]) {
        expect([final.finishReason, ofType(choice, "tool-call")]).toStrictEqual(["length", []]);
      }
    }
  });

  test("is believed below the limit", async () => {
    const { seen } = await answer(planOf(wire, { from: RESPONSES, outputLimit: 21 }), turn());
    expect([seen.final.finishReason, seen.choice.at(-1).function.arguments]).toStrictEqual(["tool-calls", {}]);
  });
});
