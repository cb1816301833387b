import { once } from "node:events";
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { createDecoder, fold, stream } from "../../bindings/index.js";
import { concat, framesOf, syntheticChunks } from "../support/bodies.js";
import { sendChunks, serve } from "../support/loopback.js";
import { syntheticEvents } from "../support/synthetic.js";

const request = { model: "any", stream: true };
const REQUESTS = {
  "openai-chat": (options) => new OpenAI(options).chat.completions.create({ ...request, messages: [] }),
  "openai-responses": (options) => new OpenAI(options).responses.create({ ...request, input: [] }),
  anthropic: (options) => new Anthropic(options).messages.create({ ...request, max_tokens: 1, messages: [] }),
};

describe.each(Object.keys(REQUESTS))("the official client's events for %s", (wire) => {
  const chunks = syntheticChunks(wire);
  const open = async (handler) => REQUESTS[wire]({ baseURL: await serve(handler), apiKey: "none", maxRetries: 0 });
  const failureOf = async (sent, ending) => {
    const error = await fold(await open((_, response) => sendChunks(response, sent, ending))).catch((thrown) => thrown);
    return error.completion.errors.at(-1);
  };

  test("give the same message as the bytes", async () => {
    expect(await fold(await open((_, response) => sendChunks(response, chunks)))).toStrictEqual(
      await fold(concat(chunks)),
    );
  });

  test("show a cut, a reset and a provider's error for what they are", async () => {
    const start = chunks.slice(0, 6);
    const error = framesOf(wire, [{ type: "error", error: { type: "overloaded_error", message: "Busy" } }]);
    expect((await failureOf(start)).code).toBe("truncated");
    expect((await failureOf(start, "reset")).code).toBe("transport");
    expect(await failureOf([...start, ...error])).toMatchObject({
      code: "provider",
      message: "Busy",
      providerCode: "overloaded_error",
    });
  });

  test("stop, and close the connection, when the reader leaves", async () => {
    let closed;
    const events = await open((_, response) => {
      closed = once(response, "close");
      sendChunks(response, chunks.slice(0, 6), "hang");
    });
    const items = stream(events);
    for await (const _ of items) break;
    await closed;
    expect(items.completion().status).toBe("cancelled");
  });
});

test("pushEvent takes a WebSocket message's text", async () => {
  const decoder = createDecoder();
  for (const event of syntheticEvents("openai-responses")) decoder.pushEvent(JSON.stringify(event));
  expect(decoder.completion()).toStrictEqual(await fold(concat(syntheticChunks("openai-responses"))));
});
