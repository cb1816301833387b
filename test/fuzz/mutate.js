// Frames are strings with one character a byte, so that a mutation can break their UTF-8.
import { callPiece, callStart, chunk, finish } from "../support/events.js";
import { frameText, SAMPLE_TURN, syntheticFrames, TEXT_WIRES } from "../support/synthetic.js";

const bytesOf = (text) => Buffer.from(text).toString("latin1");
const chat = (...events) => [...events.flat(), finish(), "[DONE]"].map((event) => frameText("openai-chat", event));
const words = SAMPLE_TURN.text;
const LONG = 'A "long" line, über 384 bytes.\n'.repeat(14);

const STREAMS = [
  ...TEXT_WIRES.map((wire) => syntheticFrames(wire)),
  ...TEXT_WIRES.map((wire) =>
    syntheticFrames(wire, { reasoning: [LONG, LONG], signature: "s".repeat(500), text: ["a", LONG] }),
  ),
  chat(words.map((text) => chunk({ reasoning: text, reasoning_details: [{ text, index: 0, id: "rs", format: "f" }] }))),
  chat(
    words.map((content, at) => chunk({ content }, null, { usage: { completion_tokens: at }, citations: [`u${at}`] })),
  ),
  chat(
    words.map((content, at) => ({
      choices: [0, 1].map((index) => ({ index, delta: { content: index ? `${at}` : content } })),
    })),
  ),
  chat(
    [0, 1].map((index) => callStart(index, `c${index}`)),
    ['{"a":', '"b', "c", "d", '"', "}"].flatMap((piece) => [0, 1].map((index) => callPiece(index, piece))),
  ),
].map((frames) => frames.map(bytesOf));

const INSIDE_STRINGS = [
  ...String.raw`\n \" \\ \/ \b \u00e9 \u0000 \u0000290944 \ud83d\ude00 \ud83d \ude00 \u12 \x \ " { {} } <think> </think> ","a":"`.split(
    " ",
  ),
  ...[
    "é",
    "東",
    "😀",
    "\ufeff",
    "\u2028",
    "\n",
    "\r",
    "\n\n",
    "\r\n\r\n",
    "\t",
    "\0",
    "\x7f",
    " ",
    "x".repeat(15),
    "y".repeat(400),
  ].map(bytesOf),
  ...["\x80", "\xc3", "\xc0\xaf", "\xe0\x80\x80", "\xed\xa0\x80", "\xf0\x9f\x98", "\xf4\x90\x80\x80", "\xff"],
];
const KEYS = `type object index output_index content_index summary_index content text delta reasoning reasoning_content
  thinking refusal arguments name id model finish_reason finishReason error usage usageMetadata done thought signature
  thoughtSignature citations annotations audio x_groq status response choices __proto__ c\\u006fntent delta.text other`.split(
  /\s+/,
);
const VALUES = `"" "x" "error" "stop" "{" 0 1 2 -0 01 1. 1e3 1e999 - 12345678901234567891 null true false [] {} ["x"]
  {"message":"x"} {"content":"x"} {"text":"x"} {"error":"x"} {"prompt_tokens":5}`.split(/\s+/);
const LINES = [
  "data: ",
  "data:",
  "data",
  ": note\n",
  "event: x\n",
  "id: 1\n",
  "retry: x\n",
  "error: x\n",
  "\n",
  "\r",
  " ",
];

function mutateFrame(frame, random) {
  const pick = (choices) => choices[random(choices.length)];
  const replaceOne = (pattern, replace) => {
    const found = [...frame.matchAll(pattern)];
    if (found.length === 0) return frame;
    const { 0: text, index } = pick(found);
    return frame.slice(0, index) + replace(text) + frame.slice(index + text.length);
  };
  const member = () => `"${pick(KEYS)}":${pick(VALUES)}`;
  const insert = (text, at) => text.slice(0, at) + pick(INSIDE_STRINGS) + text.slice(at);
  const strings = /(?<=:")(?:[^"\\]|\\.)*/g;
  return pick([
    () => replaceOne(strings, (text) => insert(text, random(text.length + 1))),
    () => replaceOne(strings, () => pick(INSIDE_STRINGS)),
    () => replaceOne(strings, () => pick(["", "x", "error", "stop"])),
    () => replaceOne(/(?<=:)(-?\d+|null|true|false|"[^"]*"|\[\])/g, () => pick(VALUES)),
    () => replaceOne(/(?<=:)\d+/g, () => `${random(3)}`),
    () => replaceOne(/\{/g, () => `{${member()},`),
    () => replaceOne(/\}/g, () => `,${member()}}`),
    () => replaceOne(/"\w+":("[^"]*"|\w+)/g, (text) => `${text},${text}`),
    () => replaceOne(/\w+(?=":)/g, () => pick(KEYS)),
    () => replaceOne(/[{}[\],:]/g, (text) => pick([` ${text}`, `${text} `, `\t${text}`, ""])),
    () => replaceOne(/^|\n/g, (text) => pick([text + pick(LINES), "\r\n", "\r", ""])),
    () => insert(frame, random(frame.length + 1)),
    () => frame.slice(0, random(frame.length)) + frame.slice(-2),
  ])();
}

/** A synthetic body with a few mutations. A mutant is often repeated and mutated again, so that it is learned first. */
export function mutatedBody(random) {
  const frames = [...STREAMS[random(STREAMS.length)]];
  for (let mutations = 1 + random(3); mutations > 0; mutations--) {
    const at = random(frames.length);
    const run = [frames[at]];
    for (let generations = 1 + random(3); generations > 0; generations--) {
      const mutant = mutateFrame(run.at(-1), random);
      run.push(...Array(1 + random(2)).fill(mutant));
    }
    if (random(3) === 0) run.push(frames[at]);
    frames.splice(random(4) === 0 ? random(frames.length) : at, random(2), ...run.slice(random(2)));
  }
  return frames
    .slice(0, random(8) === 0 ? random(frames.length) : undefined)
    .map((frame) => Buffer.from(frame, "latin1"));
}
