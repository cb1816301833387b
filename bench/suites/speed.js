import { decode, fastPathShare, summarize } from "../contenders/deltafold.js";
import { handRolled } from "../contenders/hand-rolled.js";
import { nanosEach, race, round } from "../lib/measure.js";
import { countFrames, largeChunks, longStreams, SSE_WIRES } from "../lib/workloads.js";

export const title = "Long streams against a hand-rolled loop (ns a frame)";

export async function* rows({ folder, seconds }) {
  for (const wire of [...SSE_WIRES, "ollama"]) {
    const streams = longStreams(wire, folder);
    if (streams.length === 0) continue;
    const frames = countFrames(streams);
    for (const events of [true, false]) {
      const inputs = streams.map((stream) => (events ? stream.frames : largeChunks(stream)));
      const on = (engine) => () => inputs.map((chunks) => decode(chunks, { engine, events }));
      const loop = () => inputs.map((chunks) => handRolled(wire, chunks));
      const times = await race({ loop, ts: on("ts"), wasm: on("wasm") }, { seconds, view: summarize });
      yield {
        wire,
        mode: events ? "events, one frame a chunk" : "message only, 16 KiB chunks",
        "hand-rolled": nanosEach(times.loop, frames),
        TS: nanosEach(times.ts, frames),
        Wasm: nanosEach(times.wasm, frames),
        "speed-up": round(times.loop / times.wasm),
        "fast path %": round(100 * fastPathShare(streams)),
      };
    }
  }
}
