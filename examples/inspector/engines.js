import { createDecoder } from "deltafold";
import { numeral } from "./dom.js";
import { inspect } from "./inspect.js";

const ROUNDS = 9;
const BATCH_MS = 30;
/** Below this many items, the time goes to setting a decoder up. */
const MIN_ITEMS = 100;

function microsPerRun(run) {
  const start = performance.now();
  let runs = 0;
  for (; performance.now() - start < BATCH_MS; runs++) run();
  return ((performance.now() - start) * 1000) / runs;
}

/** Minted call ids differ from run to run. */
const contentOf = ({ choice }) => JSON.stringify(choice.map((part) => part.function ?? part));

/** Times the engines in turns on the whole stream, or says why that would show nothing. */
export async function compareEngines(stream, wire) {
  const { completion, items, engine } = inspect(stream, { wire });
  if (completion.status !== "complete") return "Not measured: this stream did not complete.";
  if (engine !== "wasm") return "Not measured: Wasm cannot start in this browser.";
  if (stream.pieces.some(({ event }) => event !== undefined)) {
    return "Not measured: a log's events are already parsed, so both engines do the same work.";
  }
  const bytes = new Uint8Array(await new Blob(stream.pieces.map((piece) => piece.bytes)).arrayBuffer());
  const runs = ["wasm", "ts"].map((engine) => () => {
    const decoder = createDecoder({ wire, engine });
    decoder.push(bytes);
    decoder.end();
    return decoder.completion();
  });
  if (new Set(runs.map((run) => contentOf(run()))).size > 1) return "Not measured: the engines disagree.";

  const rounds = [];
  while (rounds.length < ROUNDS) {
    await new Promise((resolve) => setTimeout(resolve));
    rounds.push(runs.map(microsPerRun));
  }
  const [wasm, ts] = [0, 1].map((index) => rounds.map((times) => times[index]).sort((a, b) => a - b)[ROUNDS >> 1]);
  const times = `Wasm ${Math.ceil(wasm)} µs, TS ${Math.ceil(ts)} µs for ${numeral(items.length)} items`;
  if (items.length < MIN_ITEMS) return `${times}. That is too short to compare: most of it is set-up.`;
  if (completion.wire === "bedrock") return `${times}. Bedrock has no fast path, so both do the same work.`;
  return `${times}: Wasm is ${(ts / wasm).toFixed(1)}× as fast.`;
}
