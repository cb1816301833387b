import { WIRES } from "../../test/support/synthetic.js";
import { decode, summarize } from "../contenders/deltafold.js";
import { nanosEach, race, round } from "../lib/measure.js";
import { LONG_FRAMES, largeChunks, recordedStreams, syntheticStream } from "../lib/workloads.js";

export const title = "The default engine against the TS engine, mostly on short streams (µs a stream)";

function workloads(folder) {
  const all = folder
    ? recordedStreams(folder)
    : WIRES.filter((wire) => wire !== "bedrock").flatMap((wire) =>
        [2, 5, 10, 40].flatMap((deltas) => ["text", "calls"].map((kind) => syntheticStream(wire, kind, deltas))),
      );
  const upTo = (most) => all.filter(({ frames }) => frames.length <= most);
  return {
    all,
    ...(folder && { [`under ${LONG_FRAMES} frames`]: upTo(LONG_FRAMES - 1) }),
    "up to 11 frames": upTo(11),
  };
}

export async function* rows({ folder, seconds }) {
  for (const [name, streams] of Object.entries(workloads(folder))) {
    for (const events of streams.length > 0 ? [true, false] : []) {
      const inputs = streams.map((stream) => (events ? stream.frames : largeChunks(stream)));
      const on = (options) => () => inputs.map((chunks) => decode(chunks, options));
      const times = await race(
        { ts: on({ engine: "ts", events }), wasm: on({ events }) },
        { seconds, view: summarize },
      );
      yield {
        streams: `${name} (${streams.length})`,
        mode: events ? "events, one frame a chunk" : "message only, 16 KiB chunks",
        TS: nanosEach(times.ts / 1000, streams.length),
        default: nanosEach(times.wasm / 1000, streams.length),
        "speed-up": round(times.ts / times.wasm),
      };
    }
  }
}
