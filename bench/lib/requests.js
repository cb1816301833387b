// Synthetic requests of a coding agent: a long system prompt, many tools, and turns of one call and its result.
import { seeded } from "../../test/support/random.js";

const WORDS = `the a file user tool change test should when before each path read never code command that with is not
  run output project error first must line of and to in only search result directory existing prefer`.split(/\s+/);
const NAMES = "index value result options buffer request length parse state items config error next count".split(" ");
const LINES = [
  (a, b) => `import { ${a} } from "./${b}.js";`,
  (a, b) => `export function ${a}(${b}, options = {}) {`,
  (a, b, c) => `  const ${a} = await ${b}.${c}(options.${a} ?? ${b}.default);`,
  (a, b) => `  if (!${a}) throw new Error("Expected ${b} to be set");`,
  (a, b, c) => `  for (const ${a} of ${b}) ${c}.push(${a}.split("\\n"));`,
  (a, b) => `  // The ${a} is read before the ${b}, which may change it.`,
  (a, b) => `\treturn { ${a}, ${b}: [...${b}].map((each) => each.${a}) };`,
  () => "}",
  () => "",
];
const SYSTEM_BYTES = 20_000;
const TOOL_COUNT = 25;

/** Options of `agentConversation`, by name. A turn is a call and its result. */
export const SIZES = {
  "first turn": { turns: 0 },
  "80 turns": { turns: 80 },
  "80 turns and an image": { turns: 80, imageBytes: 525_000 },
};

function writer(seed) {
  const random = seeded(seed);
  const pick = (list) => list[random(list.length)];
  const fill = (length, next) => {
    let text = "";
    while (text.length < length) text += next();
    return text;
  };
  const sentence = () => {
    const words = Array.from({ length: 6 + random(14) }, () => (random(25) ? pick(WORDS) : `"${pick(NAMES)}"`));
    return `${words.join(" ")}.${random(4) ? " " : "\n\n"}`;
  };
  return {
    random,
    pick,
    prose: (length) => fill(length, sentence).trim(),
    source: (length) => fill(length, () => `${pick(LINES)(pick(NAMES), pick(NAMES), pick(NAMES))}\n`),
  };
}

function toolOf(index, { random, prose }) {
  const properties = {};
  for (const name of NAMES.slice(0, 2 + random(6))) {
    const description = prose(40 + random(80));
    const forms = [{ type: "string" }, { type: "integer", minimum: 0 }, { type: "array", items: { type: "string" } }];
    properties[name] = { ...forms[random(forms.length)], description };
  }
  const required = Object.keys(properties).slice(0, 1);
  const parameters = { type: "object", properties, required, additionalProperties: false };
  return { name: `tool_${index}`, description: prose(200 + random(2000)), parameters };
}

/** One call in eight writes a file, and the others name one. Results run from 0.2 to 12 KB, most of them short. */
function stepOf(index, { random, pick, prose, source }) {
  const path = `src/${pick(NAMES)}/${pick(NAMES)}.js`;
  const writes = index % 8 === 7;
  const size = 200 + Math.floor(11_800 * (random(1000) / 1000) ** 2.5);
  return {
    id: `call_${String(index).padStart(4, "0")}${"Xk3v9Q".repeat(3)}`,
    name: `tool_${random(TOOL_COUNT)}`,
    text: random(2) ? prose(30 + random(150)) : "",
    input: writes ? { path, content: source(size) } : { path, limit: 1 + random(400) },
    output: source(writes ? 200 : size),
  };
}

/** A conversation in no wire's form. With `unicode`, the instructions and every tenth result go beyond ASCII. */
export function agentConversation({ turns = 0, imageBytes = 0, unicode = false, seed = 1 } = {}) {
  const write = writer(seed);
  const system = write.prose(SYSTEM_BYTES) + (unicode ? " Mark what is done with ✓ — nothing else." : "");
  const tools = Array.from({ length: TOOL_COUNT }, (_, index) => toolOf(index, write));
  const steps = Array.from({ length: turns }, (_, index) => stepOf(index, write));
  if (unicode) for (let index = 0; index < turns; index += 10) steps[index].output += "// café → 東京\n";
  const pixels = Array.from({ length: imageBytes }, () => String.fromCharCode(write.random(256)));
  return { system, tools, question: write.prose(300), image: btoa(pixels.join("")), steps };
}

/** A chat of about 1 KB, with no tools. */
export function shortConversation() {
  const { prose } = writer(1);
  return { system: prose(400), tools: [], question: prose(350), image: "", steps: [] };
}

const BODIES = {
  anthropic: ({ system, tools, question, image, steps }) => ({
    model: "claude-sonnet-4-5",
    max_tokens: 8192,
    stream: true,
    system,
    tools:
      tools.length > 0 ? tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })) : undefined,
    messages: [
      {
        role: "user",
        content: image
          ? [
              { type: "text", text: question },
              { type: "image", source: { type: "base64", media_type: "image/png", data: image } },
            ]
          : question,
      },
      ...steps.flatMap(({ id, name, text, input, output }) => [
        {
          role: "assistant",
          content: [...(text ? [{ type: "text", text }] : []), { type: "tool_use", id, name, input }],
        },
        { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: output }] },
      ]),
    ],
  }),
  "openai-chat": ({ system, tools, question, image, steps }) => ({
    model: "gpt-4.1",
    max_tokens: 8192,
    stream: true,
    stream_options: { include_usage: true },
    tools: tools.length > 0 ? tools.map((tool) => ({ type: "function", function: tool })) : undefined,
    messages: [
      { role: "system", content: system },
      {
        role: "user",
        content: image
          ? [
              { type: "text", text: question },
              { type: "image_url", image_url: { url: `data:image/png;base64,${image}` } },
            ]
          : question,
      },
      ...steps.flatMap(({ id, name, text, input, output }) => [
        {
          role: "assistant",
          content: text || null,
          tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(input) } }],
        },
        { role: "tool", tool_call_id: id, content: output },
      ]),
    ],
  }),
};

/** The conversation as the bytes that a client of `wire`, `anthropic` or `openai-chat`, sends. */
export function requestBytes(wire, conversation) {
  return new TextEncoder().encode(JSON.stringify(BODIES[wire](conversation)));
}
