import { fold } from "../../dist/index.js";
import { decode, summarize } from "../contenders/deltafold.js";
import { handRolled, handRolledAsync } from "../contenders/hand-rolled.js";
import { regexShapes } from "../contenders/regex.js";
import { race, round } from "../lib/measure.js";
import { largeChunks, readableOf, SSE_WIRES, syntheticStream } from "../lib/workloads.js";

export const title = "Synthetic streams of each kind (speed-up over the hand-rolled loop)";

async function speedUps(contenders, seconds) {
  const { loop, ...others } = await race(contenders, { seconds: seconds / 5, view: summarize });
  return Object.values(others).map((time) => round(loop / time));
}

export async function* rows({ seconds }) {
  for (const wire of SSE_WIRES) {
    for (const [kind, deltas] of [
      ["text", 8],
      ["calls", 8],
      ["text", 600],
      ["reasoning", 600],
      ["calls", 600],
    ]) {
      const stream = syntheticStream(wire, kind, deltas);
      const row = { wire, stream: `${kind}, ${deltas} deltas` };
      for (const [size, chunks, events] of [
        ["frames", stream.frames, true],
        ["16 KiB", largeChunks(stream), false],
      ]) {
        const on = (engine) => () => decode(chunks, { engine, events });
        const sync = {
          loop: () => handRolled(wire, chunks),
          regex: () => regexShapes(wire, chunks),
          ts: on("ts"),
          wasm: on("wasm"),
        };
        [row[`${size}: regex`], row[`${size}: TS`], row[`${size}: Wasm`]] = await speedUps(sync, seconds);
        const streamed = {
          loop: () => handRolledAsync(wire, readableOf(chunks)),
          wasm: () => fold(readableOf(chunks)),
        };
        [row[`${size}: fold`]] = await speedUps(streamed, seconds);
      }
      yield row;
    }
  }
}
