// The synthetic streams that the differential fuzzer mutates.
import { callPiece, callStart, chunk, finish, says } from "../support/events.js";
import { SAMPLE_TURN, syntheticEvents, syntheticFrames, TEXT_WIRES } from "../support/synthetic.js";
import { toFrames } from "./subjects.js";

const words = SAMPLE_TURN.text;
const PIECES = ['{"a":', '"b', "c", "d", '"', "}"];
const LONG = 'A "long" line, über 384 bytes.\n'.repeat(14);
const TAGGED = [
  " ",
  "<th",
  "ink>",
  "a",
  "b",
  "c<",
  "/think",
  ">",
  "\n\n",
  "d",
  "e",
  "<reason>",
  "f",
  "g",
  "</reason>",
  "h",
];
const TURNS = [
  SAMPLE_TURN,
  { reasoning: [LONG, LONG], signature: "s".repeat(500), text: ["a", LONG] },
  { text: TAGGED, calls: Array(2).fill({ id: "twice", name: "f", fragments: PIECES }) },
];

const chat = (...events) => toFrames("openai-chat", [...events.flat(), finish(), "[DONE]"]);
const pieces = (index) => PIECES.map((piece) => callPiece(index, piece));
const custom = (fields, more) => chunk({ tool_calls: [{ index: 0, ...more, custom: fields }] });

const CHAT = [
  chat(words.map((text) => chunk({ reasoning: text, reasoning_details: [{ text, index: 0, id: "rs", format: "f" }] }))),
  chat(
    words.map((content, at) => chunk({ content }, null, { usage: { completion_tokens: at }, citations: [`u${at}`] })),
  ),
  // Usage that turns to zero.
  chat(
    [3, 4, 5, 6, 0, 0].map((count) =>
      chunk({ content: "a" }, null, { usage: { prompt_tokens: count, completion_tokens: count } }),
    ),
  ),
  chat(
    words.map((content, at) => ({
      choices: [0, 1].map((index) => ({ index, delta: { content: index ? `${at}` : content } })),
    })),
  ),
  chat(
    [0, 1].map((index) => callStart(index, `c${index}`)),
    PIECES.flatMap((piece) => [0, 1].map((index) => callPiece(index, piece))),
  ),
  // A second generation, and an id for each chunk.
  chat([..."aaaabbbb"].map((id) => chunk({ role: "assistant", content: id }, null, { id }))),
  chat([..."abcdefgh"].map((id) => chunk({ role: "assistant", content: id }, null, { id }))),
  // Finish reasons that come early.
  chat(words.map(says), finish(), words.map(says)),
  chat(callStart(0, "c0"), pieces(0).toSpliced(3, 0, finish("tool_calls"))),
  // A name in pieces, and one that comes with every fragment.
  chat(
    ["get", "_", "the_", "time"].map((name) => callStart(0, "c0", name)),
    pieces(0),
  ),
  chat(PIECES.map((piece) => callStart(0, "c0", "f", piece))),
  chat(
    custom({ name: "sh", input: "" }, { id: "c0", type: "custom" }),
    words.map((input) => custom({ input })),
  ),
];

/** The Responses stream of each turn, with its events' JSON rewritten. */
const responses = (pattern, replacement) =>
  TURNS.map((turn) =>
    toFrames(
      "openai-responses",
      JSON.parse(JSON.stringify(syntheticEvents("openai-responses", turn)).replace(pattern, replacement)),
    ),
  );
const CUSTOM_WORDS = { function_call_arguments: "custom_tool_call_input", function_call: "custom_tool_call" };

export const TEXT_STREAMS = [
  ...TEXT_WIRES.flatMap((wire) =>
    TURNS.map((turn) => syntheticFrames(wire, turn).map((frame) => Buffer.from(frame).toString("latin1"))),
  ),
  ...CHAT,
  ...responses(/"output_index":\d+,/g, ""),
  ...responses(/"output_index":\d+/g, '"output_index":0'),
  ...responses(/function_call(_arguments)?|arguments/g, (word) => CUSTOM_WORDS[word] ?? "input"),
];

export const BEDROCK_STREAMS = TURNS.map((turn) => toFrames("bedrock", syntheticEvents("bedrock", turn)));
