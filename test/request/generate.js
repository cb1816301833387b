// Seeded conversations. Every text carries a tag such as `<7>`, by which it can be found in any wire's body.
import { seeded } from "../support/random.js";

export const TARGETS = [
  { wire: "openai-chat", provider: "openai", model: "gpt-5.2" },
  { wire: "openai-responses", provider: "openai", model: "gpt-5.2" },
  { wire: "anthropic", model: "claude-sonnet-4-6" },
  { wire: "gemini", model: "gemini-3-flash-preview" },
  { wire: "gemini-interactions", model: "gemini-3-flash-preview" },
  { wire: "ollama", model: "qwen3-vl:8b" },
  { wire: "cohere", model: "command-a-vision-07-2025" },
  { wire: "bedrock", model: "us.anthropic.claude-sonnet-4-5-20250929-v1:0" },
  { wire: "openai-chat", provider: "mistral", model: "mistral-large-latest" },
  { wire: "anthropic", model: "claude-opus-4-8" },
  { wire: "anthropic", model: "claude-haiku-4-5" },
  { wire: "gemini", model: "gemini-2.5-flash" },
];
export const CLIENT_TARGETS = TARGETS.slice(0, 4);
export const PNG = `iVBORw0KGgo${"AAAA/+9k".repeat(12)}A`;

const PIECES = [
  "word ",
  "a longer run of plain words ",
  '"',
  "\\",
  "\n",
  "\t",
  "/",
  "é",
  "東京",
  "😀",
  "\u2028",
  "\0",
  "\x7f",
  "\b",
  " ",
];

/** A completion as a decoder of `wire` would give it. */
export function completionOf(choice, wire = "ollama") {
  return { version: 1, status: "complete", wire, provider: "elsewhere", choice, unknown: [], errors: [] };
}

export function callOf(id, name, value, more) {
  const called = { name, arguments: value, argumentsJson: JSON.stringify(value) };
  return { type: "tool-call", id, provider: { callId: id }, function: called, ...more };
}

/** With `untidy`, ids repeat or are unfit, results go missing or fail, tools take free text, and instructions come late. */
export function conversation(seed, { untidy = false } = {}) {
  const random = seeded(seed);
  const pick = (list) => list[random(list.length)];
  const sometimes = (odds) => untidy && random(odds) === 0;
  let tags = 0;
  const text = () => `<${tags++}>${Array.from({ length: pick([0, 3, 30, 90]) }, () => pick(PIECES)).join("")}.`;
  const image = () => ({ type: "media", mediaType: "image/png", data: PNG });
  const parameters = { type: "object", properties: { query: { type: "string" }, tags: { type: "array", items: {} } } };
  const tools = [
    {
      type: "function",
      name: "search",
      description: "Looks a thing up, by whatever words are given to it in the query.",
      parameters,
    },
    ...(untidy
      ? [
          { type: "function", name: "files/read", parameters },
          { type: "function", name: "send", namespace: "mail", parameters },
          { type: "custom", name: "patch" },
        ]
      : []),
  ];

  function call(place) {
    const { type, name, namespace } = pick(tools);
    const id = sometimes(3) ? `${pick(["call_", "functions.f:", "x".repeat(70)])}${place}` : `call_${tags}_${place}`;
    if (type === "custom") return callOf(id, name, text(), { additionalParams: { custom: true } });
    return callOf(id, name, { query: text(), limit: random(50) }, namespace && { additionalParams: { namespace } });
  }

  function result({ id }) {
    if (sometimes(6)) return [];
    const extra = sometimes(4) ? { parts: [image()] } : sometimes(4) ? { isError: true } : {};
    return { toolCallId: id, content: text(), ...extra };
  }

  const turns = random(3) ? [{ role: "system", content: text() }] : [];
  for (let rounds = 1 + random(4); rounds > 0; rounds--) {
    turns.push({ role: "user", content: random(4) ? text() : [{ type: "text", text: text() }, image()] });
    if (sometimes(4)) turns.push({ role: "system", content: text() });
    for (let steps = random(3); steps > 0; steps--) {
      const words = random(2) ? [{ type: "text", text: text() }] : [];
      const calls = Array.from({ length: 1 + random(3) }, (_, place) => call(place));
      turns.push({ role: "assistant", completion: completionOf([...words, ...calls]), results: calls.flatMap(result) });
    }
    if (rounds > 1) turns.push({ role: "assistant", completion: completionOf([{ type: "text", text: text() }]) });
  }
  return { request: { turns, tools, maxOutputTokens: 4000 }, tags };
}
