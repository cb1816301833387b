// Requests that were built in plain JavaScript, or came out of a database.
import { expect, test } from "vitest";
import { callOf, completionOf } from "./generate.js";
import { hello, refusalOf, search, write } from "./support.js";

const showing = (media) => ({ turns: [{ role: "user", content: [{ type: "media", ...media }] }] });

test.each([
  [{ reasoning: { summary: "auto" } }, 'reasoning.summary: expected true or false, got "auto"'],
  [{ output: { type: "json", description: 7 } }, "output.description: expected a string, got 7"],
  [{ output: { type: "json", strict: "yes" } }, 'output.strict: expected true or false, got "yes"'],
  [{ tools: [{ ...search, strict: "false" }] }, 'tools[0].strict: expected true or false, got "false"'],
  [{ toolChoice: { name: "a", namespace: 7 } }, "toolChoice.namespace: expected a string, got 7"],
  [{ native: { wire: "gemini", members: {}, pinned: true } }, "native.pinned: expected a string, got true"],
  [showing({ data: "AAAAA===" }), "turns[0]: content[0] has data that is not base64"],
  [showing({ data: "cat.png" }), "turns[0]: content[0] has data that is not base64"],
  [showing({ data: "data:image/png;base64,AAAA" }), "turns[0]: content[0] has a data URL as its data. Give it as url"],
  [
    showing({ url: "./cat.png" }),
    `turns[0]: the media's url "./cat.png" is not an absolute URL. Send its bytes instead`,
  ],
])("%j is refused by its path", (members, message) => {
  expect(refusalOf(() => write(members, "openai-responses", "m"))).toBe(`400 ${message}`);
});

test.each(["openai-responses", "gemini-interactions"])("%s ignores stored metadata of the wrong type", (wire) => {
  const written = (text, provider, isError) => {
    const call = { ...callOf("a", "search", {}), provider: { callId: "a", ...provider } };
    const completion = { ...completionOf([{ type: "text", text: "So", ...text }, call]), wire };
    const results = [{ toolCallId: "a", content: "No", isError }];
    return write({ turns: [hello, { role: "assistant", completion, results }] }, wire, "m");
  };
  expect(written({ additionalParams: null }, { itemId: 7 }, 1)).toEqual(written({}, {}, true));
});
