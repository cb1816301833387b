import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createStage, DataFrame } from "../../bindings/frames/index.js";
import { replay } from "../../bindings/replay/index.js";
import { anthropicBody, block, messageEnd, messageStart } from "../support/events.js";
import { idle } from "../support/sources.js";
import { saying } from "./staged.js";

const AsyncFunction = (async () => {}).constructor;

test("the documented loop keeps speaking while a tool runs, and carries on after a cough", async () => {
  const [, example] = /```js\n(.*?)```/s.exec(readFileSync("docs/voice.md", "utf8"));
  const callThenFiller = anthropicBody(
    messageStart(),
    block(0, { type: "tool_use", id: "a", name: "lookup", input: { q: 1 } }),
    block(1, { type: "text" }, { type: "text_delta", text: "One moment" }),
    messageEnd("tool_use"),
  );
  const [replies, requests, spoken, recognizer] = [[callThenFiller, saying("It failed")], [], [], {}];
  let failTool;
  const scope = {
    createStage,
    DataFrame,
    replay,
    recognizer,
    callProvider: (messages) => replies[requests.push(messages) - 1],
    runTool: () => new Promise((_, reject) => (failTool = reject)),
    speaker: { say: (text) => spoken.push(text), stop: () => " moment".length },
    report: (error) => spoken.push(error),
  };
  new AsyncFunction(...Object.keys(scope), example.replace(/^import .*/gm, ""))(...Object.values(scope));

  await recognizer.onFinal("Hi").then(idle);
  expect(spoken.join("")).toBe("One moment");
  recognizer.onSpeechStart();
  failTool(new Error("offline"));
  await idle();
  expect(requests).toHaveLength(1);
  recognizer.onNoSpeech();
  await idle();
  expect(spoken.join("")).toBe("One momentIt failed");
  expect(requests[1].slice(1).flatMap(({ content }) => content)).toMatchObject([
    { type: "tool_use" },
    { text: "One" },
    { content: "Error: offline", is_error: true },
  ]);
});
