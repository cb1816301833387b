// A seeded, synthetic conversation is run once for every microtask at which an interrupt could land in it.

import { expect, test } from "vitest";
import { createStage } from "../../bindings/frames/index.js";
import { createDecoder } from "../../bindings/index.js";
import { replay } from "../../bindings/replay/index.js";
import { concat, syntheticBody, syntheticChunks } from "../support/bodies.js";
import { ofType } from "../support/parts.js";
import { seeded } from "../support/random.js";
import { idle } from "../support/sources.js";
import { WIRES } from "../support/synthetic.js";
import { validate } from "../support/validators.js";
import { custom, event, result, user } from "./support.js";

const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8];
const PIECES = ["Well", " ", "😀", ", é", "\n"];
const LAST_WORDS = "Done";

function scenarioOf(wire, seed) {
  const random = seeded(seed * WIRES.length + WIRES.indexOf(wire));
  const some = (most, make) => Array.from({ length: random(most + 1) }, (_, index) => make(index));
  // The last seed says enough to fill the lane.
  const filler = seed === SEEDS.at(-1) ? Array(70).fill("a") : [];
  const frames = syntheticChunks(wire, {
    reasoning: ["Hm", "."],
    signature: "c2lnbmVk",
    text: [...some(4, () => PIECES[random(PIECES.length)]), ...filler],
    calls: some(3, (index) => ({ id: `call_${index}`, name: "lookup", fragments: ['{"q":', `${index}}`] })),
  });
  const fails = seed % 3 === 0;
  if (fails) frames.length = random(frames.length - 3);
  const chunks = [];
  while (frames.length > 0) chunks.push(concat(frames.splice(0, 1 + random(8))));
  return {
    wire,
    otherWire: WIRES[seed % WIRES.length],
    chunks,
    fails,
    readerPause: [0, 1, 9][random(3)],
    readerStalls: filler.length > 0 || random(4) === 0,
    answersCalls: random(3) > 0,
    heardChars: random(4) === 0 ? undefined : random(6),
  };
}

/** Notes each chunk at the moment when the decoder takes it. */
function watchedSource(chunks, taken) {
  const read = async () => ({
    done: taken.length === chunks.length,
    get value() {
      return chunks[taken.push(chunks[taken.length]) - 1];
    },
  });
  return { getReader: () => ({ read, cancel: async () => {}, releaseLock() {} }) };
}

async function ticks(count) {
  for (let tick = 0; tick < count; tick++) await undefined;
}

/** Interrupts after `point` microtasks, or when nothing more happens if `point` is `undefined`. */
async function play(scenario, point) {
  const run = { taken: [], requests: [], frames: [], answered: [], errors: [] };
  const stage = createStage({
    generate: (history) =>
      run.requests.push(history) === 1
        ? watchedSource(scenario.chunks, run.taken)
        : syntheticBody(scenario.wire, { text: [LAST_WORDS] }),
    onError: (error) => error.completion && run.errors.push(error),
  });
  async function read() {
    for await (const frame of stage.frames) {
      run.frames.push(frame);
      const id = frame.frame?.toolCall?.id;
      if (id && scenario.answersCalls) {
        run.answered.push(id);
        await stage.send(result("context", id, `answer to ${id}`));
      }
      await ticks(scenario.readerPause);
    }
  }
  const earlyReader = !scenario.readerStalls && read();
  for (const frame of [user("Hi"), event("context", "before")]) void stage.send(frame);
  await (point === undefined ? idle() : ticks(point));

  run.progress = [run.taken.length, run.frames.length, run.errors.length, stage.history.length];
  stage.interrupt({ heardChars: scenario.heardChars });
  run.interrupted = stage.history;
  for (const frame of [custom("after"), event("context", "after")]) void stage.send(frame);
  const reader = earlyReader || read();
  await idle();
  await stage.send(user("Go on")).then(idle);
  stage.close();
  await reader;
  return { ...run, history: stage.history };
}

