// Within the limits, what a request becomes is a small multiple of its size, or it is refused.
import { expect, test } from "vitest";
import { openExchange, RequestError } from "../../bindings/gateway/index.js";
import { utf8 } from "../support/bodies.js";
import { COSTLY_REQUESTS, envelopeOf } from "../support/costly-requests.js";
import { seeded } from "../support/random.js";
import { runNode } from "../support/run.js";
import { TARGETS } from "./generate.js";
import { refusalOf } from "./support.js";

const user = { role: "user", content: "Hi" };
const open = (wire, body, options) => openExchange(utf8(JSON.stringify(body)), { wire, ...options });

/** The size of all that a translation gives, or of its refusal. */
function outputSize(wire, body, target, engine) {
  try {
    const { body: sent, changes } = open(wire, body, { engine }).translate(target);
    return { sent: sent.length, said: JSON.stringify(changes).length };
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    return { sent: 0, said: error.message.length };
  }
}

test.each(Object.entries(COSTLY_REQUESTS))("output is bounded by input as this grows: %s", (_, requestOf) => {
  for (let seed = 0; seed < 24; seed++) {
    const random = seeded(seed);
    const [wire, body] = requestOf(1 + random(seed % 2 ? 1500 : 40));
    const size = JSON.stringify(body).length;
    const { sent, said } = outputSize(wire, body, TARGETS[seed % TARGETS.length], random(2) ? "wasm" : "ts");
    expect([seed, sent <= 20 * size + 20_000, said <= Math.min(40 * size + 1000, 400_000)]).toStrictEqual([
      seed,
      true,
      true,
    ]);
  }
});

test("changes past a thousand are only counted", () => {
  const { changes } = open(...COSTLY_REQUESTS["late system messages"](1500)).translate({ wire: "gemini", model: "m" });
  expect([changes.length, changes.at(-1).message]).toStrictEqual([1000, "501 more changes are not listed"]);
});

test("long names are refused, and long ids are quoted by their start", () => {
  const long = "n".repeat(100_000);
  expect(refusalOf(() => open("openai-chat", { model: long, messages: [user] }))).toBe(
    `400 model: expected a name of at most 256 characters, got "${"n".repeat(40)}"`,
  );
  expect(refusalOf(() => open("anthropic", { tools: [{ name: long }], messages: [user] }))).toMatch(
    /^400 tools\[0\].name: expected at most 1024 characters, got "n{40}"$/,
  );
  const messages = [user, { role: "assistant", content: [{ type: "tool_use", id: long, name: "f", [long]: 1 }] }];
  expect(outputSize("anthropic", { messages }, TARGETS[0]).said).toBeLessThan(1000);
});

test("a schema's very long names are not rewritten", () => {
  const long = "~0.".repeat(2000);
  const sent = (input_schema) =>
    open("anthropic", { tools: [{ name: "f", input_schema }], messages: [user] }).translate({
      wire: "anthropic",
      model: "claude-opus-4-8",
    });
  expect(refusalOf(() => sent({ type: "object", properties: { [long]: {} } }))).toBe(
    "400 The schema of the tool f has a property whose name is over 4096 characters",
  );
  expect(refusalOf(() => sent({ type: "object", properties: { a: { $ref: `#/${long}` } } }))).toBe("not refused");
});

test.each(["wasm", "ts"])("a number of millions of digits keeps them on the %s engine", (engine) => {
  const digits = "7".repeat(8e6);
  const body = utf8(`{"messages":[{"role":"user","content":"Hi"}],"n":${digits}}`);
  const sent = openExchange(body, { wire: "openai-chat", engine }).translate({ wire: "openai-chat", model: "m" }).body;
  expect(new TextDecoder().decode(sent).includes(`"n":${digits}`)).toBe(true);
});

test("an envelope of an unknown wire is left out", () => {
  const signature = envelopeOf({ wire: "toString", provider: "x", signature: "s" });
  const messages = [user, { role: "assistant", content: [{ type: "thinking", thinking: "", signature }] }, user];
  const { changes } = open("anthropic", { messages }).translate({ wire: "anthropic", model: "claude-opus-4-8" });
  expect(changes[0]).toMatchObject({ kind: "dropped", what: "signature", turn: 1 });
});

test("the values in envelopes count against the limit", () => {
  const reasoning = { content: [], additionalParams: { filler: Array(2000).fill(0) } };
  const thinking = {
    type: "thinking",
    thinking: "",
    signature: envelopeOf({ wire: "gemini", provider: "gemini", reasoning }),
  };
  const exchange = open(
    "anthropic",
    { messages: [user, { role: "assistant", content: [thinking] }] },
    { limits: { values: 1000 } },
  );
  expect(refusalOf(() => exchange.translate({ wire: "gemini", model: "m" }))).toBe(
    "413 The body holds more than 1000 JSON values",
  );
});

test.each(["a percent-encoded data URL", "URL-safe base64"])("20 MB of %s fit in a heap of 256 MB", async (name) => {
  const input = `
    import { openExchange } from "deltafold/gateway";
    import { COSTLY_REQUESTS } from "./test/support/costly-requests.js";
    const [wire, body] = COSTLY_REQUESTS[${JSON.stringify(name)}](50_000);
    const { body: sent } = openExchange(Buffer.from(JSON.stringify(body)), { wire }).translate({ wire: "anthropic", model: "m" });
    console.log(sent.length > 9e6 ? "sent" : "lost");`;
  expect((await runNode(["--max-old-space-size=256", "--input-type=module"], { input })).stdout).toBe("sent\n");
});
