import { expect, test } from "vitest";
import { emptyView, reduceItem } from "../../bindings/ui/index.js";
import { concat, syntheticBody, syntheticChunks } from "../support/bodies.js";
import { decodeChunks } from "../support/decode.js";
import { callParts, ofType } from "../support/parts.js";
import { hasRecordings, loadRecordings } from "../support/recordings.js";
import { WIRES } from "../support/synthetic.js";

const viaJson = (value) => JSON.parse(JSON.stringify(value));
const joined = (parts) => parts.map((part) => part.text ?? "").join("");

function freeze(value) {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  for (const member of Object.values(value)) freeze(member);
  return Object.freeze(value);
}

function expectAgreement(bytes, name) {
  const { items, completion } = decodeChunks([bytes]);
  const view = items.reduce(reduceItem, emptyView);
  expect(viaJson(items).reduce(reduceItem, emptyView), name).toStrictEqual(view);
  // Responses may close a message with other text than it streamed, and no item takes a delta back.
  const texts = completion.wire === "openai-responses" ? items : completion.choice;
  const calls = ofType(view.parts, "tool-call");
  expect(
    {
      status: view.status,
      usage: view.usage,
      errors: view.errors,
      text: joined(ofType(view.parts, "text")),
      reasoning: ofType(view.parts, "reasoning").map((part) => part.text),
      calls: calls.flatMap(({ toolCall }) => (toolCall ? { type: "tool-call", ...toolCall } : [])),
      failedCalls: calls.filter((call) => call.state === "failed").length,
      streaming: view.parts.filter((part) => part.state === "streaming"),
      keys: new Set(view.parts.map((part) => part.key)).size,
    },
    name,
  ).toStrictEqual({
    status: completion.status,
    usage: completion.final?.usage,
    errors: completion.errors,
    text: joined(ofType(texts, "text")),
    reasoning: ofType(completion.choice, "reasoning").map((part) => joined(part.content)),
    calls: callParts(completion),
    failedCalls: completion.errors.filter((error) => error.internalCallId).length,
    streaming: [],
    keys: view.parts.length,
  });
}

test.each(WIRES)("the last view agrees with the completion on %s, wherever the stream is cut", (wire) => {
  const chunks = syntheticChunks(wire);
  for (let count = 0; count <= chunks.length; count++) expectAgreement(concat(chunks.slice(0, count)), `${count}`);
});

test.skipIf(!hasRecordings)("the last view agrees with the completion on every recording", () => {
  for (const { bytes, name } of loadRecordings()) expectAgreement(bytes, name);
});

test.each(WIRES)("the reducer is pure on %s, and keeps the parts that did not change", (wire) => {
  const { items } = decodeChunks([syntheticBody(wire)]);
  const views = [freeze(emptyView)];
  for (const item of items) views.push(freeze(reduceItem(views.at(-1), freeze(item))));
  for (const [at, item] of [...items.entries()].reverse()) {
    const [before, after] = [views[at], views[at + 1]];
    expect([reduceItem(before, item), reduceItem(viaJson(before), item)]).toStrictEqual([after, after]);
    for (const [index, part] of before.parts.entries()) {
      expect(after.parts[index].key).toBe(part.key);
      if (JSON.stringify(after.parts[index]) === JSON.stringify(part)) expect(after.parts[index]).toBe(part);
    }
  }
});
