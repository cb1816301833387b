// Frames are strings with one character a byte, so that a mutation can break their UTF-8.

import { mutateMessage } from "./mutate-messages.js";
import { toBytes } from "./subjects.js";
import { BEDROCK_STREAMS, TEXT_STREAMS } from "./templates.js";

const bytesOf = (text) => Buffer.from(text).toString("latin1");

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
  thoughtSignature citations annotations audio x_groq status response choices __proto__ c\\u006fntent delta.text other
  sequence_number item_id call_id role message detail native_finish_reason tool_calls custom input toolUse contentBlockIndex`.split(
  /\s+/,
);
const VALUES = `"" "x" "error" "stop" "{" 0 1 2 -0 01 1. 1e3 1e999 - 12345678901234567891 null true false [] {} ["x"]
  {"message":"x"} {"content":"x"} {"text":"x"} {"error":"x"} {"prompt_tokens":5}
  "length" "tool_calls" "assistant" "7" {"prompt_tokens":0,"completion_tokens":0} [[0,1,2,3,4,5,6,7,8,9,0,1,2,3]]`.split(
  /\s+/,
);
const LINES = [
  "data: ",
  "data:",
  "data",
  ": note\n",
  "event: x\n",
  "id: 1\n",
  "retry: x\n",
  "error: x\n",
  "event: error\n",
  "event:error\r",
  "event: error\n\n",
  "data: data: ",
  "data: ping\n",
  "data: [DONE]\n",
  ": \xff\n",
  "1f\r\n",
  "\xef\xbb\xbf",
  "\n",
  "\r",
  " ",
];

/** Lengths on both sides of where a frame leaves Wasm memory, and of where it may return. */
const LONG_RUNS = [4000, 8100, 65_300, 65_600, 140_000];

/** Ways to frame the same JSON, most of which only the TS framer reads. */
const REFRAMINGS = [
  (frame) => frame.replace(/\r?\n/g, "\r"),
  (frame) => frame.replace(/\r?\n/g, "\r\n"),
  (frame) => frame.replace(/\r?\n$/, ""),
  (frame) => frame.replace(/^(event:.*\n)?data: ?/, ""),
  (frame) => frame.replace("data: ", "data:"),
  (frame) => frame.replace(/^(event:.*\n)(.*\n)/, "$2$1"),
  (frame) => frame.replace(/(?<=data:.*),"/, ',\ndata: "'),
  (frame) => frame.replace(/(?<=data:.*):\{/, ":\r\ndata: {"),
  (frame) => frame.replace(/^(event:.*\n)?data: ?/, "").replaceAll('{"', '{\n  "'),
  (frame) => frame.replace(/\n(?=\r?\n$)/, "\nevent: error\n"),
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
    () =>
      replaceOne(/(?<="(finish_reason|finishReason|stop_reason)":)null/g, () => pick(['"stop"', '"length"', '"x"'])),
    () => replaceOne(/"(\w*index|sequence_number|\w*id)":("[^"]*"|\d+),/gi, () => ""),
    () => replaceOne(/(?<="sequence_number":)\d+/g, (text) => `${Number(text) + random(3) - 1}`),
    () => replaceOne(/(?<=(tokens|TokenCount)":)\d+/g, (text) => pick(["0", `"${text}"`])),
    () => replaceOne(/(?<="(id|name)":")[^"]*/g, (text) => pick([`${text}2`, text.slice(0, 2), "c0"])),
    () => pick(REFRAMINGS)(frame),
    () => pick(REFRAMINGS)(pick(REFRAMINGS)(frame)),
    () => insert(frame, random(frame.length + 1)),
    () => frame.slice(0, random(frame.length)) + frame.slice(-2),
  ])();
}

/** A synthetic body with a few mutations. A mutant is often repeated and mutated again, so that it is learned first. */
export function mutatedBody(random) {
  const isBedrock = random(8) === 0;
  const streams = isBedrock ? BEDROCK_STREAMS : TEXT_STREAMS;
  const mutate = (frame) => (isBedrock ? mutateMessage(frame, mutateFrame, random) : mutateFrame(frame, random));
  const reframe = !isBedrock && random(6) === 0 ? REFRAMINGS[random(REFRAMINGS.length - 1)] : (frame) => frame;
  const frames = streams[random(streams.length)].map(reframe);
  for (let mutations = 1 + random(3); mutations > 0; mutations--) {
    const at = random(frames.length);
    const run = [frames[at]];
    for (let generations = 1 + random(3); generations > 0; generations--) {
      const mutant = mutate(run.at(-1));
      run.push(...Array(1 + random(2)).fill(mutant));
    }
    if (random(3) === 0) run.push(frames[at]);
    frames.splice(random(4) === 0 ? random(frames.length) : at, random(2), ...run.slice(random(2)));
  }
  // This comes after the mutations, whose patterns would be slow on a long frame.
  if (random(20) === 0) {
    const at = random(frames.length);
    const filler = "z".repeat(LONG_RUNS[random(LONG_RUNS.length)] + random(300));
    const lengthen = (text) => text.replace(/"(content|text|delta|arguments|partial_json|input)":"/, `$&${filler}`);
    frames[at] = isBedrock ? mutateMessage(frames[at], lengthen, random) : lengthen(frames[at]);
  }
  // A stretch of frames is lost, or sent again.
  if (random(4) === 0) {
    const at = random(frames.length);
    const stretch = frames.splice(at, 1 + random(8));
    frames.splice(at, 0, ...(random(2) === 0 ? [] : [...stretch, ...stretch]));
  }
  return frames.slice(0, random(8) === 0 ? random(frames.length) : undefined).map(toBytes);
}
