import { deepStrictEqual } from "node:assert";
import { withProxy } from "../gateway/load.js";
import { median, round } from "../lib/measure.js";

export const title = "The example proxy under 1,000 streams on loopback (µs of CPU a frame)";

const METERS = ["plain pipe", "hand-rolled", "deltafold"];
const ROUNDS = 7;

export async function* rows() {
  const costs = METERS.map(() => []);
  await withProxy(async (load) => {
    // The first round warms up.
    for (let turn = 0; turn < (ROUNDS + 1) * METERS.length; turn++) {
      const pass = Math.floor(turn / METERS.length);
      const index = (turn + pass) % METERS.length;
      const { faults, microsPerFrame } = await load({ meter: METERS[index], streams: 1000, deltas: 100 });
      deepStrictEqual(faults, []);
      if (pass > 0) costs[index].push(microsPerFrame);
    }
  });
  for (const [index, meter] of METERS.entries()) {
    const ratios = costs[index].map((cost, pass) => cost / costs[0][pass]);
    const range = `${round(Math.min(...ratios))} to ${round(Math.max(...ratios))}`;
    yield {
      meter,
      CPU: round(median(costs[index])),
      "÷ plain pipe": round(median(ratios)),
      "range over rounds": range,
    };
  }
}
