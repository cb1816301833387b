import { describe, expect, test } from "vitest";
import { syntheticBody } from "../support/bodies.js";
import { callStart, chatBody, finish, says } from "../support/events.js";
import { idle } from "../support/sources.js";
import { asking, calling, outline, saying, staged, stalled } from "./staged.js";
import { event, result, user } from "./support.js";

const CONTINUE = expect.stringMatching(/^\[stage\/resume\] /);
const filler = () => syntheticBody("anthropic", { text: ["Let me check"], calls: calling("a") });
const answered = { toolCallId: "a", content: "A" };

describe("a hold", () => {
  test("keeps a result from starting a generation until the user has finished", async () => {
    const { stage, requests, send } = staged([asking("a")]);
    await send(user("Hi"));
    stage.interrupt({ hold: true });
    stage.interrupt();
    await send(result("respond", "a", "A"), user("Wai", false));
    expect(requests).toHaveLength(1);
    await send(user("Wait"));
    expect(requests.slice(1)).toEqual([["Hi", ["a", answered], "Wait"]]);
  });

  test("is not ended by speech that came before it", async () => {
    const { stage, requests, send } = staged([stalled({}).source]);
    await send(user("Hi"), user("And"));
    stage.interrupt({ hold: true });
    await idle();
    expect(requests).toHaveLength(1);
  });
});

describe.each([
  ["resume()", (stage) => stage.resume()],
  ["a blank transcript", (stage) => stage.send(user(" "))],
])("after a cough, %s", (_, resume) => {
  async function cough(replies, heard, ...during) {
    const run = staged(replies);
    await run.send(user("Hi"));
    run.stage.interrupt({ hold: true, ...heard });
    await run.send(...during);
    await resume(run.stage);
    await idle();
    return run;
  }

  test.each([
    ["a finished answer", () => saying("Once upon")],
    ["a running answer", () => stalled({ text: ["Once"] }).source],
  ])("asks once for the rest of %s", async (_, reply) => {
    const { stage, requests } = await cough([reply], { heardChars: 4 });
    await resume(stage);
    expect(requests.slice(1)).toEqual([["Hi", ["Once"], CONTINUE]]);
  });

  test("asks for the rest after an event too", async () => {
    const { requests } = await cough([saying("Once upon")], { heardChars: 4 }, event("context", "ring"));
    expect(requests.slice(1)).toEqual([["Hi", ["Once"], "[door/bell] ring", CONTINUE]]);
  });

  test("asks again if nothing was heard", async () => {
    expect((await cough([saying("Once")], { heardChars: 0 })).requests).toEqual([["Hi"], ["Hi"]]);
  });

  test("starts nothing if all was heard", async () => {
    expect((await cough([saying("Once")], {})).requests).toEqual([["Hi"]]);
  });

  test("starts what was waiting", async () => {
    const { requests } = await cough([asking("a")], {}, result("respond", "a", "A"));
    expect(requests.slice(1)).toEqual([["Hi", ["a", answered]]]);
  });

  test("waits for outstanding results, and so does later speech", async () => {
    const { requests, send } = await cough([filler()], { heardChars: 3 });
    await send(user("And"));
    expect(requests).toHaveLength(1);
    await send(result("context", "a", "A"));
    expect(requests.slice(1)).toEqual([["Hi", ["Let", "a", answered], "And"]]);
  });

  test("does not ask twice when the continuation is cut before it is heard", async () => {
    const { stage, requests } = await cough([saying("Once upon")], { heardChars: 4 });
    stage.interrupt({ hold: true, heardChars: 0 });
    await resume(stage);
    expect(requests.at(-1)).toEqual(["Hi", ["Once"], CONTINUE]);
    expect(requests).toHaveLength(3);
  });
});

test.each([
  [2, ["Hi", ["Let me check", "a", answered], ["It is"]]],
  [7, ["Hi", ["Let me check", "a", answered]]],
  [13, ["Hi", ["Let me", "a", answered]]],
  [Number.POSITIVE_INFINITY, ["Hi", ["a", answered]]],
])("%d unheard characters count back into a filler that is still playing", async (unheardChars, expected) => {
  const { stage, send } = staged([filler(), saying("It is 5")]);
  await send(user("Hi"), result("respond", "a", "A"));
  stage.interrupt({ unheardChars });
  expect(outline(stage.history)).toEqual(expected);
});

test.each([
  [{ heardChars: 3 }, "Ab."],
  [{ heardChars: 4 }, "Ab."],
  [{ heardChars: 5 }, "Ab.C"],
  [{ unheardChars: 1 }, "Ab.C"],
  [{}, "Ab.Cd"],
])("%j counts the transcript's added space, which the history lacks", async (heard, expected) => {
  const { stage, send } = staged([chatBody(says("Ab."), callStart(0, "a", "f", "{}"), says("Cd"), finish())]);
  await send(user("Hi"));
  stage.interrupt(heard);
  expect(stage.history[1].completion.choice.map((part) => part.text ?? "").join("")).toBe(expected);
});

test("heardChars of a generation that an interrupt has ended says nothing of one that is still unread", async () => {
  const { stage, send } = staged([saying("First"), saying("Second")], { read: false });
  await send(user("Hi"));
  for await (const frame of stage.frames) if (frame.transcript) break;
  stage.interrupt({ heardChars: 3 });
  await send(user("More"));
  stage.interrupt({ heardChars: 3 });
  expect(outline(stage.history)).toEqual(["Hi", ["Fir"], "More"]);
});
