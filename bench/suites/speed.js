import { decode, fastPathShare, iterate, openDecoder, summarize } from "../contenders/deltafold.js";
import { handRolled, handRolledItems, openLoop } from "../contenders/hand-rolled.js";
import { nanosEach, race, round } from "../lib/measure.js";
import { countFrames, largeChunks, longStreams, readableOf, SSE_WIRES } from "../lib/workloads.js";

export const title = "Long streams against a hand-rolled loop (ns a frame, and speed-ups)";

const INTERLEAVED = 300;

const THINK_BLOCK = /^\s*<think>(.*?)<\/think>/s;

/** The loop leaves a leading `<think>` block in the text. It is moved here, where that costs the loop no time. */
function compared(results) {
  return summarize(results).map((message) => {
    const [block, reasoning] = THINK_BLOCK.exec(message.text) ?? [];
    return block ? { ...message, text: message.text.slice(block.length), reasoning } : message;
  });
}

/** Gives each open stream one frame in turn, as a gateway's sockets would. */
function interleave(streams, open) {
  const readers = streams.map(() => open());
  const results = [];
  for (let at = 0, left = streams.length; left > 0; at++) {
    for (let index = 0; index < streams.length; index++) {
      const { frames } = streams[index];
      if (at < frames.length) readers[index].push(frames[at]);
      if (at !== frames.length - 1) continue;
      results[index] = readers[index].finish();
      left--;
    }
  }
  return results;
}

async function inTurn(streams, read) {
  const results = [];
  for (const { frames } of streams) results.push(await read(readableOf(frames)));
  return results;
}

async function lastMessage(items) {
  let last;
  for await (const item of items) last = item;
  return last.message;
}

export async function* rows({ folder, seconds, wires }) {
  for (const wire of wires ?? [...SSE_WIRES, "ollama", "gemini", "bedrock"]) {
    const streams = longStreams(wire, folder);
    if (streams.length === 0) continue;
    const compare = (contenders) => race(contenders, { seconds: seconds / 2, view: compared });
    const each =
      (read, inputs = streams.map(({ frames }) => frames)) =>
      () =>
        inputs.map(read);
    const large = streams.map(largeChunks);
    const crowd = Array.from({ length: INTERLEAVED }, (_, index) => streams[index % streams.length]);

    const one = await compare({
      loop: each((chunks) => handRolled(wire, chunks)),
      ts: each((chunks) => decode(chunks, { engine: "ts" })),
      wasm: each((chunks) => decode(chunks, {})),
    });
    const interleaved = await compare({
      loop: () => interleave(crowd, () => openLoop(wire)),
      wasm: () => interleave(crowd, () => openDecoder({})),
    });
    const iterated = await compare({
      loop: () => inTurn(streams, (readable) => lastMessage(handRolledItems(wire, readable))),
      wasm: () => inTurn(streams, iterate),
    });
    const message = await compare({
      loop: each((chunks) => handRolled(wire, chunks), large),
      wasm: each((chunks) => decode(chunks, { events: false }), large),
    });
    const frames = countFrames(streams);
    yield {
      wire,
      "hand-rolled": nanosEach(one.loop, frames),
      TS: nanosEach(one.ts, frames),
      Wasm: nanosEach(one.wasm, frames),
      "one stream": round(one.loop / one.wasm),
      [`${INTERLEAVED} interleaved`]: round(interleaved.loop / interleaved.wasm),
      "stream()": round(iterated.loop / iterated.wasm),
      "16 KiB, message only": round(message.loop / message.wasm),
      "fast path %": round(100 * fastPathShare(streams)),
    };
  }
}
