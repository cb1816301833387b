import { deflateSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { syntheticBody } from "../support/bodies.js";
import { decode, decodeChunks, ENGINES } from "../support/decode.js";
import { callStart, chatBody, chunk, finish, says } from "../support/events.js";
import { numberMinted } from "../support/minted.js";
import { syntheticFrames, TEXT_WIRES, WIRES } from "../support/synthetic.js";

const textOf = (wire) => syntheticFrames(wire).join("").replaceAll("\r", "");

describe.each(TEXT_WIRES)("%s gives the same result", (wire) => {
  const clean = textOf(wire);
  const sseForms = {
    "with lone CRs": clean.replaceAll("\n", "\r"),
    "with no space after data:": clean.replaceAll("data: ", "data:"),
    "with comments, ids and retry": clean.replaceAll("\n\n", "\nid: 7\n\n: keep-alive\n\nretry: 10\n\n"),
    "with no event lines": clean.replace(/^event:.*\n/gm, ""),
    "with data over several lines": clean.replaceAll("data: {", "data: {\ndata: "),
    "with data: doubled": clean.replace(/^(data|event):/gm, "data: $1:"),
    "with keep-alive words": clean.replaceAll("\n\n", "\n\ndata: PING\n\nkeep-alive\n\n"),
    "with every line indented": clean.replace(/^(?=.)/gm, "  "),
    "with data: left out": clean.replaceAll("data: ", ""),
    "with its blank lines lost": clean.replaceAll("\n\n", "\n"),
  };
  test.each(
    Object.entries({
      "with a byte-order mark": `\ufeff${clean}`,
      "with CRLF": clean.replaceAll("\n", "\r\n"),
      "with blank lines": `\n\n${clean.replace(wire === "ollama" ? /\n/g : /\n\n/g, "\n\n\n")}\n\n`,
      "with trailing spaces": clean.replaceAll("}\n", "}  \n"),
      "with no last newline": clean.trimEnd(),
      ...(wire !== "ollama" && sseForms),
    }),
  )("%s", (_, body) => {
    expect(decode(body)).toStrictEqual(decode(clean));
  });
});

test.each(WIRES)("the engines agree on %s however it is cut", (wire) => {
  const bytes = syntheticBody(wire);
  const expected = numberMinted(decodeChunks([bytes], { engine: "ts" }));
  const cuts = fc.array(fc.nat(bytes.length), { maxLength: 60, size: "max" });
  const property = fc.property(cuts, fc.constantFrom(...ENGINES), (points, engine) => {
    const edges = [0, ...points.sort((a, b) => a - b)];
    const chunks = edges.map((start, index) => bytes.subarray(start, edges[index + 1]));
    expect(numberMinted(decodeChunks(chunks, { engine }))).toStrictEqual(expected);
  });
  fc.assert(property, { seed: 7, numRuns: 200 });
});

test.each(ENGINES)("string chunks may split a surrogate pair on %s", (engine) => {
  const body = textOf("openai-chat");
  expect(numberMinted(decodeChunks(body.split(""), { engine }))).toStrictEqual(decode(body));
});

test.each([
  ["<!DOCTYPE html><title>502</title>", {}, "an HTML or XML page"],
  [gzipSync(textOf("anthropic")), {}, "gzip data"],
  [deflateSync(textOf("anthropic")), {}, "deflate data"],
  [Buffer.from(`\ufeff${textOf("anthropic")}`, "utf16le"), {}, "UTF-16"],
  ['{"rows":[]}', {}, 'It starts: {"rows":[]}'],
  ['{"type":"message","content":[]}', { wire: "openai-chat" }, "a response of the anthropic wire"],
  ["upstream connect error\n", {}, "It starts: upstream connect error"],
  [textOf("anthropic"), { wire: "openai-chat" }, "of the anthropic wire, but the wire was given as openai-chat"],
  [textOf("ollama"), { wire: "bedrock" }, "of the ollama wire"],
  [syntheticBody("bedrock"), { wire: "gemini" }, "of the bedrock wire"],
])("input %# is no stream, and the message says why", (body, options, cause) => {
  const { status, errors } = decode(body, options).completion;
  expect([status, errors]).toStrictEqual([
    "failed",
    [{ fatal: true, code: "not-a-stream", message: expect.stringContaining(cause) }],
  ]);
});

test.each([
  '{"error":{"message":"No key"}}',
  JSON.stringify({ error: { message: "No key" } }, null, 2),
  '[{"error":{"message":"No key"}}]',
  `data: ${JSON.stringify(says("a"))}\n\n{\n"error": {"message": "No key"}\n}\n`,
  'error: {"message":"No key"}\n\n',
  '{"message":"No key"}',
  '{"detail":"No key"}',
  "event: error\ndata: No key\n\n",
  'event: error\ndata: "No key"',
  'event:error\r\ndata: {\r\ndata: "message": "No key"}\r\n\r\n',
  `${textOf("anthropic").split("\n\n")[0]}\n\ndata: {"message":"No key"}\nevent: error\n\n`,
])("the JSON error %j is the provider's", (body) => {
  expect(decode(body).completion).toMatchObject({
    status: "failed",
    errors: [{ code: "provider", message: "No key" }],
  });
});

test("__proto__ keys and huge indexes are harmless", () => {
  const hostile = '{"__proto__":{"polluted":true}}';
  const annotated = chunk({ content: "a", annotations: JSON.parse(hostile) });
  const { choice } = decode(
    chatBody(annotated, annotated, callStart(2 ** 53, "__proto__", "f", hostile), finish()),
  ).completion;
  expect(JSON.stringify([choice[0].additionalParams.annotations, choice[1].function.arguments])).toBe(
    `[${hostile},${hostile}]`,
  );
  expect({}.polluted).toBeUndefined();
});
