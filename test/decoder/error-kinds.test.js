import { expect, test, vi } from "vitest";
import { fold } from "../../bindings/index.js";
import { bodyOf, syntheticChunks } from "../support/bodies.js";
import { decode } from "../support/decode.js";
import { says } from "../support/events.js";
import { serve } from "../support/loopback.js";
import { SDKS } from "../support/sdk-clients.js";

const errorOf = (source) => fold(source).catch(({ completion }) => completion.errors.at(-1));
const refusal = (status, body, headers) =>
  new Response(typeof body === "string" ? body : JSON.stringify(body), { status, headers });

// Each gives a status, a body and perhaps headers.
const coded = (status, code, message = "No") => [status, { error: { message, type: "invalid_request_error", code } }];
const worded = (status, message) => coded(status, null, message);
const typed = (status, type, message = "No") => [status, { type: "error", error: { type, message } }];
const google = (code, status, message = "No", ...details) => [code, { error: { code, message, status, details } }];
const aws = (status, type, message = "No") => [
  status,
  { message },
  { "x-amzn-errortype": `${type}:http://internal.example/` },
];
const routed = (code, message, metadata) => [code, { error: { code, message, metadata } }];
const relayed = (code, [, body]) => routed(code, "Provider returned error", { raw: JSON.stringify(body) });
const bare = (status, message = "No") => [status, { message }];
const SPENT = "You exceeded your current quota, please check your plan and billing details.";
const violating = (quotaId) => google(429, "RESOURCE_EXHAUSTED", SPENT, { violations: [{ quotaId }] });

const OVERFLOWS = [
  "This model's maximum context length is 8192 tokens",
  "Your input exceeds the context window of this model",
  "The request exceeds the model's context window",
  "Prompt is too long: 9 tokens > 8 maximum",
  "input length and `max_tokens` exceed context limit: 5 + 4 > 8",
  "The input token count (9) exceeds the maximum number of tokens allowed (8)",
  "Input is too long for requested model.",
  "too many tokens: size limit exceeded",
  "Prompt contains 9 tokens, too large for model with 8 maximum context length",
  "This model's maximum prompt length is 8",
  "Please reduce the length of the messages or completion.",
  "Input length 9 exceeds the maximum allowed input length of 8",
  "The input (9 tokens) is longer than the model's context length (8 tokens).",
  "The number of tokens to keep from the initial prompt is greater than the context length",
  "invalid params, context window exceeds limit (2013)",
  "Invalid request: Your request exceeded model token limit: 8",
  "Prompt exceeds max length",
  "The total number of tokens (prompt and prediction) cannot exceed 8",
  "<400> InternalError.Algo.InvalidParameter: Range of input length should be [1, 8]",
  "Please reduce the length. Current length is 9 while limit is 8",
  "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 8. Given: 7 `inputs` tokens and 2 `max_new_tokens`",
  "The decoder prompt (length 9) is longer than the maximum model length of 8.",
  "prompt token count of 9 exceeds the limit of 8",
  "the input length exceeds the context length",
];

