import { createTranscoder } from "../../dist/gateway.js";
import { decode, summarize } from "../contenders/deltafold.js";
import { handRolledTranscoder } from "../contenders/hand-rolled-transcoder.js";
import { nanosEach, race, round } from "../lib/measure.js";
import { countFrames, longStreams } from "../lib/workloads.js";

export const title = "Long streams from Chat to Anthropic, one frame a chunk (ns a frame)";

export async function* rows({ folder, seconds }) {
  const streams = longStreams("openai-chat", folder);
  if (streams.length === 0) return;
  const through = (open) => () =>
    streams.map(({ frames }) => {
      const transcoder = open();
      const output = frames.map((frame) => transcoder.push(frame));
      output.push(transcoder.end());
      return output;
    });
  const on = (engine) => through(() => createTranscoder({ to: "anthropic", engine }));
  const view = (outputs) => outputs.map((chunks) => summarize(decode(chunks, { wire: "anthropic" })));
  const times = await race({ loop: through(handRolledTranscoder), ts: on("ts"), wasm: on("wasm") }, { seconds, view });
  const each = (time) => nanosEach(time, countFrames(streams));
  yield {
    "hand-rolled": each(times.loop),
    TS: each(times.ts),
    Wasm: each(times.wasm),
    "speed-up": round(times.loop / times.wasm),
  };
}
