import { afterEach, expect, test, vi } from "vitest";
import { createDecoder, fold } from "../../bindings/index.js";
import { bodyOf, syntheticBody } from "../support/bodies.js";

const errorOf = (source) => fold(source).catch(({ completion }) => completion.errors.at(-1));
const refusal = (headers, body = "") => new Response(body, { status: 429, headers });

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

test.each([
  [{ "retry-after": "Fri, 06 Nov 2026 08:49:37 GMT" }, 37_000],
  [{ "retry-after": "Friday, 06-Nov-26 08:49:37 GMT" }, 37_000],
  [{ "retry-after": "Fri Nov  6 08:49:37 2026" }, 37_000],
  [{ "retry-after": "Sunday, 06-Nov-94 08:49:37 GMT" }, 0],
  [{ "retry-after": "1.1" }, 1100],
  [{ "retry-after": "2", "retry-after-ms": "1500" }, 1500],
  [{ "retry-after": "2", "retry-after-ms": "soon" }, 2000],
  [{ "retry-after": "soon" }, undefined],
])("%j gives the delay %s in any time zone", async (headers, delay) => {
  vi.stubEnv("TZ", "Asia/Tokyo");
  vi.setSystemTime("2026-11-06T08:49:00Z");
  expect((await errorOf(refusal(headers))).retryAfterMs).toBe(delay);
});

test("Gemini's RetryInfo gives the delay, in a response and inside a stream", async () => {
  const details = [{ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "36.4s" }];
  const body = { error: { code: 429, message: "Quota", details } };
  const first = { candidates: [{ content: { parts: [{ text: "Hi" }] } }] };
  for (const source of [refusal({}, JSON.stringify([body])), bodyOf("gemini", [first, body])]) {
    expect((await errorOf(source)).retryAfterMs).toBe(36_400);
  }
});

test.each([
  "x-request-id",
  "request-id",
  "x-amzn-requestid",
  "x-generation-id",
  "mistral-correlation-id",
  "x-ds-trace-id",
  "apim-request-id",
  "x-debug-trace-id",
])("an HTTP error keeps the request id in %s", async (name) => {
  expect((await errorOf(refusal({ [name]: "req_1" }, "<html>"))).requestId).toBe("req_1");
});

test("no code of the caller's runs once a decoder is made", () => {
  const read = vi.fn();
  const response = { status: 200, headers: { get: read } };
  const decoder = createDecoder(Object.defineProperty({ response }, "choice", { get: read }));
  expect(read).toHaveBeenCalled();
  read.mockClear();
  decoder.push(syntheticBody("openai-chat"));
  expect([decoder.completion().status, read.mock.calls]).toStrictEqual(["complete", []]);
});

test.each([
  [500, "false", false],
  [400, "true", true],
  [500, "perhaps", true],
])("under status %i, x-should-retry: %s makes retryable %s", async (status, header, retryable) => {
  const headers = { "x-should-retry": header };
  expect((await errorOf(new Response("No", { status, headers }))).retryable).toBe(retryable);
  expect((await errorOf(bodyOf("openai-responses", [{ type: "error", status, error: { headers } }]))).retryable).toBe(
    retryable,
  );
});

test.each([{ param: "temperature" }, { details: [{ violations: [{ quotaId: "RequestsPerDay" }] }] }])(
  "an error keeps %j, in a response, in a stream and behind a gateway",
  async (members) => {
    const body = { error: { message: "No", ...members } };
    const relayed = { error: { message: "Provider returned error", metadata: { raw: JSON.stringify(body) } } };
    for (const given of [body, relayed]) {
      expect(await errorOf(refusal({}, JSON.stringify(given)))).toMatchObject(members);
      expect(await errorOf(bodyOf("openai-chat", [given]))).toMatchObject(members);
    }
  },
);

test.each([
  [{ Message: "Not allowed" }, "Not allowed"],
  [{ detail: [{ loc: ["body", "messages", 0], msg: "Field required" }] }, "messages.0: Field required"],
  [{ error: { message: '{"error":{"message":"Inner"}}' } }, "Inner"],
])("the words of %j are %j", async (body, words) => {
  expect((await errorOf(refusal({}, JSON.stringify(body)))).message).toBe(`HTTP 429: ${words}`);
});

test("a refusal in plain text is kept whole, up to a bound", async () => {
  const words = `${"Failed to read the body. ".repeat(20)}Unknown role: developer`;
  expect((await errorOf(refusal({}, words))).message).toBe(`HTTP 429: ${words}`);
  expect((await errorOf(refusal({}, words.repeat(100)))).message).toHaveLength(4096);
});
