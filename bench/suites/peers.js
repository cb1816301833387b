import { fold } from "../../dist/index.js";
import { summarize } from "../contenders/deltafold.js";
import { handRolledAsync } from "../contenders/hand-rolled.js";
import { aiSdk, vendorHelper } from "../contenders/sdks.js";
import { nanosEach, race, round } from "../lib/measure.js";
import { readableOf, SSE_WIRES, syntheticStream } from "../lib/workloads.js";

export const title = "Synthetic text from a ReadableStream, one frame a chunk (ns a frame)";

async function drain(readable) {
  const reader = readable.getReader();
  while (!(await reader.read()).done);
}

export async function* rows({ seconds }) {
  for (const wire of SSE_WIRES) {
    for (const deltas of [600, 8]) {
      const { frames } = syntheticStream(wire, "text", deltas);
      const contenders = {
        fold: () => fold(readableOf(frames)),
        "hand-rolled": () => handRolledAsync(wire, readableOf(frames)),
        "vendor SDK": () => vendorHelper(wire, readableOf(frames)),
        streamText: () => aiSdk(wire, readableOf(frames)),
      };
      const view = (result) => summarize(result).text ?? result;
      const times = await race(contenders, { seconds, view, floors: { draining: () => drain(readableOf(frames)) } });
      yield {
        wire,
        deltas,
        ...Object.fromEntries(Object.entries(times).map(([name, time]) => [name, nanosEach(time, frames.length)])),
        "SDK ÷ fold": round(times["vendor SDK"] / times.fold),
        "streamText ÷ fold": round(times.streamText / times.fold),
        "fold ÷ draining": round(times.fold / times.draining),
      };
    }
  }
}
