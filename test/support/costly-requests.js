// Synthetic requests in which one thing grows, of the shapes that could cost far more than their size.
const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const user = { role: "user", content: "Go on." };
const call = (id, name = "f") => ({ id, type: "function", function: { name, arguments: '{"a":1}' } });
const result = (id) => ({ role: "tool", tool_call_id: id, content: "done" });
const tool = (name, parameters) => ({ type: "function", function: { name, parameters } });
const object = (count, make) => ({
  type: "object",
  properties: Object.fromEntries(many(count, (at) => [`p${at}`, make(at)])),
});
const ref = (at) => ({ $ref: `#/$defs/p${at}` });
const chat = (members) => ["openai-chat", { messages: [user], ...members }];
const withSchema = (schema) => chat({ tools: [tool("f", schema)] });

/** An envelope of version 1. */
export function envelopeOf(contents) {
  const payload = Buffer.from(JSON.stringify(contents));
  const hash = payload.reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5) >>> 0;
  return `dfoldE01${hash.toString(16).padStart(8, "0")}${payload.toString("base64url")}`;
}

/** By what grows: a function from a count to the request's wire and body. */
export const COSTLY_REQUESTS = {
  turns: (count) =>
    chat({
      messages: many(count, (at) => [
        user,
        { role: "assistant", tool_calls: [call(`c${at}`)] },
        result(`c${at}`),
      ]).flat(),
    }),
  "calls of one turn, with one id": (count) =>
    chat({
      messages: [
        user,
        { role: "assistant", tool_calls: many(count, () => call("c")) },
        ...many(count, () => result("c")),
      ],
    }),
  "calls with no result": (count) =>
    chat({ messages: [user, { role: "assistant", tool_calls: many(count, () => call("")) }] }),
  "late system messages": (count) =>
    chat({ messages: [user, ...many(count, () => ({ role: "system", content: "Mind." })), user] }),
  "blank parts": (count) => [
    "anthropic",
    { messages: [{ role: "user", content: many(count, () => ({ type: "text", text: " " })) }, user] },
  ],
  "reasoning of one turn": (count) =>
    chat({
      messages: [
        user,
        {
          role: "assistant",
          reasoning: "So.",
          reasoning_details: many(count, () => ({ text: "So." })),
          tool_calls: [call("c")],
        },
      ],
    }),
  "thinking parts": (count) =>
    chat({
      messages: [
        user,
        { role: "assistant", content: many(count, () => ({ type: "thinking", thinking: "So." })) },
        user,
      ],
    }),
  "a message's parts and phase": (count) => [
    "openai-responses",
    { input: [user, { role: "assistant", phase: "p".repeat(count), content: many(count, () => ({ text: "So." })) }] },
  ],
  "unknown members": (count) =>
    chat({ messages: [{ ...user, ...object(count, () => 1).properties }], ...object(count, () => 1).properties }),
  "tools with unfit names": (count) =>
    chat({
      tools: many(count, (at) =>
        tool(
          `a b/${at}`,
          object(2, () => ({ type: "string" })),
        ),
      ),
    }),
  "a namespace's tools and description": (count) => [
    "openai-responses",
    {
      input: "Hi",
      tools: [
        {
          type: "namespace",
          name: "n".repeat(1000),
          description: "Mind. ".repeat(count),
          tools: many(count, (at) => ({ type: "function", name: `f${at}` })),
        },
      ],
    },
  ],
  "a schema's references": (count) =>
    withSchema({ ...object(count, ref), $defs: object(count, () => ({ type: "array" })).properties }),
  "a schema's union": (count) => withSchema({ anyOf: many(count, (at) => object(2, () => ({ const: at }))) }),
  "a chain of references": (count) =>
    withSchema({ ...ref(count - 1), $defs: object(count, (at) => (at > 0 ? ref(at - 1) : {})).properties }),
  "unions that double": (count) => {
    const level = (at) => ({ anyOf: [ref(at + 1), { ...ref(at + 1), properties: { p: { const: at } } }] });
    return withSchema({
      ...ref(0),
      $defs: object(14, (at) => (at < 13 ? level(at) : { properties: { p: { description: "x".repeat(count) } } }))
        .properties,
    });
  },
  "a percent-encoded data URL": (count) =>
    chat({
      messages: [
        {
          role: "user",
          content: [{ type: "file", file: { file_data: `data:text/plain,${"%C3%A9".repeat(100 * count)}` } }],
        },
      ],
    }),
  "URL-safe base64": (count) => [
    "gemini",
    { contents: [{ parts: [{ inlineData: { mimeType: "image/png", data: "-_-_".repeat(100 * count) } }] }] },
  ],
  envelopes: (count) => {
    const thinking = (at) => ({
      type: "thinking",
      thinking: "",
      signature: envelopeOf({
        wire: "openai-responses",
        provider: "openai",
        reasoning: { id: `rs_${at}`, content: [{ type: "encrypted", data: "A".repeat(64) }] },
      }),
    });
    return [
      "anthropic",
      {
        messages: [
          user,
          { role: "assistant", content: [...many(count, thinking), { type: "text", text: "So." }] },
          user,
        ],
      },
    ];
  },
};
