// Telling what a capture is, where one kind looks like another.
import { describe, expect, test } from "vitest";
import { syntheticBody } from "../support/bodies.js";
import { curled, jsonl, KEY, sdkEvents } from "../support/captures.js";
import { chatBody, finish, says } from "../support/events.js";
import { WIRES } from "../support/synthetic.js";
import { completionsOf, direct, outline } from "./support.js";

const messages = [{ role: "user", content: "Hi" }];

describe.each([
  { model: "m", messages },
  { model: "m", system: [{ type: "text", text: "x".repeat(70_000) }], messages },
  { contents: [{ parts: [{ text: "Hi" }] }] },
  { model: "m", input: "Hi" },
])("request %#", (request) => {
  test("is named as a request", () => {
    expect(() => completionsOf(JSON.stringify(request))).toThrow("This is a request, not a response");
  });

  test.each([
    ["a trailing comma", (text) => text.replace(/\s*\}$/, ",}")],
    ["no end", (text) => text.slice(0, -3)],
    ["a lost quote", (text) => text.replace('"Hi"', '"Hi')],
    ["single quotes", (text) => text.replaceAll('"', "'")],
  ])("with %s is named as invalid JSON", (_, damage) => {
    for (const indent of [0, 2]) {
      expect(() => completionsOf(damage(JSON.stringify(request, null, indent)))).toThrow(
        "This is a request, but it is not valid JSON: ",
      );
    }
  });
});

test("a syntax error beside a key does not quote it", () => {
  expect(() => completionsOf(`{"messages":[],"api_key":${KEY}}`)).toThrow(/^(?!.*sk-made).*not valid JSON/);
});

test("a cut response that has an `input` is still a cut response", () => {
  const cut = '{"id":"msg_1","type":"message","content":[{"type":"tool_use","input":{"a":';
  expect(completionsOf(cut)).toStrictEqual([direct(cut)]);
});

test.each([
  [{ success: false, errors: [{ code: 10000, message: "Refused" }], messages: [], result: null }],
  [{ messages: ["Refused"] }],
  [{ status: 400, messages: [{ field: "model", message: "Refused" }] }],
  [{ message: "Refused", messages }],
  [{ detail: "Refused", messages, path: "/v1" }],
  [{ error: { message: "Refused" }, messages }],
])("%j is an error body", (body) => {
  expect(completionsOf(JSON.stringify(body))).toMatchObject([{ errors: [{ code: "provider", message: "Refused" }] }]);
});

test.each(['{"log":{"level":"info"}}', '{"log":{"level":"inf', '{"log":{"entries":["a"]}}', 'note {"log":{'])(
  "%s is no HAR file",
  (line) => {
    const completions = completionsOf(`${line}\n`, jsonl([says('{"log":{"entries":[]}}'), finish()]));
    expect(completions).toMatchObject([{ status: "complete", choice: [{ text: '{"log":{"entries":[]}}' }] }]);
  },
);

describe.each(['{"error":"No"}', JSON.stringify(says("Hi")), 'data: {"choices":[]}'])("a page with %s", (line) => {
  const page = `<!DOCTYPE html>\n<html><script>\n${line}\n</script></html>\n`;
  const named = { errors: [{ code: "not-a-stream", message: expect.stringContaining("HTML") }] };

  test("is named as HTML", () => {
    for (const capture of [page, `$ curl example.com\n${page}`, curled("2 200", {}, page)]) {
      expect(completionsOf(capture)).toMatchObject([named]);
    }
  });

  test("hides no stream beside it", () => {
    const body = chatBody(says("Hi"), finish(), "[DONE]");
    expect(completionsOf(body, page, body)).toMatchObject([direct(body), named, direct(body)]);
  });
});

describe.each(["me@host:~$ ", "%\nme@host ~ % ", "\nPS C:\\Users\\me> ", '[me@host ~]$ echo "{}"\n{}\n', "\n❯ "])(
  "the prompt %j",
  (prompt) => {
    test.each([
      { message: { role: "assistant", content: "Hi" }, done: true },
      { response: "Hi", done: true },
      { candidates: [{ content: { parts: [{ text: "Hi" }] }, finishReason: "STOP" }] },
      { choices: [{ index: 0, message: { role: "assistant", content: "Hi" }, finish_reason: "stop" }] },
    ])("changes nothing after whole response %#", (whole) => {
      expect(completionsOf(JSON.stringify(whole), prompt).map(outline)).toStrictEqual([["complete", "Hi"]]);
    });

    test.each(WIRES)("changes nothing after a stream or a log on %s", (wire) => {
      const body = syntheticBody(wire);
      expect(completionsOf(body, prompt)).toStrictEqual([direct(body)]);
      expect(completionsOf(jsonl(sdkEvents(wire)).trimEnd(), prompt)).toStrictEqual([direct(body)]);
    });

    test("changes nothing after a refusal", () => {
      const refusal = curled("2 429", {}, '{"error":{"message":"Slow down"}}');
      expect(completionsOf(refusal, prompt)).toStrictEqual(completionsOf(refusal));
    });
  },
);

test.each([
  [200, syntheticBody("ollama")],
  [200, syntheticBody("anthropic")],
  [429, '{"error":{"message":"Slow down"}}'],
  [502, "Bad gateway\n"],
])("curl -v gives what curl -i gives, under status %i", (status, body) => {
  const verbose = [
    "*   Trying 127.0.0.1:80...\n} [5 bytes data]\n> POST /v1 HTTP/2\r\n> Host: example.com\r\n> \r\n{ [5 bytes data]\n",
    `< HTTP/2 ${status} \r\n< retry-after: 3\r\n< x-request-id: req_1\r\n< \r\n{ [90 bytes data]\n`,
    body,
    "* Connection #0 to host example.com left intact\n",
  ];
  const headers = { "retry-after": "3", "x-request-id": "req_1" };
  expect(completionsOf(...verbose)).toStrictEqual(completionsOf(curled(`2 ${status}`, headers, body)));
});
