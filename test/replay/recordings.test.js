import { describe, expect, test } from "vitest";
import { replay } from "../../bindings/replay/index.js";
import { syntheticBody } from "../support/bodies.js";
import { hasRecordings, loadRecordings } from "../support/recordings.js";
import { WIRES } from "../support/synthetic.js";
import { validate } from "../support/validators.js";
import { answered, completionOf, reverseKeys, user } from "./support.js";

const TARGETS = [
  ...WIRES.map((wire) => ({ wire })),
  // Recordings from Mistral have placeholders for ids, so this label makes them all foreign.
  ...["mistral-eu", "deepseek", "groq"].map((provider) => ({ wire: "openai-chat", provider })),
  { wire: "gemini", model: "gemini-3-pro" },
];
const recordings = loadRecordings();
const synthetic = WIRES.map((wire) => ({ name: `synthetic ${wire}`, bytes: syntheticBody(wire) }));
const providerOf = (name) => name.split("--")[1];

test.each([...synthetic, ...recordings])("$name, whole and cut, replays validly to every wire", ({ name, bytes }) => {
  for (const body of [bytes, bytes.subarray(0, bytes.length >> 1)]) {
    const completion = completionOf(body, { provider: providerOf(name) });
    const turns = [user("Hi"), answered(completion), user("Again"), { role: "assistant", completion }, user("Bye")];
    const stored = reverseKeys(turns);
    for (const target of TARGETS) {
      const replayed = replay(turns, target);
      validate(replayed.messages, target);
      expect(JSON.stringify(replay(stored, target))).toBe(JSON.stringify(replayed));
    }
  }
});

/** The calls in some messages, and their ids and signatures, each beside the name of its member. */
function facts(messages) {
  const found = { calls: [], tokens: [] };
  JSON.stringify(messages, function (key, value) {
    if (/^(arguments|args|input)$/.test(key)) {
      if (this.name) found.calls.push([this.name, (typeof value === "string" ? JSON.parse(value) : value) ?? {}]);
      return undefined;
    }
    // Google's Python client sends signatures back in the URL-safe alphabet.
    if (key === "thoughtSignature") found.tokens.push([key, value.replaceAll("-", "+").replaceAll("_", "/")]);
    else if (value && /^(id|call_id|toolUseId|signature|encrypted_content|data)$/.test(key))
      found.tokens.push([key, value]);
    return value?.type === "tool_search_call" ? value.id : value;
  });
  return found;
}

const RESULT = /"(role":"tool"|functionResponse|tool_result"|toolResult|type":"\w+_output")/;
const isModels = (message) =>
  !["user", "system", "developer"].includes(message.role) && !RESULT.test(JSON.stringify(message));

/** The last run of the model's own messages. */
function lastTurn(messages) {
  const end = messages.findLastIndex(isModels) + 1;
  return messages.slice(messages.slice(0, end).findLastIndex((message) => !isModels(message)) + 1, end);
}

// The recording clients leave out some optional ids and make up others, so only what the provider issued counts.
describe.skipIf(!hasRecordings)("replay carries all that the provider issued and took back", () => {
  test.each(recordings.filter(({ next }) => next))("$name", ({ name, wire, bytes, next }) => {
    const provider = providerOf(name);
    const ours = facts(
      replay([answered(completionOf(bytes, { provider }))], { wire, provider }).messages.filter(isModels),
    );
    const accepted = facts(lastTurn(next));
    const body = Buffer.from(bytes).toString();
    const wasIssued = ([key, token]) =>
      body.includes(token) || (key === "thoughtSignature" && body.includes(token.replaceAll("/", "_")));
    expect(ours.tokens).toEqual(expect.arrayContaining(accepted.tokens.filter(wasIssued)));
    expect(ours.tokens.filter((token) => !wasIssued(token))).toStrictEqual([]);
    expect(ours.calls).toEqual(
      accepted.calls.length > 0 ? accepted.calls : facts(next).calls.slice(0, ours.calls.length),
    );
  });
});
