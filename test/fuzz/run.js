// A longer run of the differential fuzzer, on the built package: node test/fuzz/run.js [cases] [first seed]
import { createTranscoder } from "../../dist/gateway.js";
import { createDecoder } from "../../dist/index.js";
import { CASES_A_ROUND, fuzzRound } from "./differential.js";

const [cases = 1_000_000, firstSeed = 1] = process.argv.slice(2).map(Number);
for (let round = 0; round * CASES_A_ROUND < cases; round++)
  fuzzRound({ createDecoder, createTranscoder }, firstSeed + round);
console.log(`The engines agree on ${cases} cases`);
