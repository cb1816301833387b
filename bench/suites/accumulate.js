import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createAccumulator } from "../../dist/index.js";
import { nanosEach, race } from "../lib/measure.js";
import { syntheticTurn } from "../lib/workloads.js";

export const title = "Appending deltas that are already parsed (ns a delta)";

const folder = new URL("../as-bind/", import.meta.url);

export async function* rows({ seconds }) {
  const asBind = createRequire(folder)("as-bind/dist/as-bind.cjs.js");
  const { exports: bound } = await asBind.instantiate(readFileSync(new URL("build/accumulator.wasm", folder)));
  const deltas = syntheticTurn("text", 600).text;
  const accumulate = () => {
    const accumulator = createAccumulator();
    for (const text of deltas) accumulator.push({ type: "text-delta", text });
    accumulator.push({ type: "final" });
    return accumulator.completion().choice[0].text;
  };
  const contenders = {
    "+=": () => deltas.reduce((text, delta) => text + delta),
    "as-bind": () => {
      for (const delta of deltas) bound.append(delta);
      return bound.take();
    },
    createAccumulator: accumulate,
  };
  const times = Object.entries(await race(contenders, { seconds }));
  yield Object.fromEntries(times.map(([name, time]) => [name, nanosEach(time, deltas.length)]));
}
