import { isDeepStrictEqual } from "node:util";
import { framesOf } from "../../test/support/bodies.js";
import { syntheticEvents, WIRES } from "../../test/support/synthetic.js";
import { decode, summarize } from "../contenders/deltafold.js";
import { handRolled } from "../contenders/hand-rolled.js";
import { nanosEach, race, round } from "../lib/measure.js";
import { agentConversation } from "../lib/requests.js";
import { recordedStreams, syntheticStream, syntheticTurn } from "../lib/workloads.js";

export const title = "Streams of up to 30 frames, one frame a chunk (µs a stream)";

const MAX_FRAMES = 30;

/** The hand-rolled loop misreads some recordings, or throws on them. Those cannot be compared. */
function loopReads({ wire, frames }) {
  try {
    return isDeepStrictEqual(handRolled(wire, frames), summarize(decode(frames, {})));
  } catch {
    return false;
  }
}

/** Responses echoes the request in three of its frames, and a coding agent's has 20 KB of instructions and 25 tools. */
function echoingStream() {
  const { system: instructions, tools } = agentConversation();
  const events = syntheticEvents("openai-responses", syntheticTurn("text", 20)).map((event) =>
    event.response ? { ...event, response: { ...event.response, instructions, tools } } : event,
  );
  return { wire: "openai-responses", frames: framesOf("openai-responses", events) };
}

function shortStreams(wire, folder) {
  const all = folder
    ? recordedStreams(folder).filter((stream) => stream.wire === wire)
    : [2, 5, 10, 20].flatMap((deltas) => ["text", "calls"].map((kind) => syntheticStream(wire, kind, deltas)));
  return all.filter(({ frames }) => frames.length <= MAX_FRAMES);
}

export async function* rows({ folder, seconds }) {
  const workloads = WIRES.map((wire) => [wire, shortStreams(wire, folder)]);
  for (const [name, short] of [...workloads, ["openai-responses, echoing an agent's request", [echoingStream()]]]) {
    const streams = short.filter(loopReads);
    if (streams.length === 0) continue;
    const each = (read) => () => streams.map(({ frames }) => read(frames));
    const contenders = {
      loop: each((frames) => handRolled(streams[0].wire, frames)),
      ts: each((frames) => decode(frames, { engine: "ts" })),
      wasm: each((frames) => decode(frames, {})),
    };
    const times = await race(contenders, { seconds, view: summarize });
    const micros = (time) => nanosEach(time / 1000, streams.length);
    yield {
      wire: name,
      streams: `${streams.length} of ${short.length}`,
      "hand-rolled": micros(times.loop),
      TS: micros(times.ts),
      Wasm: micros(times.wasm),
      "speed-up": round(times.loop / times.wasm),
    };
  }
}
