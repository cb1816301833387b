import { once } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import { InvokeModelWithResponseStreamCommand } from "@aws-sdk/client-bedrock-runtime";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createDecoder, fold, stream } from "../../bindings/index.js";
import { concat, eventStreamMessage, framesOf, syntheticChunks, utf8 } from "../support/bodies.js";
import { sendChunks, serve } from "../support/loopback.js";
import { numberMinted } from "../support/minted.js";
import { bedrockClient, SDKS } from "../support/sdk-clients.js";
import { collect } from "../support/sources.js";
import { syntheticEvents } from "../support/synthetic.js";

const completionOf = (source) => fold(source).catch((error) => error.completion);
const serveChunks = (chunks, ending) => serve((_, response) => sendChunks(response, chunks, ending));

/** `raw` is left out, since some SDKs drop the members that they do not know. */
function comparable({ final, errors, ...completion }) {
  return numberMinted({ ...completion, final: { ...final, raw: null }, errors: errors.map(({ code }) => code) });
}

/** Mistral sends reasoning as content parts, and a name with every fragment of a call. */
function mistralChunks() {
  const events = syntheticEvents("openai-chat");
  for (const { delta } of events.flatMap((event) => event.choices ?? [])) {
    const { reasoning_content: text } = delta;
    if (text) delta.content = [{ type: "thinking", thinking: [{ type: "text", text }] }];
    delete delta.reasoning_content;
    for (const call of delta.tool_calls ?? []) call.function.name ??= "";
  }
  for (const event of events) if (event.usage === null) delete event.usage;
  return framesOf("openai-chat", events);
}

const busy = { type: "error", error: { type: "overloaded_error", message: "Busy" } };
const retryInfo = { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "7s" };
const exhausted = { error: { code: 429, message: "Busy", status: "RESOURCE_EXHAUSTED", details: [retryInfo] } };
const throttled = { ":message-type": "exception", ":exception-type": "throttlingException" };

/** By SDK: the bytes of an error inside a stream, and what must be reported. */
const STREAM_ERRORS = {
  Google: [
    [utf8(JSON.stringify(exhausted))],
    { message: "Busy", status: 429, providerCode: "RESOURCE_EXHAUSTED", retryAfterMs: 7000 },
  ],
  Mistral: [
    framesOf("openai-chat", [{ id: "c", model: "m", choices: [{ index: 0, delta: {}, finish_reason: "error" }] }]),
    { providerCode: "error" },
  ],
  Cohere: [
    framesOf("cohere", [{ type: "message-end", delta: { finish_reason: "ERROR", error: "Busy" } }]),
    { message: "Busy", providerCode: "ERROR" },
  ],
  Ollama: [framesOf("ollama", [{ error: "Busy" }]), { message: "Busy" }],
  Bedrock: [
    [eventStreamMessage(throttled, '{"message":"Busy"}')],
    { message: "Busy", providerCode: "ThrottlingException" },
  ],
};

const retryAfter = { "retry-after": "7" };
/** By SDK or wire: the body and headers of a 429, and what the SDK lets through. */
const REFUSALS = {
  default: [
    { error: { message: "Busy", code: "rate_limit_exceeded" } },
    { ...retryAfter, "x-request-id": "req_1" },
    { providerCode: "rate_limit_exceeded", retryAfterMs: 7000, requestId: "req_1" },
  ],
  anthropic: [
    busy,
    { ...retryAfter, "request-id": "req_1" },
    { providerCode: "overloaded_error", retryAfterMs: 7000, requestId: "req_1" },
  ],
  Google: [exhausted, {}, { providerCode: "RESOURCE_EXHAUSTED", retryAfterMs: 7000 }],
  Mistral: [
    { object: "error", message: "Busy", code: "1300" },
    { ...retryAfter, "mistral-correlation-id": "req_1" },
    { providerCode: "1300", retryAfterMs: 7000, requestId: "req_1" },
  ],
  Cohere: [{ id: "req_1", message: "Busy" }, retryAfter, { retryAfterMs: 7000, requestId: "req_1" }],
  Ollama: [{ error: "Busy" }, {}, {}],
  Bedrock: [
    { message: "Busy" },
    { ...retryAfter, "x-amzn-errortype": "ThrottlingException", "x-amzn-requestid": "req_1" },
    { providerCode: "ThrottlingException", retryAfterMs: 7000, requestId: "req_1" },
  ],
};

