import { openExchange } from "../../dist/gateway.js";
import { concat, cutEvery } from "../../test/support/bodies.js";
import { ANSWERS, framesOf, readAnswer } from "../lib/exchanges.js";
import { race, round } from "../lib/measure.js";
import { heldBytes } from "../lib/memory.js";
import { agentConversation, requestBytes, SIZES } from "../lib/requests.js";

export const title = "One upstream and its answer of 600 deltas, for a client on its own wire and for one on another";

const OPEN_ANSWERS = 2000;
const HEAD = { status: 200, headers: { "content-type": "text/event-stream" } };
const CONVERSATION = agentConversation(SIZES["80 turns"]);
const PATHS = { "openai-chat": "/v1/chat/completions", anthropic: "/v1/messages" };
const UPSTREAMS = [
  { target: { wire: "openai-chat", model: "gpt-4.1" }, other: "anthropic" },
  { target: { wire: "anthropic", model: "claude-sonnet-4-5" }, other: "openai-chat" },
];
const ignore = () => {};

/** Both clients get usage, so that their answers are equal. */
function translator(wire, target) {
  const body = JSON.parse(new TextDecoder().decode(requestBytes(wire, CONVERSATION)));
  if (wire === "openai-chat") body.stream_options = { include_usage: true };
  const request = new TextEncoder().encode(JSON.stringify(body));
  return () => openExchange(request, { path: PATHS[wire] }).translate(target);
}

function answer({ createResponder }, chunks, write) {
  const responder = createResponder(HEAD, { writeHead: ignore, write, end: write });
  for (const chunk of chunks) responder.push(chunk);
  return responder;
}

function exchange(wire, translate, chunks) {
  const written = [];
  answer(translate(), chunks, (bytes) => written.push(bytes)).end();
  return { wire, written };
}

/** With every answer halfway. */
async function bytesPerOpenAnswer(translate, chunks) {
  const translation = translate();
  const before = await heldBytes();
  const open = Array.from({ length: OPEN_ANSWERS }, () =>
    answer(translation, chunks.slice(0, chunks.length / 2), ignore),
  );
  const bytes = (await heldBytes()) - before;
  for (const responder of open) responder[Symbol.dispose]();
  return round(bytes / OPEN_ANSWERS);
}

export async function* rows({ seconds }) {
  const view = ({ wire, written }) => readAnswer(written, wire);
  for (const { target, other } of UPSTREAMS) {
    const [same, across] = [target.wire, other].map((wire) => translator(wire, target));
    // Wasm memory never shrinks, so it is grown before anything is measured.
    await bytesPerOpenAnswer(across, framesOf({ target }, ANSWERS.text));
    for (const [name, turn] of Object.entries(ANSWERS)) {
      const frames = framesOf({ target }, turn);
      for (const [cut, chunks] of Object.entries({ "a frame": frames, "4 KB": cutEvery(concat(frames), 4096) })) {
        const time = async (own, foreign) => {
          const contenders = {
            same: () => exchange(target.wire, own, chunks),
            across: () => exchange(other, foreign, chunks),
          };
          const times = await race(contenders, { seconds, view });
          return `${round(times.same * 1000)} / ${round(times.across * 1000)}`;
        };
        const translations = [same(), across()];
        yield {
          upstream: target.wire,
          answer: name,
          chunk: cut,
          "µs an exchange of 400 KB, same / across": await time(same, across),
          "µs for the answer alone": await time(...translations.map((translation) => () => translation)),
          "bytes an open answer": `${await bytesPerOpenAnswer(same, chunks)} / ${await bytesPerOpenAnswer(across, chunks)}`,
        };
      }
    }
  }
}
