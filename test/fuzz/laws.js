// What must hold whatever the fault. `clean` is the undamaged stream's message, and `arrived` a snapshot of that
// stream from just before the fault, with the text that it had `emitted`.
import assert from "node:assert";
import { toBytes } from "./subjects.js";

const COUNTS = ["inputTokens", "outputTokens"];

const partsOf = ({ choice }, type) => choice.filter((part) => part.type === type);
const textOf = (completion) =>
  partsOf(completion, "text")
    .map((part) => part.text)
    .join("");
const reasoningOf = (completion) =>
  partsOf(completion, "reasoning")
    .flatMap((part) => part.content.map((piece) => piece.text ?? ""))
    .join("");
const callsOf = (completion) => partsOf(completion, "tool-call");

/** A transcoder may give a call another id, so a client's calls are compared without. */
const action = ({ function: called }) => JSON.stringify([called.name, called.arguments]);
const identity = (call) => `${call.provider?.callId} ${action(call)}`;

function assertAmong(calls, allowed, describe, law) {
  const left = allowed.map(describe);
  for (const call of calls.map(describe)) {
    assert(left.includes(call), `${law}: ${call}`);
    left.splice(left.indexOf(call), 1);
  }
}

/** Holds the decoder's reading of an undamaged synthetic stream to the turn that was written. */
function checkClean(clean, { reasoning, text, calls }) {
  assert.deepStrictEqual(
    [clean.status, reasoningOf(clean), textOf(clean), callsOf(clean).map(action)],
    [
      "complete",
      reasoning.join(""),
      text.join(""),
      calls.map(({ name, fragments }) =>
        action({ function: { name, arguments: JSON.parse(fragments.join("") || "{}") } }),
      ),
    ],
  );
}

/** The undamaged stream's message, and whether no report of its usage is lower than an earlier one. */
export function readTruth(decoder, { frames, turn }) {
  const reports = frames.flatMap((frame) => {
    decoder.push(toBytes(frame));
    return (/"usage\w*": ?\{/.test(frame) && decoder.completion().usage) || [];
  });
  decoder.end();
  const clean = decoder.completion();
  if (turn) checkClean(clean, turn);
  const grows = (usage, at) => at === 0 || COUNTS.every((count) => usage[count] >= reports[at - 1][count]);
  return { clean, usageGrows: [...reports, clean.usage ?? []].flat().every(grows) };
}

function checkCalls({ completion, calls }, clean) {
  assertAmong(callsOf(completion), callsOf(clean), identity, "A delivered call is not in the undamaged stream");
  assertAmong(calls, callsOf(completion), action, "The consumer got a call that the message lacks");
}

function checkSuccess({ completion, succeeded }, fault, clean, arrived) {
  const { status, errors } = completion;
  assert.notStrictEqual(status, "streaming", "The stream has not ended");
  assert(!errors.some((error) => error.code === "engine"), "The engine failed");
  assert(!succeeded || status === "complete", `The consumer saw success, but the stream is ${status}`);
  if (status === "cancelled") return;
  assert.strictEqual(
    errors.some((error) => error.fatal),
    status !== "complete",
    "The errors contradict the status",
  );
  if (status !== "complete") return;
  assert(fault.mayComplete, "Success without the end signal");
  if (fault.kind === "error") assert(arrived.status === "complete" || fault.isTorn, "Success after an error frame");
  if (fault.kind !== "damage" || fault.isGarbled || errors.length > 0) return;
  const content = (message) => [textOf(message), callsOf(message).map(identity)];
  assert.deepStrictEqual(content(completion), content(clean), "Content was lost with no error");
}

/** A later frame may restate text, or report less usage. What the undamaged stream does not keep need not be kept. */
function checkKept({ completion, text, sawAll, forwarded, read }, fault, truth, arrived) {
  const { clean } = truth;
  // On Responses a closed item replaces its deltas, even if its text has an invalid byte.
  const mayGarble = fault.isGarbled && clean.wire === "openai-responses";
  const lasting = (of) => (!mayGarble && of(clean).startsWith(of(arrived)) ? of(arrived) : "");
  assert(textOf(completion).startsWith(lasting(textOf)), "Text that had arrived is lost");
  assert(reasoningOf(completion).startsWith(lasting(reasoningOf)), "Reasoning that had arrived is lost");
  assertAmong(callsOf(arrived), callsOf(completion), identity, "A call that had arrived is lost");
  // A garbled frame may report any usage.
  for (const count of arrived.usage && !fault.isGarbled ? COUNTS : []) {
    const least = truth.usageGrows ? arrived.usage[count] : 0;
    assert(completion.usage?.[count] >= least, `${count} that had arrived are lost`);
  }
  // The stage puts white space between passages.
  const [shown, due] = [text ?? "", arrived.emitted].map((words) => words.replace(/\s+/g, ""));
  if (sawAll) assert(shown.startsWith(due), "Text that had arrived did not reach the consumer");
  if (forwarded) assert(forwarded.equals(fault.body.subarray(0, read)), "The forwarded bytes differ");
}

export function checkLaws(seen, fault, truth, arrived) {
  checkCalls(seen, truth.clean);
  checkSuccess(seen, fault, truth.clean, arrived);
  checkKept(seen, fault, truth, arrived);
}
