import { expect, test } from "vitest";
import { replay } from "../../bindings/replay/index.js";
import { callParts, ofType } from "../support/parts.js";
import { WIRES } from "../support/synthetic.js";
import { validate } from "../support/validators.js";
import { SimulatedCall } from "./simulated-call.js";

const CALLS_A_WIRE = Number(process.env.DELTAFOLD_CALLS ?? 40);

const repliesOf = (history) => history.flatMap((turn) => turn.completion ?? []);
const textOf = ({ choice }) =>
  ofType(choice, "text")
    .map((part) => part.text)
    .join("");

function expectHistoryIsWhatWasHeard({ stage, speech, signs, wire }) {
  const recorded = repliesOf(stage.history).map(textOf).filter(Boolean);
  const heard = speech.map(({ text }) => text.replaceAll(" ", "").replace(/\p{Surrogate}$/u, "")).filter(Boolean);
  if (!signs || !["anthropic", "bedrock"].includes(wire)) return expect(recorded).toEqual(heard);
  // Signed reasoning binds the turns before it, so those may keep more than was heard, but never less.
  let at = 0;
  for (const text of recorded) if (at < heard.length && text.startsWith(heard[at])) at++;
  expect(heard.slice(at)).toEqual([]);
}

function expectLaws(call, otherWire) {
  const { history } = call.stage;
  expectHistoryIsWhatWasHeard(call);

  for (const { history: sent, userSpeaking } of call.requests) {
    const last = sent.at(-1);
    expect([userSpeaking, last.role === "user" || last.results?.length > 0]).toEqual([false, true]);
  }
  for (const wire of [call.wire, otherWire]) {
    for (const turns of [...call.requests.map((request) => request.history), history]) {
      validate(replay(turns, { wire }).messages, { wire });
    }
  }

  expect(history.flatMap(({ text }) => (text?.startsWith("Words") ? text : []))).toEqual(call.said);
  expect(repliesOf(history).flatMap((reply) => callParts(reply).map(({ id }) => id))).toEqual(call.callsRead);
  expect(call.errors.length).toBeGreaterThanOrEqual(call.failures);

  // The last request saw all that the user said. It was answered in full, or its failure was reported.
  expect(call.requests.at(-1).history.map((turn) => turn.text)).toContain(call.said.at(-1));
  if (call.lastFailed) return expect(call.errors).not.toEqual([]);
  const answer = repliesOf(history.slice(call.requests.at(-1).history.length))[0];
  expect([answer.status, textOf(answer).slice(0, 2)]).toEqual(["complete", "So"]);
}

test.each(WIRES)("simulated calls on %s replay, hold what was heard and answer every turn", async (wire) => {
  const totals = { cuts: 0, resumes: 0, errors: 0, calls: 0 };
  for (let seed = 1; seed <= CALLS_A_WIRE; seed++) {
    const call = new SimulatedCall(wire, seed * 101 + WIRES.indexOf(wire), { signs: seed % 3 === 0 });
    try {
      await call.run(() => expectHistoryIsWhatWasHeard(call));
      expectLaws(call, WIRES[seed % WIRES.length]);
    } catch (error) {
      throw new Error(`Seed ${seed} broke a law`, { cause: error });
    }
    const { history } = call.stage;
    totals.cuts += repliesOf(history).filter(({ status }) => status === "cancelled").length;
    totals.resumes += history.filter(({ text }) => text?.startsWith("[stage/resume]")).length;
    totals.errors += call.errors.length;
    totals.calls += call.callsRead.length;
  }
  expect(Object.keys(totals).filter((name) => totals[name] === 0)).toEqual([]);
});
