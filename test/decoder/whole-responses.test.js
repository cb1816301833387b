import { describe, expect, test } from "vitest";
import { fold } from "../../bindings/index.js";
import { syntheticBody, utf8 } from "../support/bodies.js";
import { decode, decodeChunks } from "../support/decode.js";
import { serve } from "../support/loopback.js";
import { numberMinted } from "../support/minted.js";
import { callParts, text } from "../support/parts.js";
import { seeded } from "../support/random.js";
import { WHOLE_CALLS } from "../support/sdk-clients.js";
import { SAMPLE_TURN, WIRES } from "../support/synthetic.js";
import { wholeResponse } from "../support/whole-responses.js";

/** `raw` is the wire's last record, which differs between the two forms. */
const comparable = (completion) => numberMinted({ ...completion, final: { ...completion.final, raw: null } });
const completionOf = (source) => fold(source).catch((error) => error.completion);
const streamed = (wire, turn) => comparable(decodeChunks([syntheticBody(wire, turn)]).completion);

const PIECES = ["a", " word", "\n", '"', "\\", "é", "東京", "🌦", "{", "}", "data: ", "\u2028", "\0"];

function randomTurn(random) {
  const some = (most, make) => Array.from({ length: random(2) * random(most + 1) }, (_, at) => make(at));
  const words = () => some(40, () => PIECES[random(PIECES.length)]);
  const call = (at) => {
    const members = some(3, (member) => [
      `k${member}`,
      [words().join(""), random(99), null, { deep: [true] }][random(4)],
    ]);
    const json = members.length > 0 || random(2) ? JSON.stringify(Object.fromEntries(members)) : "";
    return { id: `call_${at}`, name: `tool${random(2)}`, fragments: json.match(/[\s\S]{1,3}/g) ?? [] };
  };
  const usage = { input: 1 + random(9999), output: 2 + random(9999) };
  return { reasoning: words(), signature: random(2) ? "c2ln" : undefined, text: words(), calls: some(4, call), usage };
}

describe.each(WIRES)("%s", (wire) => {
  const body = wholeResponse(wire);

  test("compact, indented and parsed, a response gives the completion of its stream", async () => {
    const indented = `\ufeff${JSON.stringify(body, null, 2).replaceAll("\n", "\r\n")}\r\n`;
    for (const form of [JSON.stringify(body), indented]) {
      expect(comparable(decode(form).completion)).toStrictEqual(streamed(wire));
    }
    const before = structuredClone(body);
    expect(comparable(await fold(body))).toStrictEqual(streamed(wire));
    expect(body).toStrictEqual(before);
  });

  test.each(["", "\n\n", "\n\ndata: [DONE]\n\n"])("so does a response in one data line, followed by %j", (rest) => {
    for (const options of [{}, { wire }]) {
      const { completion } = decode(`: wait\n\ndata: ${JSON.stringify(body)}${rest}`, options);
      expect(comparable(completion)).toStrictEqual(streamed(wire));
    }
  });

  test("so does any turn", () => {
    const random = seeded(11);
    for (let round = 0; round < 150; round++) {
      const turn = randomTurn(random);
      const { completion } = decodeChunks([utf8(JSON.stringify(wholeResponse(wire, turn)))]);
      expect(comparable(completion), JSON.stringify(turn)).toStrictEqual(streamed(wire, turn));
    }
  });

  test.each(["12345678901234567891", "-9007199254740993", "1000000000000000000000001", "1e400"])(
    "%s stays exact",
    (digits) => {
      const withNumber = (indent) =>
        JSON.stringify(body, null, indent).replace(/(days\\?": ?)3/, (_, name) => name + digits);
      for (const form of [withNumber(1), `data: ${withNumber(0)}\n\n`]) {
        expect(callParts(decode(form).completion)[1].function.argumentsJson).toBe(`{"city":"東京","days":${digits}}`);
      }
    },
  );

  test("a cut response is truncated, and delivers nothing", () => {
    for (const json of [JSON.stringify(body), JSON.stringify(body, null, 2)]) {
      expect(decode(json.slice(0, -1)).completion).toMatchObject({ status: "truncated", choice: [] });
    }
  });
});

test.each(Object.entries(WHOLE_CALLS))("the result of the %s SDK is a source", async (name, [wire, ask]) => {
  // Mistral's SDK drops `reasoning_content`, which its server never sends.
  const turn = name === "Mistral" ? { ...SAMPLE_TURN, reasoning: [] } : SAMPLE_TURN;
  const url = await serve((_, response) =>
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(wholeResponse(wire, turn))),
  );
  const completion = await fold(await ask(url));
  expect(comparable(completion)).toStrictEqual(streamed(wire, turn));
  expect(JSON.stringify(completion)).not.toMatch(/sdkHttpResponse|\$metadata/);
});

test("a promise is refused, with the cure", async () => {
  await expect(fold(Promise.resolve(wholeResponse("anthropic")))).rejects.toThrow("await it first");
});

test.each(["openai-responses", "gemini-interactions"])("%s: a background response is no answer yet", async (wire) => {
  expect(await completionOf({ ...wholeResponse(wire, { text: ["Half"] }), status: "in_progress" })).toMatchObject({
    status: "truncated",
    choice: [text("Half")],
    errors: [{ message: "The response is still in_progress" }],
  });
});

test.each(["openai-chat", "openai-responses", "cohere"])(
  "%s: an error under 200 fails, and keeps the text",
  async (wire) => {
    const error = wire === "cohere" ? "Lost" : { message: "Lost" };
    expect(await completionOf({ ...wholeResponse(wire, { text: ["Half"] }), error })).toMatchObject({
      status: "failed",
      choice: [text("Half")],
      errors: [{ code: "provider", message: "Lost" }],
    });
  },
);

test.each([
  ["anthropic", "stop_reason"],
  ["bedrock", "stopReason"],
])("%s: under the token limit, the last call only looks whole", async (wire, member) => {
  const completion = await fold({ ...wholeResponse(wire), [member]: "max_tokens" });
  expect(callParts(completion).map(({ id }) => id)).toStrictEqual(["call_a"]);
  expect(completion.errors).toMatchObject([{ code: "incomplete-tool-call", name: "weather" }]);
});

test("a custom call of a whole Chat response is delivered", async () => {
  const call = { index: 0, id: "x", type: "custom", custom: { name: "shell", input: "ls" } };
  const body = { choices: [{ message: { tool_calls: [call] }, finish_reason: "tool_calls" }] };
  expect((await fold(body)).choice[0].function.arguments).toBe("ls");
});
