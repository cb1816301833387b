import { expect, test } from "vitest";
import { concat, eventStreamMessage, framesOf, syntheticBody, syntheticChunks } from "../support/bodies.js";
import { decode, decodeChunks } from "../support/decode.js";
import { text } from "../support/parts.js";
import { syntheticEvents } from "../support/synthetic.js";
import { folding } from "./support.js";

const delta = (fields) => ({ contentBlockDelta: { contentBlockIndex: 0, delta: fields } });
const [greeting] = framesOf("bedrock", [delta({ text: "Hi" })]);

test("a flipped bit anywhere in a message fails a checksum, and earlier content is kept", () => {
  for (let at = 0; at < greeting.length; at++) {
    const { completion } = decodeChunks([greeting, greeting.with(at, greeting[at] ^ 1)]);
    const message = expect.stringContaining(at < 12 ? "a prelude fails" : "a message fails");
    expect(completion).toMatchObject({
      status: "failed",
      choice: [text("Hi")],
      errors: [{ code: "transport", message }],
    });
  }
});

test("headers of every type are skipped", () => {
  const values = {
    boolean: true,
    byte: 1,
    short: 1,
    integer: 1,
    binary: new Uint8Array(3),
    timestamp: new Date(0),
    uuid: "00000000-0000-0000-0000-000000000000",
  };
  const headers = Object.fromEntries(Object.entries(values).map(([type, value]) => [type, { type, value }]));
  const message = eventStreamMessage({ ...headers, ":event-type": "contentBlockDelta" }, '{"delta":{"text":"Hi"}}');
  expect(decode(message).completion.choice).toStrictEqual([text("Hi")]);
});

test.each([
  [{ ":message-type": "exception", ":exception-type": "throttling" }, '{"message":"Slow"}'],
  [{ ":message-type": "error", ":error-code": "throttling", ":error-message": "Slow" }, ""],
])("failure %# is the provider's", (headers, payload) => {
  const { errors } = decode(concat([greeting, eventStreamMessage(headers, payload)])).completion;
  expect(errors).toMatchObject([{ code: "provider", providerCode: "throttling", message: "Slow" }]);
});

test("redacted pieces join as bytes", () => {
  const pieces = ["a", "bc"].map((bytes) => delta({ reasoningContent: { redactedContent: btoa(bytes) } }));
  expect(folding("bedrock")(pieces).choice).toStrictEqual([
    { type: "reasoning", content: [{ type: "redacted", data: btoa("abc") }] },
  ]);
});

test("a stream is complete without its metadata, but then has no usage", () => {
  const { status, usage } = decode(concat(syntheticChunks("bedrock").slice(0, -1))).completion;
  expect([status, usage]).toStrictEqual(["complete", undefined]);
});

test("InvokeModelWithResponseStream decodes as the model's own wire", () => {
  const wrap = (event) =>
    eventStreamMessage(
      { ":event-type": "chunk" },
      JSON.stringify({ bytes: Buffer.from(JSON.stringify(event)).toString("base64") }),
    );
  expect(decode(concat(syntheticEvents("anthropic").map(wrap)), { wire: "bedrock" })).toStrictEqual(
    decode(syntheticBody("anthropic")),
  );
});

test("a message over the limit is refused at its prelude", () => {
  expect(decode(greeting.subarray(0, 12), { limits: { frameBytes: 50 } }).completion.errors[0].code).toBe("limit");
});

test("a big integer in input that comes as an object stays exact", () => {
  const event = (name, payload) => eventStreamMessage({ ":event-type": name, ":message-type": "event" }, payload);
  const { choice } = decode(
    concat([
      event("contentBlockStart", '{"start":{"toolUse":{"toolUseId":"t","name":"f"}}}'),
      event("contentBlockDelta", '{"delta":{"toolUse":{"input":{"id":12345678901234567891}}}}'),
      event("contentBlockStop", "{}"),
    ]),
  ).completion;
  expect(choice[0].function.argumentsJson).toBe('{"id":12345678901234567891}');
});
