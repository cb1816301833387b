// A longer run of a fuzzer, on the built package: node test/fuzz/run.js <fuzzer> [cases] [first seed]
import { createStage } from "../../dist/frames.js";
import { createTranscoder, openExchange, tap, transcode } from "../../dist/gateway.js";
import { createDecoder, stream } from "../../dist/index.js";
import { writeRequest } from "../../dist/request.js";
import { loadRecordings } from "../support/recordings.js";
import { CASES_A_ROUND, fuzzRound } from "./differential.js";
import { checkHeapIsEmpty, fuzzPromises } from "./promises.js";
import { fuzzRequests } from "./requests.js";
import { recordedSubjects, syntheticSubjects } from "./subjects.js";

const api = { createDecoder, stream, createTranscoder, tap, transcode, createStage };
const [name, ...numbers] = process.argv.slice(2);
const [cases = 200_000, firstSeed = 1] = numbers.map(Number);

const FUZZERS = {
  promises: () => fuzzPromises(api, syntheticSubjects(20), cases, firstSeed),
  requests: () => fuzzRequests({ openExchange, writeRequest }, firstSeed, cases),
  recordings() {
    const subjects = recordedSubjects(loadRecordings());
    if (subjects.length === 0) throw new Error("Set DELTAFOLD_RECORDINGS to a folder of recorded streams");
    return fuzzPromises(api, subjects, cases, firstSeed);
  },
  engines() {
    for (let round = 0; round * CASES_A_ROUND < cases; round++) fuzzRound(api, firstSeed + round);
    checkHeapIsEmpty("after the last round");
  },
};

if (!Object.hasOwn(FUZZERS, name)) throw new Error(`Name a fuzzer: ${Object.keys(FUZZERS).join(", ")}`);
await FUZZERS[name]();
console.log(`${cases} cases pass`);
