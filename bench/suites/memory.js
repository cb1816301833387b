import { equal } from "node:assert";
import { setImmediate } from "node:timers/promises";
import { tap } from "../../dist/gateway.js";
import { createDecoder } from "../../dist/index.js";
import { cutEvery } from "../../test/support/bodies.js";
import { round } from "../lib/measure.js";
import { collectGarbage, heldBytes, MIB } from "../lib/memory.js";
import { syntheticStream, syntheticTurn } from "../lib/workloads.js";

export const title = "Memory";

const OPEN_STREAMS = 10_000;

async function resident() {
  await collectGarbage();
  return round(process.memoryUsage.rss() / MIB);
}

/** Measured with every stream in the middle of a frame. The content so far is counted too. */
async function bytesPerOpenStream(engine) {
  const variants = Array.from({ length: 100 }, (_, seed) => ({
    chunks: cutEvery(syntheticStream("openai-chat", "text", 40, seed).bytes, 500),
    text: syntheticTurn("text", 40, seed).text.join(""),
  }));
  const before = await heldBytes();
  const decoders = Array.from({ length: OPEN_STREAMS }, () => createDecoder({ engine }));
  const feed = (from, to) => {
    for (let at = from; at < to; at++) {
      for (const [index, decoder] of decoders.entries()) decoder.push(variants[index % 100].chunks[at] ?? "");
    }
  };
  feed(0, 20);
  const bytes = (await heldBytes()) - before;
  feed(20, 40);
  for (const [index, decoder] of decoders.entries()) {
    const { status, choice } = decoder.completion();
    equal(`${decoder.engine} ${status} ${choice[0].text}`, `${engine} complete ${variants[index % 100].text}`);
  }
  return round(bytes / OPEN_STREAMS);
}

/** In turn, a stream ends, is cancelled, or is abandoned. */
async function residentOverStreams() {
  const { bytes } = syntheticStream("openai-chat", "text", 8);
  const samples = [];
  for (let count = 1; count <= 1_000_000; count++) {
    const decoder = createDecoder();
    decoder.push(count % 3 === 0 ? bytes : bytes.subarray(0, 1500));
    if (count % 3 === 1) decoder.cancel();
    if (count % 100 === 0) await setImmediate();
    if (count % 250_000 === 0) samples.push(await resident());
  }
  return samples.join(", ");
}

async function residentOverTap() {
  const { frames } = syntheticStream("openai-chat", "text", 50);
  const deltas = Buffer.concat(frames.slice(1, -3));
  const meter = tap({ content: false });
  const drained = meter.readable.pipeTo(new WritableStream());
  const writer = meter.writable.getWriter();
  const samples = [];
  while (samples.length < 4) {
    for (let sent = 0; sent < 250e6; sent += deltas.length) await writer.write(deltas);
    samples.push(await resident());
  }
  await writer.write(Buffer.concat(frames.slice(-3)));
  await Promise.all([writer.close(), drained]);
  equal((await meter.completion).status, "complete");
  return samples.join(", ");
}

export async function* rows() {
  for (const engine of ["wasm", "ts"]) {
    yield {
      measure: `Bytes a stream with 10,000 open and interleaved, ${engine}`,
      result: await bytesPerOpenStream(engine),
    };
  }
  yield {
    measure: "Resident MiB at each quarter of 1 GB through `tap({ content: false })`",
    result: await residentOverTap(),
  };
  yield { measure: "Resident MiB at each quarter of a million streams", result: await residentOverStreams() };
}
