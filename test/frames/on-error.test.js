import { describe, expect, test, vi } from "vitest";
import { createStage } from "../../bindings/frames/index.js";
import { syntheticBody } from "../support/bodies.js";
import { callStart, chatBody, finish } from "../support/events.js";
import { ofType } from "../support/parts.js";
import { collect, idle, watchedStream } from "../support/sources.js";
import { staged } from "./staged.js";
import { agent, finished, started, user } from "./support.js";

const fail = () => {
  throw new Error("The caller's code failed");
};

// Vitest fails the run on an unhandled rejection.
test.each([
  ["throws", fail],
  ["rejects", async () => fail()],
])("the stage outlives an onError that %s", async (_, onError) => {
  const generate = vi.fn(() => syntheticBody("openai-chat", { text: ["Hi"] })).mockImplementationOnce(fail);
  const stage = createStage({ generate, onError });
  await stage.send(user("Hello"));
  await idle();
  await stage.send(user("Hello again"));
  await vi.waitFor(() => expect(stage.history.at(-1).completion?.status).toBe("complete"));
});

const broken = callStart(0, "a", "f", '{"q":');
const codeOf = (error) => error.code ?? error.name;

describe.each([
  ["what generate throws", fail, ["Error"]],
  ["a malformed call", chatBody(broken, finish(), "[DONE]"), ["malformed-tool-call"]],
  ["a call that the token limit cut", chatBody(broken, finish("length"), "[DONE]"), ["incomplete-tool-call"]],
  ["a cut stream, and then its open call,", chatBody(broken), ["IncompleteStreamError", "incomplete-tool-call"]],
])("%s", (_, reply, codes) => {
  test("goes to onError", async () => {
    const { errors, frames, send } = staged([reply]);
    await send(user("Hi"));
    expect([errors.map(codeOf), ofType(frames, "custom")]).toEqual([codes, []]);
  });

  test("is a custom frame without onError, which an interrupt does not drop", async () => {
    const { stage, send } = staged([reply], { onError: undefined, read: false });
    await send(user("Hi"));
    stage.interrupt();
    stage.close();
    expect((await collect(stage.frames)).map(({ value }) => codeOf(value))).toEqual(codes);
  });
});

test("an interrupt reports nothing of the call that it cuts", async () => {
  const { stage, errors, send } = staged([watchedStream([chatBody(broken)], "hang").readable]);
  await send(user("Hi"));
  stage.interrupt();
  await idle();
  expect(errors).toEqual([]);
});

test.each(["stop", "length"])("onError may interrupt a generation that finishes with %s", async (reason) => {
  const { stage, frames, send } = staged([chatBody(broken, finish(reason), "[DONE]")], {
    onError: () => stage.interrupt(),
  });
  await send(user("Hi"), user("Again"));
  expect(frames).toEqual([started, started, agent("Done"), agent("Done", true), finished]);
});
