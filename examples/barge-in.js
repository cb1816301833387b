// A user talks over the agent. The history keeps only what was heard, and the next request is still valid.
import { createStage } from "deltafold/frames";
import { writeRequest } from "deltafold/request";
import { hostFor, post } from "./support/hosts.js";

const host = await hostFor("anthropic", "ANTHROPIC", [
  { text: "Once upon a time, a very long story began, and it went on and on.".split(/(?= )/), pauseMs: 20 },
  { text: ["They lived ", "happily."] },
]);

const stage = createStage({
  generate: (history, signal) =>
    post(host, writeRequest({ turns: history, stream: true }, { wire: host.wire, model: host.model }), signal),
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
