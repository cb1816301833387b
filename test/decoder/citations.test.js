import { expect, test } from "vitest";
import { citationsOf, mediaOf } from "../../bindings/index.js";
import { decode } from "../support/decode.js";
import { block, chunk, finish, messageEnd, messageStart, response, says } from "../support/events.js";
import { ofType, text } from "../support/parts.js";
import { folding } from "../wires/support.js";

const BEFORE = "🌦 Zürich, 東京: ";
const CITED = "rain ☔ 🌧";
const WORDS = `${BEFORE}${CITED}. And more words follow.`;
const source = { url: "https://example.com/", title: "Weather" };
const RANGE = { start: BEFORE.length, end: BEFORE.length + CITED.length };
const span = (measure) => [measure(BEFORE), measure(BEFORE + CITED)];
const POINTS = span((words) => [...words].length);
const BYTES = span(Buffer.byteLength);
const flat = ([start_index, end_index]) => ({ type: "url_citation", ...source, start_index, end_index });

/** The citations of a stored completion. */
const citationsIn = ({ choice }) =>
  ofType(JSON.parse(JSON.stringify(choice)), "text")
    .flatMap(citationsOf)
    .map(({ raw: _, ...rest }) => rest);

const responses = (item_id) => [
  response("output_text.delta", { output_index: 0, item_id, delta: WORDS }),
  response("output_text.annotation.added", { output_index: 0, item_id, annotation: flat(POINTS) }),
];
const gemini = (metadata) => [
  { candidates: [{ content: { parts: [{ text: WORDS }] } }] },
  { candidates: [{ content: { parts: [{ text: "", thoughtSignature: "s" }] }, finishReason: "STOP", ...metadata }] },
];
const segment = { startIndex: BYTES[0], endIndex: BYTES[1] };
const web = { uri: source.url, title: source.title };
const step = (...content) => ({ event_type: "step.start", index: 0, step: { type: "model_output", content } });
const annotated = (range) => ({ ...text(WORDS), annotations: [flat(range)] });

test.each([
  [
    "openai-chat",
    "nested",
    [says(WORDS), chunk({ annotations: [{ type: "url_citation", url_citation: flat(POINTS) }] })],
  ],
  ["openai-chat", "flat", [says(WORDS), chunk({ annotations: [flat(POINTS)] })]],
  ["openai-responses", "with an item id", responses("msg_1")],
  ["openai-responses", "without an item id", responses(undefined)],
  [
    "gemini",
    "grounding",
    gemini({
      groundingMetadata: { groundingChunks: [{ web }], groundingSupports: [{ segment, groundingChunkIndices: [0] }] },
    }),
  ],
  ["gemini", "recitation", gemini({ citationMetadata: { citationSources: [{ ...segment, ...web }] } })],
  ["gemini-interactions", "in the only text", [step(annotated(BYTES))]],
  ["gemini-interactions", "in a step's second text", [step(text("First. "), annotated(BYTES))]],
  [
    "cohere",
    "with its words",
    [
      { type: "content-delta", index: 0, delta: { message: { content: { text: WORDS } } } },
      {
        type: "citation-start",
        delta: {
          message: { citations: { start: POINTS[0], end: POINTS[1], text: CITED, sources: [{ document: source }] } },
        },
      },
    ],
  ],
])("%s, %s: offsets become UTF-16 units", (wire, _, events) => {
  expect(citationsIn(folding(wire)(events))).toStrictEqual([{ ...source, ...RANGE }]);
});

test.each([[[1, 9]], [[0, 9999]], [[9, 4]]])("the byte range %j points at no text, and is left out", (range) => {
  expect(citationsIn(folding("gemini-interactions")(step(annotated(range))))).toStrictEqual([source]);
});

test("citations of a whole block have the source's words and no range", () => {
  const citation = { type: "web_search_result_location", ...source, cited_text: "Wet" };
  const deltas = [
    { type: "citations_delta", citation },
    { type: "text_delta", text: WORDS },
  ];
  const [part] = folding("anthropic")(messageStart(), block(0, text(""), ...deltas), messageEnd()).choice;
  expect(citationsOf(part)).toStrictEqual([{ ...source, quote: "Wet", raw: citation }]);

  const cited = { title: source.title, location: { web: { url: source.url } }, sourceContent: [{ text: "Wet" }] };
  const events = [{ text: WORDS }, { citation: cited }].map((delta) => ({ contentBlockDelta: { delta } }));
  expect(citationsIn(folding("bedrock")(events))).toStrictEqual([{ ...source, quote: "Wet" }]);
});

test("Perplexity's URLs, repeated on every chunk, are joined to its search results", () => {
  const events = [says("a"), says("b"), finish()].map((event) => ({
    ...event,
    citations: [source.url],
    search_results: [source],
  }));
  expect(citationsIn(folding("openai-chat")(events))).toStrictEqual([source]);
});

test("text without citations has none", () => {
  expect([text("a"), text("a", { annotations: 3, citations: {} })].flatMap(citationsOf)).toStrictEqual([]);
});

const data = "AAEC";
const PNG = { type: "media", mediaType: "image/png", data };
const inline = { inlineData: { mimeType: "image/png", data } };
const message = (fields) => ({ choices: [{ message: fields, finish_reason: "stop" }] });

test.each([
  [message({ images: [{ type: "image_url", image_url: { url: `data:image/png;base64,${data}` } }] }), PNG],
  [message({ audio: { id: "a", data, expires_at: 1 } }), { type: "media", data }],
  [{ status: "completed", output: [{ type: "image_generation_call", result: data }] }, PNG],
  [{ candidates: [{ content: { parts: [{ ...inline, thought: true }, inline] } }] }, PNG],
  [
    { candidates: [{ content: { parts: [{ fileData: { fileUri: source.url } }] } }] },
    { type: "media", url: source.url },
  ],
  [
    {
      status: "completed",
      steps: [{ type: "model_output", content: [{ type: "image", mime_type: "image/png", data }] }],
    },
    PNG,
  ],
  [
    { done: true, message: { images: [data] } },
    { type: "media", data },
  ],
  [
    {
      stopReason: "end_turn",
      output: { message: { content: [{ image: { format: "png", source: { bytes: data } } }] } },
    },
    PNG,
  ],
  [
    { type: "message", content: [{ type: "code_execution_tool_result", content: { content: [{ file_id: "f" }] } }] },
    { type: "media", fileId: "f" },
  ],
])("the media of %j is read in one form", (body, media) => {
  expect(mediaOf(decode(JSON.stringify(body)).completion)).toStrictEqual([media]);
  expect(mediaOf(decode(JSON.stringify(body), { keepUnknown: false }).completion)).toStrictEqual([]);
});
