import fc from "fast-check";
import { expect, test } from "vitest";
import { ofType } from "../support/parts.js";
import { accumulate } from "./support.js";

const SETTINGS = { seed: 20260101, numRuns: 2000 };

const key = fc.constantFrom(0, 1, 2, "0", "__proto__");
const id = fc.constantFrom(undefined, "", "a", "b");
const words = fc.constantFrom("", "a", "é ", "\ud83d", "\ude00", "😀");
const json = fc.constantFrom("", "{}", '{"a":', "1}", "null", '{"a":1}');
const event = (type, fields) => fc.record({ type: fc.constant(type), ...fields });
const callFields = { name: fc.constantFrom(undefined, "f", "g"), callId: id, toolId: id };

const events = fc.array(
  fc.oneof(
    event("text-start", { key }),
    event("text-delta", { key: fc.option(key, { nil: undefined }), text: words }),
    event("text-params", { additionalParams: fc.constant({ list: [1] }) }),
    event("text-end", {}),
    event("reasoning-start", { key, providerId: id }),
    event("reasoning-delta", { key, text: words, summary: fc.boolean() }),
    event("reasoning-signature", { key, signature: fc.constantFrom("", "s", "t") }),
    event("reasoning-end", { key }),
    event("reasoning", {
      key,
      reasoning: fc.record({ id, content: fc.array(event("text", { text: words }), { maxLength: 2 }) }),
    }),
    event("tool-call-delta", { key, arguments: json, ...callFields }),
    event("tool-call-end", { key, ending: fc.constantFrom("finished", "incomplete", "undecided") }),
    event("tool-call-end", { key, restated: fc.record({ argumentsJson: json, ...callFields }) }),
    event("tool-call", { argumentsJson: json, ...callFields }),
    event("unknown", { value: fc.constant(1), kind: id }),
  ),
  { maxLength: 40, size: "max" },
);
const ending = fc.oneof(
  event("final", { finishReason: fc.constantFrom("stop", "length") }),
  event("error", { message: fc.constant("no") }),
);

const forAll = (check) =>
  fc.assert(
    fc.property(events, ending, (body, end) => check([...body, end])),
    SETTINGS,
  );
const sortedJson = (values) => values.map((value) => JSON.stringify(value)).sort();

test("the engines agree on any sequence of raw events", () => {
  forAll((all) => {
    expect(accumulate(all, { engine: "wasm" })).toStrictEqual(accumulate(all, { engine: "ts" }));
  });
});

test("the items tell the whole message", () => {
  forAll((all) => {
    const { items, completion } = accumulate(all);
    const untyped = (type) => ofType(completion.choice, type).map(({ type: _, ...part }) => part);
    const upserts = new Map(ofType(items, "reasoning").map((item) => [item.id, item.reasoning]));
    expect(sortedJson([...upserts.values()])).toStrictEqual(sortedJson(untyped("reasoning")));
    expect(sortedJson(ofType(items, "tool-call").map((item) => item.toolCall))).toStrictEqual(
      sortedJson(untyped("tool-call")),
    );
  });
});

test("each block has its deltas in the order they were emitted", () => {
  forAll((all) => {
    // Each delta is replaced by its place among the events, so that disorder shows.
    const tagged = all.map((event, at) => (event.type === "text-delta" ? { ...event, text: `${at},` } : event));
    const { items, completion } = accumulate(tagged);
    const sent = ofType(tagged, "text-delta").map((event) => event.text);
    const blocks = ofType(completion.choice, "text").map((part) => part.text.match(/[^,]+,/g) ?? []);
    expect(ofType(items, "text").map((item) => item.text)).toStrictEqual(sent);
    expect(blocks.flat().toSorted()).toStrictEqual(sent.toSorted());
    for (const block of blocks) expect(block).toStrictEqual(sent.filter((text) => block.includes(text)));
    // Text without a key never goes back to an earlier block, unless a key has resumed that block.
    if (tagged.every((event) => !event.type.startsWith("text") || event.key === undefined)) {
      expect(blocks.flat()).toStrictEqual(sent);
    }
  });
});

test("every call that began ends exactly once, under an id of its own", () => {
  forAll((all) => {
    const { items, completion } = accumulate(all);
    const ended = [...ofType(items, "tool-call"), ...completion.errors].flatMap((each) => each.internalCallId ?? []);
    const ids = ofType(completion.choice, "tool-call").map((call) => call.id);
    expect(ended).toEqual(expect.arrayContaining(ofType(items, "tool-call-delta").map((item) => item.internalCallId)));
    expect([new Set(ended).size, new Set(ids).size]).toStrictEqual([ended.length, ids.length]);
  });
});

test("no signature is lost unless a whole block replaces it", () => {
  forAll((all) => {
    const kept = all.filter(({ type }) => type !== "reasoning");
    const signatures = (holders) => holders.flatMap(({ signature }) => signature || []).sort();
    const pieces = ofType(accumulate(kept).completion.choice, "reasoning").flatMap((part) => part.content);
    expect(signatures(pieces)).toStrictEqual(signatures(kept));
  });
});
