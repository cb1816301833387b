import { expect, test } from "vitest";
import { createTranscoder } from "../../bindings/gateway/index.js";
import { createDecoder } from "../../bindings/index.js";
import { CASES_A_ROUND, fuzzRound } from "./differential.js";

const ROUNDS = 500;

test(`the engines agree on ${ROUNDS * CASES_A_ROUND} mutated streams`, () => {
  for (let seed = 1; seed <= ROUNDS; seed++)
    expect(() => fuzzRound({ createDecoder, createTranscoder }, seed)).not.toThrow();
});
