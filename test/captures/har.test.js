import { expect, test } from "vitest";
import { CaptureError, readCapture } from "../../bindings/captures/index.js";
import { syntheticBody, utf8 } from "../support/bodies.js";
import { har, harEntry, KEY } from "../support/captures.js";
import { WIRES } from "../support/synthetic.js";
import { completionsOf, direct } from "./support.js";

const CHAT = "https://api.example.com/v1/chat/completions";
const read = (...entries) => readCapture(utf8(har(...entries)));
const sse = Buffer.from(syntheticBody("openai-chat")).toString();

test("every wire is read, in order, as text or base64 and at any address", () => {
  const bodies = [sse, ...WIRES.map((wire) => syntheticBody(wire))];
  const entries = bodies.map((body) => harEntry("https://app.example.com/proxy", { body }));
  expect(completionsOf(har(...entries))).toStrictEqual(bodies.map((body) => direct(body)));
});

const OTHERS = [
  harEntry(CHAT, { method: "OPTIONS", status: 204 }),
  harEntry(CHAT, { status: 308 }),
  harEntry("https://example.com/sample.sse", { method: "GET", body: sse }),
  harEntry("https://api.example.com/v1/embeddings", { body: '{"data":[]}' }),
  harEntry("https://api.example.com/v1/messages/count_tokens", { sent: { model: "m", messages: [] }, status: 400 }),
  harEntry("https://example.com/telemetry", { status: 500, body: '{"error":"No"}' }),
  harEntry("https://example.com/survey/responses", { sent: {}, body: '{"choices":["a"],"candidates":[{"name":"x"}]}' }),
  harEntry("https://example.com/api/chat", { sent: { messages: [] }, body: 'data: {"type":"text-delta"}\n\n' }),
  harEntry("not a URL"),
  null,
];

test("other requests are left out", () => {
  expect(read(...OTHERS, harEntry(CHAT, { body: sse })).map(({ label }) => label)).toStrictEqual([
    "POST api.example.com/v1/chat/completions",
  ]);
});

test("a file with no LLM call says so", () => {
  expect(() => read(...OTHERS)).toThrow(new CaptureError("The HAR file holds no LLM call"));
});

test("text around the file is no stream", () => {
  expect(completionsOf("Saved:\n", har(harEntry(CHAT, { body: sse })), "\nDone\n")).toStrictEqual([direct(sse)]);
});

test("a cut file says so, and quotes nothing", () => {
  expect(() => readCapture(utf8(har(harEntry(CHAT)).slice(0, -40)))).toThrow(
    new CaptureError("The HAR file is cut short, or is not valid JSON"),
  );
});

test("a refusal keeps its status and headers, and no key is shown", () => {
  const url = "https://user:made-up-password@example.com/v1beta/models/m:generateContent?key=made-up-query-key";
  const body = JSON.stringify({ error: { message: `Neither ${KEY} nor made-up-query-key` } });
  const entry = harEntry(url, { status: 429, headers: { "retry-after": "2" }, body });
  expect(read(entry)[0].label).toBe("POST example.com/v1beta/models/m:generateContent");
  expect(completionsOf(har(entry))).toMatchObject([
    { errors: [{ status: 429, retryAfterMs: 2000, message: "HTTP 429: Neither [key] nor [key]" }] },
  ]);
});

test("a call without its body says why", () => {
  expect(read(harEntry(CHAT), harEntry(CHAT, { status: 0 })).map(({ note }) => note)).toStrictEqual([
    "The HAR file was saved without this response's body",
    "The request got no response",
  ]);
});