const REFUSALS = {
  "rate-limit": [
    coded(429, "rate_limit_exceeded", "Limit on tokens per min. Please reduce the length of the messages"),
    coded(413, "rate_limit_exceeded", "Request too large on tokens per minute (TPM)"),
    typed(429, "rate_limit_error"),
    violating("GenerateRequestsPerMinutePerProject"),
    aws(429, "ThrottlingException", "Too many tokens, please wait before trying again."),
    bare(429, "Limited to 40 API calls / minute"),
    [429, "<html>"],
    coded(429, "insufficient_quota", "Allocated quota exceeded, please increase your quota limit."),
    coded(429, "1302"),
  ],
  quota: [
    ...["insufficient_quota", "credit_balance_exhausted", "project_spend_limit_exceeded", "quota_exceeded"].map(
      (code) => coded(429, code),
    ),
    typed(429, "insufficient_quota"),
    typed(429, "usage_limit_reached"),
    typed(402, "billing_error"),
    typed(400, "invalid_request_error", "Your credit balance is too low"),
    typed(400, "invalid_request_error", "You have reached your specified workspace API usage limits."),
    violating("GenerateRequestsPerDayPerProject"),
    google(429, "RESOURCE_EXHAUSTED", `${SPENT} limit: 0`),
    google(400, "FAILED_PRECONDITION", "The free tier is not available here. Please enable billing."),
    aws(400, "ServiceQuotaExceededException"),
    aws(429, "ThrottlingException", "Too many tokens per day, please wait before trying again."),
    bare(429, "Limited to 1000 API calls / month"),
    routed(429, "Rate limit exceeded: free-models-per-day"),
    relayed(429, coded(429, "insufficient_quota")),
    worded(402, "Insufficient Balance"),
    coded(400, "Arrearage", "Access denied."),
    typed(429, "exceeded_current_quota_error"),
    coded(429, "1113"),
    [403, { code: "No permission", error: "Your team has used all available credits" }],
    [400, { base_resp: { status_code: 1008, status_msg: "No" } }],
  ],
  overloaded: [
    coded(503, "server_is_overloaded"),
    typed(529, "overloaded_error"),
    google(503, "UNAVAILABLE"),
    aws(503, "ServiceUnavailableException"),
    aws(429, "ModelNotReadyException"),
    routed(502, "Provider returned error"),
    [503, ""],
    coded(498, "capacity_exceeded"),
  ],
  "context-length": [
    ...OVERFLOWS.map((message) => worded(400, message)),
    coded(400, "context_length_exceeded"),
    typed(400, "exceed_context_size_error"),
    coded(413, "tokens_limit_reached"),
    aws(400, "ValidationException", `The model returned the following errors: ${OVERFLOWS[3]}`),
    [400, { object: "error", message: OVERFLOWS[8], type: "invalid_request_invalid_args", code: "3051" }],
    relayed(400, coded(400, "context_length_exceeded")),
    routed(400, "Provider returned error", { raw: OVERFLOWS[3] }),
  ],
  auth: [
    coded(401, "invalid_api_key"),
    typed(401, "authentication_error"),
    typed(403, "permission_error"),
    google(400, "INVALID_ARGUMENT", "No", { reason: "API_KEY_INVALID" }),
    google(401, "UNAUTHENTICATED"),
    google(403, "PERMISSION_DENIED"),
    aws(403, "AccessDeniedException"),
    bare(498),
    [400, { code: "Client specified an invalid argument", error: "Incorrect API key provided" }],
    [401, { detail: "Unauthorized" }],
  ],
  "not-found": [
    coded(400, "model_not_found"),
    coded(400, "previous_response_not_found"),
    typed(404, "not_found_error"),
    google(404, "NOT_FOUND"),
    [400, { object: "error", message: "No", type: "invalid_model", code: "1500" }],
    routed(400, "x is not a valid model ID"),
    [400, { code: "Client specified an invalid argument", error: "Model not found: x" }],
    aws(400, "ValidationException", "The provided model identifier is invalid."),
    [404, { error: "no such model" }],
  ],
  "invalid-request": [
    coded(400, "string_above_max_length", "Invalid 'name': string too long."),
    worded(400, "max_tokens is too large: this model supports at most 4096 completion tokens"),
    worded(400, "Invalid schema for the parameter 'price per day'"),
    typed(413, "request_too_large"),
    bare(400, "too many tokens: max tokens must be less than or equal to 4096, the maximum output for this model"),
    worded(400, "The maximum context length is 8 tokens. You requested 10 (1 in the messages, 9 in the completion)."),
    coded(400, "image_too_small"),
    bare(400, "The request signature is missing"),
    google(400, "FAILED_PRECONDITION", "The file is not in an ACTIVE state"),
    [422, { object: "error", message: { detail: [{ msg: "Field required" }] }, type: "invalid_request_error" }],
    typed(500, "server_error", "image input is not supported"),
  ],
  signature: [
    typed(400, "invalid_request_error", "messages.1.content.0: Invalid `signature` in `thinking` block"),
    typed(400, "invalid_request_error", "messages.1.content.0: Invalid `data` in `redacted_thinking` block"),
    aws(400, "ValidationException", "The model returned the following errors: Invalid `signature` in `thinking` block"),
    coded(400, "invalid_encrypted_content"),
    worded(400, "The encrypted content for item rs_1 could not be verified."),
    google(400, "INVALID_ARGUMENT", "Corrupted thought signature."),
    relayed(400, google(400, "INVALID_ARGUMENT", "Thought signature is not valid.")),
  ],
  "content-filter": [
    ...["content_filter", "invalid_prompt", "bio_policy", "image_content_policy_violation"].map((code) =>
      coded(400, code),
    ),
    typed(400, "invalid_request_error", "Output blocked by content filtering policy"),
    routed(403, "This model requires moderation", { reasons: ["violence"] }),
  ],
  server: [
    typed(500, "api_error"),
    typed(504, "timeout_error"),
    google(500, "INTERNAL"),
    google(504, "DEADLINE_EXCEEDED"),
    aws(408, "ModelTimeoutException"),
    aws(424, "ModelErrorException"),
    coded(400, "tool_use_failed"),
    [502, "<html>Bad Gateway</html>"],
  ],
  other: [[302, ""]],
};
const CASES = Object.entries(REFUSALS).flatMap(([kind, all]) => all.map((given) => [kind, given]));
const verdict = (kind) => ({ kind, retryable: ["rate-limit", "overloaded", "server"].includes(kind) });

