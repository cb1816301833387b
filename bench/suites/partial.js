import { JSONParser } from "@streamparser/json";
import { parse as riverParse } from "jsonriver";
import { parse as reparse } from "partial-json";
import { createPartialJson } from "../../dist/partial.js";
import { race, round } from "../lib/measure.js";
import { syntheticTurn } from "../lib/workloads.js";

export const title = "Reading live arguments after every 12-character fragment (ms a call)";

const DOCUMENTS = {
  "one long string": (length) => ({
    path: "a.md",
    content: syntheticTurn("text", length / 4)
      .text.join("")
      .slice(0, length),
  }),
  "many small objects": (length) => ({
    rows: Array.from({ length: length / 50 }, (_, id) => ({ id, name: `row ${id}`, tags: ["a"], ok: true })),
  }),
};

/** Each returns its last value. */
const LINEAR = {
  deltafold(fragments) {
    const json = createPartialJson();
    return fragments.reduce((_, fragment) => json.push(fragment) ?? json.value, undefined);
  },
  async jsonriver(fragments) {
    // It only pulls, so this is the cheapest source that it takes.
    const iterator = fragments.values();
    let last;
    for await (last of riverParse({ [Symbol.asyncIterator]: () => ({ next: async () => iterator.next() }) }));
    return last;
  },
  "@streamparser/json"(fragments) {
    const parser = new JSONParser({ emitPartialTokens: true, emitPartialValues: true });
    let last;
    parser.onValue = ({ value }) => {
      last = value;
    };
    for (const fragment of fragments) parser.write(fragment);
    return last;
  },
};

function reparsing(fragments) {
  let text = "";
  return fragments.reduce((_, fragment) => {
    text += fragment;
    return reparse(text);
  }, undefined);
}

export async function* rows({ seconds }) {
  for (const [document, make] of Object.entries(DOCUMENTS)) {
    const [small, large] = [100_000, 1_000_000].map((length) => JSON.stringify(make(length)).match(/.{1,12}/gs));
    const contenders = Object.fromEntries(Object.entries(LINEAR).map(([name, read]) => [name, () => read(small)]));
    const times = await race(contenders, { seconds, floors: { "deltafold, 1 MB": () => LINEAR.deltafold(large) } });
    // Parsing the whole text again takes many seconds, so it gets a short race of its own.
    const quadratic = await race(
      { deltafold: contenders.deltafold, "partial-json": () => reparsing(small) },
      { seconds, rounds: 1 },
    );
    yield {
      "100 KB of": document,
      ...Object.fromEntries(Object.entries(times).map(([name, time]) => [name, round(time)])),
      "partial-json ÷ deltafold": round(quadratic["partial-json"] / quadratic.deltafold),
      "1 MB ÷ 100 KB": round(times["deltafold, 1 MB"] / times.deltafold),
    };
  }
}
