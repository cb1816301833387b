import assert from "node:assert";
import { seeded } from "../support/random.js";
import { CONSUMERS, FaultySource, summarize } from "./consumers.js";
import { randomFault } from "./faults.js";
import { checkLaws, readTruth } from "./laws.js";
import { recut } from "./recut.js";

/** Cases run side by side, so that they share a Wasm heap, and wait out the grace period of a source together. */
const CASES_AT_ONCE = 500;
const TICK_MS = 250;
const TICKS_TO_RELEASE = 4;
const TICKS_TO_END = 20;
const REFERENCE = { engine: "ts" };

const instances = [];
// The library makes its first instance with its first stream, which comes after every import.
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(module, imports) {
    super(module, imports);
    instances.push(this.exports);
  }
};

export function checkHeapIsEmpty(when) {
  assert(instances.length > 0, "No Wasm instance was made");
  const bytes = instances.reduce((sum, exports) => sum + exports.heapInUse(), 0);
  assert.strictEqual(bytes, 0, `The Wasm heap holds ${bytes} bytes ${when}`);
}

/** Time is counted in ticks, so that a process which is stalled for long loses only one. */
function within(ticks, promise, complaint) {
  return new Promise((resolve, reject) => {
    let left = ticks;
    const timer = setInterval(() => {
      if (--left > 0) return;
      clearInterval(timer);
      reject(new Error(complaint));
    }, TICK_MS);
    promise.then(resolve, reject).finally(() => clearInterval(timer));
  });
}

/** Returns the case's wire, fault and consumer. */
async function runCase(api, subjects, seed) {
  const random = seeded(Math.imul(seed, 0x2545f491));
  const subject = subjects[random(subjects.length)];
  const fault = randomFault(subject, random);
  const via = Object.keys(CONSUMERS)[random(4)];
  const options = { engine: random(4) === 0 ? "ts" : "wasm", wire: random(4) === 0 ? subject.wire : undefined };
  const source = new FaultySource(recut(fault.body, random), fault.ending);
  try {
    subject.truth ??= readTruth(api.createDecoder(REFERENCE), subject);
    // `tap` forwards a body to its end, even after an error frame.
    if (via === "tap" && fault.ending === "hang") source.ending = "close";
    const seen = await within(TICKS_TO_END, CONSUMERS[via](api, source, options, random), "The consumer never ended");
    options.to = seen.to;
    const arrived = api.createDecoder(REFERENCE);
    const items = arrived.push(fault.body.subarray(0, Math.min(fault.intact, seen.read)));
    checkLaws(seen, fault, subject.truth, { ...arrived.completion(), emitted: summarize(items).text });
    await within(TICKS_TO_RELEASE, source.released, "The source was not released");
  } catch (cause) {
    const around = JSON.stringify(fault.body.toString("latin1", Math.max(0, fault.intact - 200), fault.intact + 600));
    const what = `${fault.kind} at byte ${fault.intact} of ${subject.name}, via ${via} ${JSON.stringify(options)}`;
    throw new Error(`${cause.message}\nSeed ${seed}: ${what}, near ${around}`, { cause });
  }
  return `${subject.wire} ${fault.kind} ${via}`;
}

/** Injects one fault a seed into one of the subjects. Returns the combinations of wire, fault and consumer that ran. */
export async function fuzzPromises(api, subjects, cases, firstSeed = 1) {
  const covered = new Set();
  // A single case may run on the TS engine, and the heap check needs an instance.
  api.createDecoder({ engine: "wasm" }).cancel();
  for (let done = 0; done < cases; done += CASES_AT_ONCE) {
    const seeds = Array.from({ length: Math.min(CASES_AT_ONCE, cases - done) }, (_, at) => firstSeed + done + at);
    const results = await Promise.allSettled(seeds.map((seed) => runCase(api, subjects, seed)));
    const errors = results.flatMap((result) => result.reason ?? []);
    if (errors.length > 0) throw new AggregateError(errors, `${errors.length} cases fail. ${errors[0].message}`);
    checkHeapIsEmpty(`after seeds ${seeds[0]} to ${seeds.at(-1)}`);
    for (const { value } of results) covered.add(value);
  }
  return covered;
}
