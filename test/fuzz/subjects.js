// The undamaged streams that faults are injected into. Frames are strings with one character a byte.
import { framesOf } from "../support/bodies.js";
import { seeded } from "../support/random.js";
import { syntheticEvents, WIRES } from "../support/synthetic.js";

export const toBytes = (frames) => Buffer.from([frames].flat().join(""), "latin1");
export const toFrames = (wire, events) => framesOf(wire, events).map((frame) => Buffer.from(frame).toString("latin1"));

const WORDS = [
  "the ",
  "report",
  "s/",
  "old",
  " ",
  "Zürich",
  "東京",
  "🌦",
  '"',
  "\n",
  "\\",
  "{",
  "}",
  "long ".repeat(90),
];

/** Whole fragments can be lost from these arguments and still leave a JSON object. */
function randomCall(random, index) {
  const words = Array.from({ length: 1 + random(12) }, () => JSON.stringify(WORDS[random(WORDS.length)]).slice(1, -1));
  const fragments = random(6) === 0 ? [] : ['{"path":"', ...words, '"', `,"n":${index + 1}`, "0", "}"];
  return { id: `call_${index}`, name: ["remove", "read"][random(2)], fragments };
}

function randomTurn(random) {
  // The longest runs pass the 4,000 bytes at which the fast path hands over its text.
  const words = () => Array.from({ length: [0, 3, 12, 12, 120][random(5)] }, () => WORDS[random(WORDS.length)]);
  const calls = Array.from({ length: random(4) }, (_, index) => randomCall(random, index));
  return {
    reasoning: words(),
    signature: "c2ln",
    text: ["Well, ", ...words()],
    calls,
    usage: { input: 21, output: 999 },
  };
}

/** `turn` and `events` are the truth about a synthetic subject, which owes nothing to the decoder. */
export function syntheticSubjects(perWire) {
  return WIRES.flatMap((wire) =>
    Array.from({ length: perWire }, (_, seed) => {
      const turn = randomTurn(seeded(seed));
      const events = syntheticEvents(wire, turn, seed);
      return { name: `synthetic ${wire} ${seed}`, wire, turn, events, frames: toFrames(wire, events) };
    }),
  );
}

function splitMessages(bytes) {
  const frames = [];
  for (let at = 0; at < bytes.length; at += frames.at(-1).length)
    frames.push(bytes.toString("latin1", at, at + bytes.readUInt32BE(at)));
  return frames;
}

/** Recordings of one JSON object a line, or of Bedrock's messages, and small enough to decode many times. */
export function recordedSubjects(recordings) {
  return recordings
    .filter(({ bytes }) => bytes.length < 100_000)
    .map(({ name, wire, bytes }) => {
      const body = Buffer.from(bytes);
      const frameEnd = name.endsWith(".ndjson") ? /(?<=\n)/ : /(?<=\n\r?\n)/;
      const frames = name.endsWith(".bin") ? splitMessages(body) : body.toString("latin1").split(frameEnd);
      return { name, wire, frames };
    })
    .filter(({ wire, frames }) => frames.length > 1 && (wire === "bedrock" || /^[de{:]/.test(frames[0])));
}
