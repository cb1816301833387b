import { expect, test } from "vitest";
import { createStage } from "../../bindings/frames/index.js";
import { tap, transcode } from "../../bindings/gateway/index.js";
import { createDecoder, stream } from "../../bindings/index.js";
import { hasRecordings, loadRecordings } from "../support/recordings.js";
import { WIRES } from "../support/synthetic.js";
import { CONSUMERS } from "./consumers.js";
import { FAULT_KINDS } from "./faults.js";
import { fuzzPromises } from "./promises.js";
import { recordedSubjects, syntheticSubjects } from "./subjects.js";

const api = { createDecoder, stream, tap, transcode, createStage };

test("the promises hold under each fault, on each wire, through each consumer", async () => {
  const covered = await fuzzPromises(api, syntheticSubjects(20), 3000);
  const combinations = WIRES.flatMap((wire) =>
    FAULT_KINDS.filter((kind) => kind !== "sequence" || wire === "openai-responses").flatMap((kind) =>
      Object.keys(CONSUMERS).map((via) => `${wire} ${kind} ${via}`),
    ),
  );
  expect(covered).toStrictEqual(new Set(combinations));
});

test.skipIf(!hasRecordings)("the promises hold on recorded streams", async () => {
  const covered = await fuzzPromises(api, recordedSubjects(loadRecordings()), 1000);
  expect(covered.size).toBeGreaterThan(0);
});
