import { json } from "node:stream/consumers";
import { ConverseCommand } from "@aws-sdk/client-bedrock-runtime";
import { expect, test } from "vitest";
import { replay } from "../../bindings/replay/index.js";
import { writeRequest } from "../../bindings/request/index.js";
import { serve } from "../support/loopback.js";
import { bedrockClient } from "../support/sdk-clients.js";
import { completionOf, PNG } from "./generate.js";

const target = { wire: "bedrock", model: "anthropic.claude-sonnet-4-5" };
const choice = [
  { type: "reasoning", content: [{ type: "redacted", data: "AP8+Pw==" }] },
  { type: "text", text: "A dot." },
];
const turns = [
  { role: "user", content: [{ type: "media", data: PNG }] },
  { role: "assistant", completion: completionOf(choice, "bedrock") },
  { role: "user", text: "Why?" },
];

test.each([
  ["replay", (options) => ({ messages: replay(turns, options).messages })],
  ["writeRequest", (options) => writeRequest({ turns }, options).body],
])("with bytes: true, the AWS SDK sends what %s writes for the wire", async (_, write) => {
  let received;
  const endpoint = await serve(async (request, response) => {
    received = await json(request);
    response.writeHead(200, { "content-type": "application/json" }).end("{}");
  });
  await bedrockClient(endpoint).send(
    new ConverseCommand({ modelId: target.model, ...write({ ...target, bytes: true }) }),
  );
  expect(received).toStrictEqual(write(target));
  expect(received.messages[1].content[0]).toStrictEqual({ reasoningContent: { redactedContent: "AP8+Pw==" } });
});
