import { createTranscoder, openExchange } from "../../dist/gateway.js";
import { HAND_ROLLED } from "../contenders/hand-rolled-transcoder.js";
import { ANSWERS, DIRECTIONS, framesOf, readAnswer, requestOf } from "../lib/exchanges.js";
import { race, round } from "../lib/measure.js";
import { readableOf } from "../lib/workloads.js";

export const title = "A 400 KB request in and 600 deltas back, one frame a chunk, in process (µs an exchange)";

const HEAD = { status: 200, headers: { "content-type": "text/event-stream" } };
const ignore = () => {};

function transcodeAll(transcoder, frames) {
  const chunks = frames.map((frame) => transcoder.push(frame));
  chunks.push(transcoder.end());
  return chunks;
}

function pushToResponder({ body, createResponder }, frames) {
  const chunks = [];
  const write = (bytes) => chunks.push(bytes);
  const responder = createResponder(HEAD, { writeHead: ignore, write, end: write });
  for (const frame of frames) responder.push(frame);
  responder.end();
  return { body, chunks };
}

/** A pulled `ReadableStream`, as `respond` has it, which spares the queues of the usual `TransformStream`. */
function respondThrough(transcoder, upstream) {
  const reader = upstream.body.getReader();
  const pull = async (controller) => {
    while (true) {
      const { done, value } = await reader.read();
      const bytes = done ? transcoder.end() : transcoder.push(value);
      if (bytes.length > 0) controller.enqueue(bytes);
      if (done) controller.close();
      if (done || bytes.length > 0) return;
    }
  };
  return new Response(new ReadableStream({ pull }, { highWaterMark: 0 }), HEAD);
}

async function readThrough(body, respond, frames) {
  const reader = (await respond(new Response(readableOf(frames), HEAD))).body.getReader();
  const chunks = [];
  for (let read = await reader.read(); !read.done; read = await reader.read()) chunks.push(read.value);
  return { body, chunks };
}

/** For each call that is timed: the hand-rolled code, deltafold on an engine, and the I/O that both must do. */
function callsOf(direction, frames) {
  const { from, path, target } = direction;
  const request = requestOf(direction);
  const { translate, openTranscoder } = HAND_ROLLED[from];
  const translation = (engine) => openExchange(request, { path, engine }).translate(target);
  const passing = { push: (chunk) => chunk, end: () => new Uint8Array(0) };
  return {
    "`openExchange`, `translate`, `createResponder`": {
      loop: () => ({ body: translate(request, target.model), chunks: transcodeAll(openTranscoder(), frames) }),
      on: (engine) => () => pushToResponder(translation(engine), frames),
    },
    "`openExchange`, `translate`, `respond`": {
      loop: () =>
        readThrough(translate(request, target.model), (upstream) => respondThrough(openTranscoder(), upstream), frames),
      on: (engine) => () => {
        const { body, respond } = translation(engine);
        return readThrough(body, respond, frames);
      },
      floors: { streams: () => readThrough(request, (upstream) => respondThrough(passing, upstream), frames) },
    },
    "`createTranscoder`: the answer alone": {
      loop: () => ({ chunks: transcodeAll(openTranscoder(), frames) }),
      on: (engine) => () => ({ chunks: transcodeAll(createTranscoder({ to: from, engine }), frames) }),
    },
  };
}

export async function* rows({ seconds }) {
  for (const [name, direction] of Object.entries(DIRECTIONS)) {
    const view = ({ body, chunks }) => ({
      request: body && JSON.parse(new TextDecoder().decode(body)),
      answer: readAnswer(chunks, direction.from),
    });
    for (const answer of direction.from === "anthropic" ? ["text", "a call with code"] : ["text, then a call"]) {
      const calls = callsOf(direction, framesOf(direction, ANSWERS[answer]));
      for (const [call, { loop, on, floors }] of Object.entries(calls)) {
        const times = await race({ loop, wasm: on("wasm"), ts: on("ts") }, { seconds, view, floors });
        const micros = (contender) => (contender in times ? round(times[contender] * 1000) : "");
        yield {
          direction: name,
          answer,
          call,
          "hand-rolled": micros("loop"),
          Wasm: micros("wasm"),
          "speed-up": round(times.loop / times.wasm),
          TS: micros("ts"),
          "web streams alone": micros("streams"),
        };
      }
    }
  }
}
