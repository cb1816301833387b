import assert from "node:assert";
import { blankMadeUp, numberMinted } from "../support/minted.js";
import { seeded } from "../support/random.js";
import { mutatedBody } from "./mutate.js";
import { recut } from "./recut.js";
import { toBytes } from "./subjects.js";

export const CASES_A_ROUND = 10;

const OPTIONS = [
  ...Array(8).fill({}),
  { events: false },
  { keepUnknown: false },
  { content: false },
  { thinkTags: true },
  ...["leading", "implied"].map((start) => ({ reasoningTags: { start } })),
  { reasoningTags: { tag: "reason", start: "anywhere" } },
  { thinkTags: false },
  { to: "openai-responses" },
  { choice: 1 },
  { limits: { contentBytes: 40 } },
  { limits: { frameBytes: 330 } },
  { limits: { parts: 3, depth: 4 } },
  { limits: { frameBytes: 65_700 } },
  ...[14, 24, 300].map((values) => ({ limits: { values } })),
  ...["openai-chat", "openai-responses", "anthropic", "gemini"].map((to) => ({ to })),
];

/** A chunk a frame, or chunks that each end in a carriage return, or chunks of any size. */
function chunksOf(frames, random) {
  const bytes = Buffer.concat(frames);
  const form = random(8);
  if (form === 0)
    return bytes
      .toString("latin1")
      .split(/(?<=\r)/)
      .map(toBytes);
  return form < 4 ? frames : recut(bytes, random);
}

/** Transcoded bytes as events, without what is made up anew on each run. Echoed escapes may differ in spelling. */
function transcodedEvents(outputs) {
  const lines = Buffer.concat(outputs).toString().split("\n");
  return lines.map((line) => (line.startsWith("data: {") ? JSON.parse(line.slice(6), blankMadeUp) : line));
}

class Run {
  outputs = [];
  fed = 0;

  constructor(api, options, chunks) {
    this.options = options;
    this.chunks = chunks;
    this.sink = options.to ? api.createTranscoder(options) : api.createDecoder(options);
  }

  /** Returns false after the last chunk. */
  step() {
    const chunk = this.chunks[this.fed++];
    this.outputs.push(chunk ? this.sink.push(chunk) : this.sink.end());
    return chunk !== undefined;
  }

  result() {
    const output = this.options.to ? transcodedEvents(this.outputs) : this.outputs.flat();
    return numberMinted({ output, completion: this.sink.completion() });
  }
}

/** Interleaves some mutated streams on the Wasm engine, and holds each to the TS engine fed in one piece. */
export function fuzzRound(api, seed) {
  const random = seeded(Math.imul(seed, 0x2545f491));
  const runs = Array.from({ length: CASES_A_ROUND }, () => {
    const options = { ...OPTIONS[random(OPTIONS.length)], engine: "wasm" };
    return new Run(api, options, chunksOf(mutatedBody(random), random));
  });
  for (const open = [...runs]; open.length > 0; ) {
    const at = random(open.length);
    if (random(40) === 0) open[at].sink.completion();
    if (!open[at].step()) open.splice(at, 1);
  }
  for (const run of runs) {
    const reference = new Run(api, { ...run.options, engine: "ts" }, [Buffer.concat(run.chunks)]);
    while (reference.step());
    const result = run.result();
    try {
      assert.deepStrictEqual(result, reference.result());
      assert.deepStrictEqual(
        result.completion.errors.filter((error) => error.code === "engine"),
        [],
      );
    } catch (cause) {
      const body = JSON.stringify(
        reference.chunks[0].toString("latin1").replace(/z{99,}/g, (run) => `<${run.length} z>`),
      );
      throw new Error(`Seed ${seed}, options ${JSON.stringify(run.options)}, body ${body}`, { cause });
    }
  }
}
