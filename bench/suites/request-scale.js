import { openExchange } from "../../dist/gateway.js";
import { readRequest, writeRequest } from "../../dist/request.js";
import { race, round } from "../lib/measure.js";

export const title = "Requests: the time for ten times the size, as a multiple";

const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const user = { role: "user", content: "Go on." };
const call = (id) => ({ id, type: "function", function: { name: "f", arguments: '{"a":1}' } });
const result = (id) => ({ role: "tool", tool_call_id: id, content: "done" });
const tool = (name, parameters) => ({ type: "function", function: { name, parameters } });
const object = (count, make) => ({
  type: "object",
  properties: Object.fromEntries(many(count, (at) => [`p${at}`, make(at)])),
});

/** Chat bodies, by what grows in them. */
const BODIES = {
  turns: (count) => ({
    messages: many(count, (at) => [user, { role: "assistant", tool_calls: [call(`c${at}`)] }, result(`c${at}`)]).flat(),
  }),
  "calls of one turn, with one id": (count) => ({
    messages: [
      user,
      { role: "assistant", tool_calls: many(count, () => call("c")) },
      ...many(count, () => result("c")),
    ],
  }),
  "late system messages": (count) => ({
    messages: [user, ...many(count, () => ({ role: "system", content: "Mind." })), user],
  }),
  "tools with unfit names": (count) => ({
    messages: [user],
    tools: many(count, (at) =>
      tool(
        `a b/${at}`,
        object(2, () => ({ type: "string" })),
      ),
    ),
  }),
  "a schema's references": (count) => ({
    messages: [user],
    tools: [
      tool("f", {
        ...object(count, (at) => ({ $ref: `#/$defs/p${at}` })),
        $defs: object(count, () => ({ type: "array" })).properties,
      }),
    ],
  }),
  "a schema's union": (count) => ({
    messages: [user],
    tools: [tool("f", { anyOf: many(count, (at) => object(2, () => ({ const: at }))) })],
  }),
};
const TARGETS = [
  { wire: "anthropic", model: "claude-opus-4-8" },
  { wire: "openai-responses", model: "gpt-5.2" },
  { wire: "gemini", model: "gemini-3-pro" },
  { wire: "bedrock", model: "anthropic.claude-sonnet-4-5" },
];
const wire = "openai-chat";
const WAYS = {
  "readRequest and writeRequest": (bytes) =>
    TARGETS.map((target) => writeRequest(readRequest(bytes, { wire }), target)),
  openExchange: (bytes) => TARGETS.map((target) => openExchange(bytes, { wire }).translate(target)),
};

export async function* rows({ seconds }) {
  for (const [grows, bodyOf] of Object.entries(BODIES)) {
    const [small, large] = [200, 2000].map((count) => new TextEncoder().encode(JSON.stringify(bodyOf(count))));
    const row = { "from 200 to 2,000": grows };
    for (const [name, run] of Object.entries(WAYS)) {
      const times = await race(
        { small: () => run(small), large: () => run(large) },
        { seconds: seconds / 4, view: () => null },
      );
      row[name] = round(times.large / times.small);
    }
    yield row;
  }
}
