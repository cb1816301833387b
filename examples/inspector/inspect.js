// What the page shows, as plain data.
import { createDecoder } from "deltafold";
import { createLiveArguments } from "deltafold/partial";

const MAX_EVENTS = 1000;
const RACE_ROUNDS = 9;
const BATCH_MS = 30;

function describePart(part) {
  if (part.type === "text") return [part.additionalParams?.refusal ? "refusal" : "text", part.text];
  if (part.type === "tool-call") return [`call ${part.function.name}`, part.function.argumentsJson];
  const pieces = part.content.map((piece) => (piece.text ?? `(${piece.type})`) + (piece.signature ? " (signed)" : ""));
  return ["reasoning", pieces.join("\n")];
}

/** Decodes the first `length` bytes. Short of the whole body, the stream is still open. */
export function inspect(bytes, length, wire) {
  const decoder = createDecoder({ wire, keepUnknown: true });
  const items = decoder
    .push(bytes.subarray(0, length))
    .concat(length > 0 && length === bytes.length ? decoder.end() : []);
  const completion = decoder.completion();
  decoder.cancel();

  const live = createLiveArguments();
  for (const item of items) live.push(item);
  const undelivered = [...live.calls.values()].filter((call) => call.status !== "delivered");
  const events = items.slice(0, MAX_EVENTS).map(({ type, ...fields }) => [type, JSON.stringify(fields)]);
  if (items.length > MAX_EVENTS) events.push(["…", `${items.length - MAX_EVENTS} more`]);
  const { status, model, usage, final } = completion;
  const tokens = usage && `${usage.inputTokens} tokens in, ${usage.outputTokens} out`;
  return {
    completion,
    events,
    summary: [status, completion.wire, model, final?.finishReason, tokens, `${decoder.engine} engine`]
      .filter(Boolean)
      .join(" · "),
    message: [
      ...completion.choice.map(describePart),
      ...undelivered.map((call) => [`call ${call.name ?? ""} (${call.status})`, JSON.stringify(call.value) ?? ""]),
    ],
    errors: completion.errors.map((error) => [error.code, error.message]),
  };
}

function microsPerRun(run) {
  const start = performance.now();
  let runs = 0;
  for (; performance.now() - start < BATCH_MS; runs++) run();
  return ((performance.now() - start) * 1000) / runs;
}

/** Runs the engines in turns, once it is clear that they agree. */
export async function compareEngines(bytes, wire) {
  const runs = ["wasm", "ts"].map((engine) => () => {
    const decoder = createDecoder({ wire, engine });
    decoder.push(bytes);
    decoder.end();
    return decoder.completion();
  });
  const [one, other] = runs.map((run) => JSON.stringify(run().choice.map(describePart)));
  if (one !== other) throw new Error("The engines disagree");
  const rounds = [];
  while (rounds.length < RACE_ROUNDS) {
    await new Promise((resolve) => setTimeout(resolve));
    rounds.push(runs.map(microsPerRun));
  }
  const [wasm, ts] = [0, 1].map((index) => rounds.map((times) => times[index]).sort((a, b) => a - b)[RACE_ROUNDS >> 1]);
  return `Wasm ${wasm.toFixed(0)} µs, TS ${ts.toFixed(0)} µs: ${(ts / wasm).toFixed(1)}×`;
}
