import { describe, expect, test } from "vitest";
import { readCapture } from "../../bindings/captures/index.js";
import { concat, eventStreamMessage, syntheticBody, syntheticChunks, utf8 } from "../support/bodies.js";
import { curled, joined, jsonl, sdkEvents } from "../support/captures.js";
import { callPiece, callStart, chatBody, chunk, finish, says } from "../support/events.js";
import { hasRecordings, loadRecordings } from "../support/recordings.js";
import { WIRES } from "../support/synthetic.js";
import { completionOf, completionsOf, direct, outline } from "./support.js";

const OTHER_TURN = { text: ["Again", "."], usage: { input: 5, output: 2 } };
const OK = { "content-type": "text/plain", "x-request-id": "req_1" };
const response = (status, headers) => ({ response: { status, headers: new Headers(headers) } });

describe.each(WIRES)("on %s", (wire) => {
  const [body, other] = [syntheticBody(wire), syntheticBody(wire, OTHER_TURN)];
  const [first, second] = [direct(body), direct(other)];

  test("a body is read as the decoder reads it, wherever it is cut", () => {
    for (let length = 0; length <= body.length; length += 37) {
      const cut = body.subarray(0, length);
      expect(readCapture(cut).map(completionOf), `${length}`).toStrictEqual([direct(cut)]);
    }
  });

  test("bodies one after another are each read, whatever their wires", () => {
    const foreign = syntheticBody(WIRES[(WIRES.indexOf(wire) + 1) % WIRES.length]);
    expect(completionsOf(body, other, other, foreign, body)).toStrictEqual([
      first,
      second,
      second,
      direct(foreign),
      first,
    ]);
  });

  test("titles and byte-order marks between bodies do no harm", () => {
    expect(completionsOf("\ufeff[12:00] <first>\n", body, "\n=== second ===\n\ufeff", other)).toStrictEqual([
      first,
      second,
    ]);
  });

  test("curl -i gives its status and headers, and interim heads are passed over", () => {
    const capture = [
      "$ curl -i https://example.com\n",
      curled("1.1 200 Connection established", {}),
      curled("1.1 100 Continue", {}),
      curled("2 307 ", { location: "/v2" }),
      curled("2 200 ", OK, body),
    ];
    expect(completionsOf(...capture)).toStrictEqual([direct(body, response(200, OK))]);
  });

  test.each([
    ["one event a line", jsonl],
    ["a Markdown fence around it", (events) => `\`\`\`json\n${jsonl(events)}\`\`\`\n`],
    ["CRLF line ends", (events) => jsonl(events).replaceAll("\n", "\r\n")],
    ["indented events", (events) => events.map((event) => JSON.stringify(event, null, 2)).join("\n")],
    ["an array of events", (events) => JSON.stringify(events, null, 2)],
    ["events wrapped as SSE data", (events) => jsonl(events.map((event) => ({ data: JSON.stringify(event) })))],
    ["its request first", (events) => jsonl([{ model: "m", input: "x".repeat(70_000) }, ...events])],
  ])("a log with %s gives what the bodies give", (_, write) => {
    expect(completionsOf(write([...sdkEvents(wire), ...sdkEvents(wire, OTHER_TURN)]))).toStrictEqual([first, second]);
  });
});

test.skipIf(!hasRecordings)("every recording is one stream, and is read as the decoder reads it", () => {
  for (const { name, bytes } of loadRecordings()) {
    expect(readCapture(bytes).map(completionOf), name).toStrictEqual([direct(bytes)]);
  }
});

