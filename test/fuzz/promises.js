import assert from "node:assert";
import { seeded } from "../support/random.js";
import { CONSUMERS, FaultySource } from "./consumers.js";
import { randomFault } from "./faults.js";
import { checkClean, checkLaws } from "./laws.js";
import { recut } from "./recut.js";
import { toBytes } from "./subjects.js";

/** Cases run side by side, so that they share a Wasm heap, and wait out the grace period of a source together. */
const CASES_AT_ONCE = 500;
const RELEASE_MS = 1000;
const END_MS = 20_000;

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

function within(milliseconds, promise, complaint) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(complaint)), milliseconds);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

function decode(api, bytes, ends) {
  const decoder = api.createDecoder({ engine: "ts", events: false });
  decoder.push(bytes);
  if (ends) decoder.end();
  return decoder.completion();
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
    subject.clean ??= decode(api, toBytes(subject.frames), true);
    if (subject.turn) checkClean(subject.clean, subject.turn);
    // `tap` forwards a body to its end, even after an error frame.
    if (via === "tap" && fault.ending === "hang") source.ending = "close";
    const seen = await within(END_MS, CONSUMERS[via](api, source, options, random), "The consumer never ended");
    options.to = seen.to;
    checkLaws(seen, fault, subject.clean, decode(api, fault.body.subarray(0, Math.min(fault.intact, seen.read))));
    await within(RELEASE_MS, source.released, "The source was not released");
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