describe.each(Object.entries(SDKS))("%s", (name, { wire, open }) => {
  const chunks = name === "Mistral" ? mistralChunks() : syntheticChunks(wire);
  const start = chunks.slice(0, 7);

  test("gives the text, reasoning, calls and usage of its bytes", async () => {
    const warn = vi.spyOn(console, "warn");
    onTestFinished(() => warn.mockRestore());
    const completion = await fold(await open(await serveChunks(chunks)));
    expect(comparable(completion)).toStrictEqual(comparable(await fold(concat(chunks))));
    expect(completion.choice.map(({ type }) => type)).toStrictEqual(["reasoning", "text", "tool-call", "tool-call"]);
    expect(completion.usage).toMatchObject({ inputTokens: 21, outputTokens: 34 });
    expect(JSON.stringify(completion)).not.toContain("sdkHttpResponse");
    expect(warn).not.toHaveBeenCalled();
  });

  test("gives the same to a reader that starts late", async () => {
    const items = stream(await open(await serveChunks(chunks)));
    await pause(100);
    await collect(items);
    expect(comparable(items.completion())).toStrictEqual(comparable(await fold(concat(chunks))));
  });

  test("reports a cut as truncated, and keeps what came", async () => {
    const completion = await completionOf(await open(await serveChunks(start)));
    expect(comparable(completion)).toStrictEqual(comparable(await completionOf(concat(start))));
    expect(completion.status).toBe("truncated");
  });

  /** Reads all of `start`, and only then calls `end` with the server's response. Returns the last error. */
  async function errorAfterStart(end) {
    const { choice } = await completionOf(concat(start));
    const connection = await openHanging(start);
    const reading = collect(connection.items);
    await vi.waitFor(() => expect(connection.items.completion().choice).toStrictEqual(choice), 5000);
    end(connection.response);
    await reading;
    expect(connection.items.completion().choice).toStrictEqual(choice);
    return connection.items.completion().errors.at(-1);
  }

  const [errorChunks, expectedError] = STREAM_ERRORS[name] ?? [
    framesOf(wire, [busy]),
    { message: "Busy", providerCode: "overloaded_error" },
  ];

  test("reports a reset as transport", async () => {
    expect((await errorAfterStart((response) => response.destroy())).code).toBe("transport");
  });

  test("reports an error inside the stream", async () => {
    const error = await errorAfterStart((response) => response.end(concat(errorChunks)));
    expect(error).toMatchObject({ code: "provider", ...expectedError });
  });

  if (name.endsWith("helper")) {
    test("reports an error that came while no read was pending", async () => {
      const helper = open(await serveChunks([...start, ...errorChunks]));
      const items = stream(helper);
      await helper.done().catch(() => {});
      await collect(items);
      expect(items.completion().errors.at(-1)).toMatchObject({ code: "provider", ...expectedError });
    });
  }

  test("reports an HTTP error as its response would", async () => {
    const [body, headers, expected] = REFUSALS[name] ?? REFUSALS[wire] ?? REFUSALS.default;
    const url = await serve((_, response) =>
      response.writeHead(429, { "content-type": "application/json", ...headers }).end(JSON.stringify(body)),
    );
    async function* request() {
      yield* await open(url);
    }
    for (const source of [request(), await fetch(url)]) {
      expect((await completionOf(source)).errors).toMatchObject([
        { code: "http", status: 429, message: "HTTP 429: Busy", ...expected },
      ]);
    }
  });

  async function openHanging(sent, signal) {
    const connection = {};
    const url = await serve((_, response) => {
      connection.response = response;
      connection.closed = once(response, "close");
      sendChunks(response, sent, "hang");
    });
    connection.items = stream(await open(url, signal), { signal });
    return connection;
  }

  test.each(["a pending read", "no read"])("closes the connection on an abort during %s", async (when) => {
    const controller = new AbortController();
    const connection = await openHanging(start, controller.signal);
    await connection.items.next();
    const reading = when === "no read" ? undefined : collect(connection.items);
    await pause(50);
    controller.abort();
    await Promise.all([reading, connection.closed]);
    expect(connection.items.completion()).toMatchObject({ status: "cancelled", errors: [] });
  });

  // Gemini's message ends only with the body, and the other SDKs left out here keep `[DONE]` or the body to themselves.
  if (["openai-responses", "anthropic", "cohere", "ollama"].includes(wire)) {
    test("closes a connection that stays open after the message", async () => {
      const connection = await openHanging(chunks);
      await collect(connection.items);
      await connection.closed;
      expect(connection.items.completion().status).toBe("complete");
    });
  }
});

test("a helper's own result is still there after a fold", async () => {
  const helper = SDKS["Anthropic helper"].open(await serveChunks(syntheticChunks("anthropic")));
  await fold(helper);
  expect((await helper.finalMessage()).stop_reason).toBe("tool_use");
});

test("a helper that failed before it was passed in reports its error", async () => {
  const helper = SDKS["OpenAI Chat helper"].open(await serve((_, response) => response.writeHead(401).end("{}")));
  await helper.done().catch(() => {});
  expect((await completionOf(helper)).errors).toMatchObject([{ code: "http", status: 401 }]);
});

test("the AWS SDK's InvokeModel chunks give the model's own message", async () => {
  const chunks = syntheticEvents("anthropic").map((event) => ({
    chunk: { bytes: Buffer.from(JSON.stringify(event)).toString("base64") },
  }));
  const client = bedrockClient(await serveChunks(framesOf("bedrock", chunks)));
  const { body } = await client.send(new InvokeModelWithResponseStreamCommand({ modelId: "any", body: "{}" }));
  expect(await fold(body)).toStrictEqual(await fold(concat(syntheticChunks("anthropic"))));
});

test("pushEvent takes a WebSocket message's text", async () => {
  const decoder = createDecoder();
  for (const event of syntheticEvents("openai-responses")) decoder.pushEvent(JSON.stringify(event));
  expect(decoder.completion()).toStrictEqual(await fold(concat(syntheticChunks("openai-responses"))));
});
