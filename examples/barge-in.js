// A user talks over the agent. The history keeps only what was heard, and the next request is still valid.
// Name a host, as in `node examples/barge-in.js ollama/qwen3`, or none for a script.
import { createStage } from "deltafold/frames";
import { targetOf } from "deltafold/hosts";
import { writeRequest } from "deltafold/request";
import { scriptedTarget } from "./support/hosts.js";

const script = [
  { text: "Once upon a time, a very long story began, and it went on and on.".split(/(?= )/), pauseMs: 20 },
  { text: ["They lived ", "happily."] },
];
const [name] = process.argv.slice(2);
const target = name ? targetOf(name) : await scriptedTarget("anthropic", script);

const stage = createStage({
  generate(turns, signal) {
    const { url, headers, body } = writeRequest({ turns, stream: true }, target);
    return fetch(url, { method: "POST", headers, body: JSON.stringify(body), signal });
  },
  decode: { provider: target.provider },
  onError: (error) => {
    console.error(error.message);
    process.exitCode = 1;
    stage.close();
  },
});
const say = (text) =>
  stage.send({ type: "transcript", transcript: { role: "user", text, final: true, stable: text.length } });

await say("Tell me a long story.");
let hasBargedIn = false;
for await (const frame of stage.frames) {
  if (frame.type === "transcript" && frame.transcript.text.length > 30 && !hasBargedIn) {
    hasBargedIn = true;
    // Speech lags behind the text. A real speaker reports how far it got.
    // The hold keeps the agent quiet until the user's words come.
    stage.interrupt({ hold: true, heardChars: 16 });
    await say("Skip to the end.");
  }
  if (frame.type === "model" && frame.frame.type === "generation-finished") stage.close();
}

for (const { role, text, completion } of stage.history) {
  console.log(`${role}: ${text ?? completion.choice.map((part) => part.text ?? "").join("")}`);
}