const textOf = (choice) => choice.map((part) => part.text ?? "").join("");
const labelOf = ({ frame, transcript, value }) =>
  frame?.toolCall?.id ?? frame?.type ?? value ?? (transcript.final ? "final" : "partial");

/** What a plain decoder makes of the chunks that the stage had taken. */
function reference({ chunks }, { taken, errors }) {
  const decoder = createDecoder();
  for (const chunk of taken) decoder.push(chunk);
  if (errors.length > 0 && taken.length === chunks.length) decoder.end();
  decoder.cancel();
  return decoder.completion().choice;
}

function expectLaws(scenario, run) {
  const decoded = reference(scenario, run);
  const recorded = run.interrupted.find((turn) => turn.role === "assistant")?.completion.choice ?? [];
  const calls = ofType(decoded, "tool-call");
  const labels = run.frames.map(labelOf);
  const marker = labels.indexOf("after");
  const before = labels.slice(0, marker);

  // No whole call is lost or emitted twice, and each is recorded with its reasoning.
  const emitted = run.frames.flatMap(({ frame }) => (frame?.toolCall ? { type: "tool-call", ...frame.toolCall } : []));
  expect([emitted, ofType(recorded, "tool-call")]).toEqual([calls, calls]);
  if (calls.length > 0) expect(ofType(recorded, "reasoning")).toEqual(ofType(decoded, "reasoning"));

  // Only calls come through the flush, but for one frame that may already have been handed over.
  expect(before.slice(run.progress[1] + 1).filter((label) => !label.startsWith("call_"))).toEqual([]);
  // Frames sent after the interrupt survive, and nothing of the old generation follows them.
  expect(labels.slice(marker)).toEqual(["after", "generation-started", "partial", "final", "generation-finished"]);
  if (scenario.fails) expect(before.filter((label) => ["final", "generation-finished"].includes(label))).toEqual([]);
  else expect(run.errors).toEqual([]);

  // Inputs survive.
  const said = run.history.filter((turn) => turn.role === "user").map((turn) => turn.text);
  expect(said).toEqual(["Hi", "[door/bell] before", "[door/bell] after", "Go on"]);
  expect(run.history.flatMap((turn) => turn.results ?? []).map(({ toolCallId }) => toolCallId)).toEqual(run.answered);

  // Every request that the stage made, and the next one, is valid at home and abroad.
  for (const wire of [scenario.wire, scenario.otherWire]) {
    for (const turns of [...run.requests, run.history]) validate(replay(turns, { wire }).messages, { wire });
  }

  // The text is what was heard.
  const text = textOf(recorded);
  const read = run.frames.slice(0, marker).findLast((frame) => frame.transcript)?.transcript.text ?? "";
  const wellFormedPrefix = (whole) => whole.slice(0, scenario.heardChars).replace(/\p{Surrogate}$/u, "");
  if (scenario.heardChars === undefined) expect(text).toBe(read);
  else
    expect([text.startsWith(wellFormedPrefix(read)), wellFormedPrefix(textOf(decoded)).startsWith(text)]).toEqual([
      true,
      true,
    ]);
  expect(text.isWellFormed()).toBe(true);
}

test.each(WIRES.flatMap((wire) => SEEDS.map((seed) => [wire, seed])))(
  "an interrupt at any point keeps the laws on %s with seed %d",
  async (wire, seed) => {
    const scenario = scenarioOf(wire, seed);
    const atRest = await play(scenario);
    expectLaws(scenario, atRest);
    if (!scenario.readerStalls) expect(atRest.errors).toHaveLength(scenario.fails ? 1 : 0);
    for (let point = 0, rested = 0; rested < 20; point++) {
      const run = await play(scenario, point);
      expectLaws(scenario, run);
      if (String(run.progress) === String(atRest.progress)) rested++;
    }
  },
);
