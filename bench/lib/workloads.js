// A workload is a list of streams: { wire, frames, bytes }, where `frames` has one chunk a frame.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { concat, cutEvery, syntheticChunks } from "../../test/support/bodies.js";
import { seeded } from "../../test/support/random.js";
import { loadRecordings } from "../../test/support/recordings.js";

export const SSE_WIRES = ["openai-chat", "openai-responses", "anthropic"];
export const LONG_FRAMES = 200;
const LARGE_CHUNK_BYTES = 16384;
/** Streams with these tags spend their bytes on something other than deltas. */
const ATYPICAL = ["hosted-tools", "logprobs"];
const TOKENS = ' the| stream| of|,| a| tokens|.| is| and|ing| to| é| model|\n\n| **| 42| in| that|s| "| reply| —'.split(
  "|",
);

function tokens(count, seed) {
  const random = seeded(seed);
  return Array.from({ length: count }, () => TOKENS[random(TOKENS.length)]);
}

/** A synthetic turn of about `deltas` deltas, mostly of one kind: `text`, `reasoning` or `calls`. */
export function syntheticTurn(kind, deltas, seed = 1) {
  const words = tokens(deltas, seed);
  if (kind === "text") return { text: words };
  if (kind === "reasoning") return { reasoning: words.slice(2), signature: "c2lnbmVk", text: words.slice(0, 2) };
  const fragments = ['{"note":"', ...words.map((word) => JSON.stringify(word).slice(1, -1)), '"}'];
  return { calls: [{ id: "call_1", name: "write", fragments }] };
}

export function syntheticStream(wire, kind, deltas, seed = 1) {
  const bytes = concat(syntheticChunks(wire, syntheticTurn(kind, deltas, seed), seed));
  return { wire, bytes, frames: cutFrames(wire, bytes) };
}

function cutMessages(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const messages = [];
  for (let at = 0; at < bytes.length; at += messages.at(-1).length)
    messages.push(bytes.subarray(at, at + view.getUint32(at)));
  return messages;
}

function cutFrames(wire, bytes) {
  if (wire === "bedrock") return cutMessages(bytes);
  const ends = Buffer.from(bytes)
    .toString("latin1")
    .matchAll(wire === "ollama" ? /\n|$/g : /\r?\n\r?\n|$/g);
  const cuts = [0, ...new Set(Array.from(ends, (end) => end.index + end[0].length))];
  return cuts.slice(1).map((end, index) => bytes.subarray(cuts[index], end));
}

const recorded = new Map();

export function recordedStreams(folder) {
  if (!recorded.has(folder)) recorded.set(folder, readRecordings(folder));
  return recorded.get(folder);
}

function readRecordings(folder) {
  const index = join(folder, "index.json");
  const rows = existsSync(index) ? JSON.parse(readFileSync(index, "utf8")) : [];
  const tags = new Map(rows.map((row) => [row.file, row.tags]));
  const streams = loadRecordings(folder).map(({ name, wire, bytes }) => ({
    name,
    wire,
    bytes,
    frames: cutFrames(wire, bytes),
    typical: !ATYPICAL.some((tag) => tags.get(name)?.includes(tag)),
  }));
  if (streams.length === 0) throw new Error(`No recordings in ${folder}: expected <wire>/*.sse, *.ndjson or *.bin`);
  return streams;
}

/** The long streams of a wire: recorded if there is a folder, else synthetic. No long ones were recorded of two wires. */
export function longStreams(wire, folder) {
  if (!folder || wire === "gemini" || wire === "bedrock") {
    const kinds = wire === "ollama" || wire === "gemini" ? ["text", "reasoning"] : ["text", "reasoning", "calls"];
    return kinds.map((kind, seed) => syntheticStream(wire, kind, 600, seed));
  }
  return recordedStreams(folder).filter(
    (each) => each.wire === wire && each.typical && each.frames.length >= LONG_FRAMES,
  );
}

export const largeChunks = ({ bytes }) => cutEvery(bytes, LARGE_CHUNK_BYTES);

export const countFrames = (streams) => streams.reduce((sum, { frames }) => sum + frames.length, 0);

export function readableOf(chunks) {
  let next = 0;
  return new ReadableStream({
    pull: (controller) => (next < chunks.length ? controller.enqueue(chunks[next++]) : controller.close()),
  });
}