test.each(CASES)("%s: %j", async (kind, given) => {
  expect(await errorOf(refusal(...given))).toMatchObject({ code: "http", status: given[0], ...verdict(kind) });
});

test.each([
  ["overloaded", typed(0, "overloaded_error")],
  ["rate-limit", typed(0, "rate_limit_error")],
  ["server", typed(0, "api_error")],
  ["invalid-request", typed(0, "invalid_request_error")],
  ["context-length", coded(0, "context_length_exceeded")],
  ["quota", violating("GenerateRequestsPerDayPerProject")],
  ["rate-limit", [0, { type: "error", status: 429, error: { message: "No" } }]],
  ["other", [0, { error: "No" }]],
])("%s inside a stream: %j", async (kind, [, body]) => {
  expect(await errorOf(bodyOf("openai-chat", [says("a"), body]))).toMatchObject({ code: "provider", ...verdict(kind) });
});

const BY_SDK = {
  "openai-chat": [
    ["context-length", coded(400, "context_length_exceeded")],
    ["quota", typed(429, "insufficient_quota")],
  ],
  "openai-responses": [
    ["not-found", coded(400, "model_not_found")],
    ["server", [502, "<html>"]],
  ],
  anthropic: [
    ["overloaded", typed(529, "overloaded_error")],
    ["context-length", typed(400, "invalid_request_error", OVERFLOWS[3])],
  ],
  gemini: [
    ["quota", violating("RequestsPerDay")],
    ["auth", google(400, "INVALID_ARGUMENT", "No", { reason: "API_KEY_INVALID" })],
  ],
  cohere: [
    ["quota", bare(429, "Limited to 1000 API calls / month")],
    ["auth", bare(498)],
  ],
  ollama: [
    ["not-found", [404, { error: "no such model" }]],
    ["overloaded", [503, { error: "server busy" }]],
  ],
  bedrock: [
    ["overloaded", aws(429, "ModelNotReadyException")],
    ["quota", aws(400, "ServiceQuotaExceededException")],
  ],
};

test.each(Object.entries(SDKS))("what the %s SDK throws has the kind of its response", async (_, { wire, open }) => {
  for (const [kind, [status, body, headers]] of BY_SDK[wire]) {
    const url = await serve((_, response) =>
      response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body)),
    );
    async function* request() {
      yield* await open(url);
    }
    expect(await errorOf(request())).toMatchObject({ code: "http", status, ...verdict(kind) });
  }
});

test("OpenRouter's message gains the words of its upstream", async () => {
  const error = await errorOf(refusal(...routed(400, "Provider returned error", { raw: "Bad schema" })));
  expect(error.message).toBe("HTTP 400: Provider returned error: Bad schema");
});

test.each([
  [{ resets_in_seconds: 90 }, 90_000],
  [{ resets_at: 1_800_000_090 }, 90_000],
  [{ headers: { "retry-after": "7" } }, 7000],
  [{ message: "Please try again in 6m0.5s." }, 360_500],
])("the error %j asks for a delay of %i ms", async (error, delay) => {
  const now = vi.spyOn(Date, "now").mockReturnValue(1_800_000_000_000);
  const { retryAfterMs } = await errorOf(refusal(429, { error })).finally(() => now.mockRestore());
  expect(retryAfterMs).toBe(delay);
});

const [first] = syntheticChunks("anthropic");

test.each([
  ["", "The body was empty"],
  [`${Buffer.from(first)}data: {"type":"content_bl`, "The stream ended inside a frame, before its end signal"],
  [first, "The stream ended before its end signal"],
])("a truncated stream says how it ended, and keeps the request id (%#)", (body, message) => {
  const response = { status: 200, headers: new Headers({ "request-id": "req_1" }) };
  expect(decode(body, { response }).completion.errors).toStrictEqual([
    { fatal: true, code: "truncated", message, requestId: "req_1" },
  ]);
});

test("a provider's error has the request id of its body, or else of the headers", async () => {
  const headers = { "request-id": "req_1" };
  const [, body] = typed(0, "api_error");
  expect((await errorOf(refusal(200, body, headers))).requestId).toBe("req_1");
  expect((await errorOf(refusal(500, { ...body, request_id: "req_2" }))).requestId).toBe("req_2");
});
