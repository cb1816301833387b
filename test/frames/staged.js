// A stage with scripted replies, and short ways to write them.
import { vi } from "vitest";
import { createStage } from "../../bindings/frames/index.js";
import { concat, syntheticBody, syntheticChunks } from "../support/bodies.js";
import { collect, idle } from "../support/sources.js";

export const calling = (...ids) => ids.map((id) => ({ id, name: "lookup", fragments: [`{"q":"${id}"}`] }));
export const saying = (...text) => syntheticBody("anthropic", { text });
export const asking = (...ids) => syntheticBody("anthropic", { calls: calling(...ids) });

/** A response that stalls before the two frames that end it. */
export function stalled(turn) {
  const chunks = syntheticChunks("anthropic", turn);
  const cancel = vi.fn();
  let body;
  const source = new ReadableStream({
    start(controller) {
      body = controller;
      body.enqueue(concat(chunks.slice(0, -2)));
    },
    cancel,
  });
  return { source, cancel, finish: () => body.enqueue(concat(chunks.slice(-2))) };
}

export function outline(history) {
  return history.map((turn) => {
    if (turn.role === "user") return turn.text;
    const parts = turn.completion.choice.map((part) => part.text ?? part.id ?? part.type);
    return [...parts, ...(turn.results ?? [])];
  });
}

/** A stage that answers with each of `replies` in turn. */
export function staged(replies, { read = true, ...options } = {}) {
  const [requests, signals, errors, frames] = [[], [], [], []];
  const stage = createStage({
    generate(history, signal) {
      signals.push(signal);
      const reply = replies[requests.push(outline(history)) - 1] ?? saying("Done");
      return typeof reply === "function" ? reply(signal) : reply;
    },
    onError: (error) => errors.push(error),
    ...options,
  });
  const reading = read && collect(stage.frames, frames);
  async function send(...sent) {
    for (const frame of sent) await stage.send(frame).then(idle);
  }
  return { stage, requests, signals, errors, frames, reading, send };
}