test.each(["anthropic", "openai-responses", "openai-chat", "gemini", "cohere", "bedrock"])(
  "a cut stream on %s does not swallow the next",
  (wire) => {
    const cut = concat(syntheticChunks(wire).slice(0, 5));
    const renamed = (body) =>
      Buffer.from(body)
        .toString()
        .replace(/"(id|responseId)":"/g, "$&next-");
    const next = wire === "bedrock" ? syntheticBody(wire) : renamed(syntheticBody(wire));
    expect(completionsOf(cut, next)).toStrictEqual([direct(cut), direct(next)]);
  },
);

test("output after a finish reason, and ids that change with every chunk, start no new stream", () => {
  const events = ["A", "B", "C"].map((content, at) => chunk({ role: "assistant", content }, null, { id: `id${at}` }));
  const body = chatBody(events, finish(), says("D"), finish());
  expect(completionsOf(body).map(outline)).toStrictEqual([["complete", "ABCD"]]);
});

test.each([
  ["JSON", '{"error":{"message":"Slow down"}}'],
  ["text", "Slow down"],
  ["HTML", "<html>\n<style>\n{ }\n</style>Slow down</html>\n"],
  ["nothing", ""],
])("a refusal in %s keeps its status, and the retry that follows it at once is read", (_, refusal) => {
  const [headers, body] = [{ "Retry-After": "3" }, syntheticBody("ollama")];
  expect(completionsOf(curled("1.1 429 Too Many Requests", headers, refusal), curled("2 200", OK, body))).toStrictEqual(
    [direct(utf8(refusal), response(429, headers)), direct(body, response(200, OK))],
  );
});

test.each([
  ["LF line ends", "HTTP/2 429\nretry-after: 3\n\nSlow down"],
  ["no blank line", 'HTTP/2 429\nretry-after: 3\n{"message":"Slow down"}'],
  ["a header that is not Latin-1", "HTTP/2 429\r\nx-note: 東京\r\nretry-after: 3\r\n\r\nSlow down"],
])("a head with %s is read", (_, capture) => {
  expect(completionsOf(capture)).toMatchObject([
    { errors: [{ status: 429, retryAfterMs: 3000, message: "HTTP 429: Slow down" }] },
  ]);
});

test.each([
  { choices: [{ index: 0, message: { role: "assistant", content: "Hi" }, finish_reason: "stop" }] },
  {
    object: "response",
    status: "completed",
    output: [{ type: "message", content: [{ type: "output_text", text: "Hi" }] }],
  },
  { type: "message", role: "assistant", content: [{ type: "text", text: "Hi" }], stop_reason: "end_turn" },
  { candidates: [{ content: { parts: [{ text: "Hi" }] }, finishReason: "STOP" }] },
  { message: { role: "assistant", content: "Hi" }, done: true },
  { id: "a", message: { role: "assistant", content: [{ type: "text", text: "Hi" }] }, finish_reason: "COMPLETE" },
  { output: { message: { role: "assistant", content: [{ text: "Hi" }] } }, stopReason: "end_turn" },
])("whole response %# is read indented, in a log, in an array and after its head", (whole) => {
  const [a, b, c, d] = ["a", "b", "c", "d"].map((responseId) => ({ ...whole, responseId }));
  const indented = JSON.stringify(a, null, 2);
  const capture = [indented, jsonl([b]), JSON.stringify([c, d]), curled("2 200", OK, indented)];
  expect(completionsOf(...capture).map(outline)).toStrictEqual(Array(5).fill(["complete", "Hi"]));
});

test("a model that quotes a status line starts no new response", () => {
  const body = chatBody(says("HTTP/1.1 500 Oops\r\n\r\n"), finish());
  expect(completionsOf(body)).toStrictEqual([direct(body)]);
});

test.each([
  [{ message: "Forbidden" }, "Forbidden"],
  [{ detail: "Not Found" }, "Not Found"],
  [{ detail: [{ msg: "Field required" }] }, "Field required"],
  [{ error: { message: "No key" } }, "No key"],
])("%j without its status is named as an error", (body, message) => {
  expect(completionsOf(JSON.stringify(body, null, 2))).toMatchObject([
    { status: "failed", errors: [{ code: "provider", message }] },
  ]);
});

test("an error body before or after a stream is a stream of its own", () => {
  const [error, body] = ['{"error":{"message":"No"}}\n', chatBody(says("Hi"), finish(), "[DONE]")];
  expect(completionsOf(error, body, '{"message":"Forbidden"}').map(outline)).toStrictEqual([
    ["failed", "provider"],
    ["complete", "Hi"],
    ["failed", "provider"],
  ]);
});

test("a damaged line of a log is reported, and the lines after it are read", () => {
  const damaged = `${JSON.stringify(callPiece(0, '"a":1')).slice(0, -10)}\n`;
  const log = [
    jsonl([says("A"), callStart(0, "a", "f", "{")]),
    damaged,
    jsonl([callPiece(0, "}"), says("B"), finish()]),
  ];
  expect(completionsOf(...log, "[DONE]\n").map(outline)).toStrictEqual([
    ["complete", "AB", "malformed-frame", expect.stringMatching(/-tool-call$/)],
  ]);
});

test("a damaged first line is reported with its own stream", () => {
  const damaged = Buffer.from(syntheticBody("ollama")).toString().replace('"model":', '"model"');
  expect(completionsOf(damaged, damaged).map(({ errors }) => errors.map(({ code }) => code))).toStrictEqual([
    ["malformed-frame"],
    ["malformed-frame"],
  ]);
});

test("Gemini's array form keeps big integers exact", () => {
  const call = '{"functionCall":{"name":"f","args":{"n":12345678901234567890}}}';
  const body = `[{"candidates":[{"content":{"parts":[${call}]}}]}\n,\r\n{"candidates":[{"finishReason":"STOP"}]}\n]`;
  expect(completionsOf(body, body)).toStrictEqual([direct(body), direct(body)]);
});

test("a log of Google's Python SDK is read", () => {
  const parts = [{ text: null, function_call: { name: "f", args: { my_key: null } } }];
  const event = {
    candidates: [{ content: { parts }, finish_reason: "STOP" }],
    usage_metadata: { prompt_token_count: 3 },
  };
  expect(completionsOf(jsonl([event]))).toMatchObject([
    { status: "complete", choice: [{ function: { arguments: { my_key: null } } }], usage: { inputTokens: 3 } },
  ]);
});

test("Bedrock's InvokeModel is read as a body and as a log", () => {
  const events = sdkEvents("anthropic").map((event) => Buffer.from(JSON.stringify(event)));
  const headers = { ":event-type": "chunk", ":message-type": "event" };
  const body = events.map((bytes) => eventStreamMessage(headers, JSON.stringify({ bytes: bytes.toString("base64") })));
  const logs = [(bytes) => bytes, (bytes) => new Uint8Array(bytes)].map((as) =>
    jsonl(events.map((bytes) => ({ chunk: { bytes: as(bytes) } }))),
  );
  expect(completionsOf(...body, ...body, ...logs)).toStrictEqual(Array(4).fill(direct(syntheticBody("anthropic"))));
});

test.each([
  ["nothing", ""],
  ["a page", "<html>\n{}\n</html>"],
  ["other JSON", '{"name":"x"}'],
  ["UTF-16", Buffer.from("\ufeffdata: {}\n\n", "utf16le")],
])("%s gets the decoder's own error", (_, bytes) => {
  expect(completionsOf(bytes)).toStrictEqual([direct(joined(bytes))]);
});
