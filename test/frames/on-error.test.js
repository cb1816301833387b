import { expect, test, vi } from "vitest";
import { createStage } from "../../bindings/frames/index.js";
import { syntheticBody } from "../support/bodies.js";
import { idle } from "../support/sources.js";

const says = (text) => ({ type: "transcript", transcript: { role: "user", text, final: true, stable: text.length } });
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
  await stage.send(says("Hello"));
  await idle();
  await stage.send(says("Hello again"));
  await vi.waitFor(() => expect(stage.history.at(-1).completion?.status).toBe("complete"));
});
