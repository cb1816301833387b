import { expect, test } from "vitest";
import { cutText } from "../../bindings/frames/cut.js";
import { text } from "../support/parts.js";
import { toolCall } from "./support.js";

const thought = { type: "reasoning", content: [{ type: "text", text: "Hm.", signature: "c2ln" }] };
const called = { type: "tool-call", ...toolCall("a") };
const cited = { citations: [{ url: "https://example.com" }] };
const signed = { signature: "c2ln" };
const kept = { refusal: true, phase: "commentary", itemId: "msg_1" };
const completion = (choice, unknown = []) => ({ version: 1, status: "complete", choice, unknown, errors: [] });

test.each([
  ["counts across parts and keeps calls", [text("ab"), called, text("cd")], 3, [text("ab"), called, text("c")]],
  ["never splits a surrogate pair", [text("a😀b")], 2, [text("a")]],
  ["keeps a pair that was heard", [text("a😀b")], 3, [text("a😀")]],
  ["drops a part of which half a pair is left", [text("a"), text("😀")], 2, [text("a")]],
  ["strips what vouches for altered text", [text("abc", { ...cited, ...signed, ...kept })], 2, [text("ab", kept)]],
  ["leaves unaltered parts their citations", [text("ab", cited), text("cd", cited)], 2, [text("ab", cited)]],
  ["drops the signature that trails altered text", [text("abc"), text("", signed)], 2, [text("ab")]],
  ["keeps the signature of text heard in full", [text("ab"), text("", signed)], 2, [text("ab"), text("", signed)]],
  ["keeps reasoning around a call", [thought, text("ab"), called, thought], 0, [thought, called, thought]],
  ["drops reasoning that leads to nothing", [thought, text("ab"), thought, text("cd")], 2, [thought, text("ab")]],
  ["leaves nothing of reasoning alone", [thought, text("ab")], 0, undefined],
])("a cut %s", (_, choice, chars, expected) => {
  const original = completion(structuredClone(choice));
  expect(cutText(original, chars)).toStrictEqual(expected && completion(expected));
  expect(original).toStrictEqual(completion(choice));
});

test("unknown items keep their neighbours when parts go", () => {
  const at = (...positions) => positions.map((position) => ({ position, kind: "search" }));
  const cut = cutText(completion([text("a"), text("b"), called, text("c")], at(0, 1, 2, 3, 4)), 1);
  expect(cut).toEqual(completion([text("a"), called], at(0, 1, 1, 2, 2)));
});
