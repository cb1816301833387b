import { deepStrictEqual } from "node:assert";

/** A timed batch is at least this long, so that the clock's resolution does not matter. */
const BATCH_MS = 8;
const MIN_ROUNDS = 5;
/** Code that runs once a stream needs thousands of streams before the JIT is done with it. */
const WARM_RUNS = 5000;
const MAX_WARM_MS = 1000;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function timeBatch(run, repeats) {
  const start = performance.now();
  for (let repeat = 0; repeat < repeats; repeat++) {
    const result = run();
    if (result instanceof Promise) await result;
  }
  return (performance.now() - start) / repeats;
}

async function warmUp(run, milliseconds) {
  let each;
  const start = performance.now();
  for (
    let runs = 0;
    performance.now() - start < (runs < WARM_RUNS ? Math.max(milliseconds, MAX_WARM_MS) : milliseconds);
    runs++
  ) {
    each = await timeBatch(run, 1);
  }
  return Math.ceil(BATCH_MS / Math.max(each, 0.001));
}

/**
 * Checks that all contenders return the same, then runs them in turns, so that the machine's moods fall on all alike.
 * Returns each one's median milliseconds a run. `view` reduces a result to what is compared, outside the timing.
 * `floors` run in the same turns but do other work, such as only reading the input, so their results are not compared.
 */
export async function race(contenders, { seconds, view = (result) => result, floors = {}, rounds = MIN_ROUNDS }) {
  const entries = Object.entries({ ...contenders, ...floors }).map(([name, run]) => ({ name, run, times: [] }));
  const expected = view(await entries[0].run());
  for (const entry of entries) {
    const { name, run } = entry;
    if (name in contenders) deepStrictEqual(view(await run()), expected, `${name} disagrees with ${entries[0].name}`);
    entry.repeats = await warmUp(run, (seconds * 400) / entries.length);
  }
  const end = performance.now() + seconds * 1000;
  for (let round = 0; round < rounds || performance.now() < end; round++) {
    for (const turn of entries.keys()) {
      const { run, repeats, times } = entries[(turn + round) % entries.length];
      times.push(await timeBatch(run, repeats));
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)]));
}

export const round = (value) => Number(value.toPrecision(3));
export const nanosEach = (milliseconds, count) => round((milliseconds * 1e6) / count);
