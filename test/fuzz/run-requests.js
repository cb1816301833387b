// A longer run of the request fuzzer, on the built package: node test/fuzz/run-requests.js [cases] [first seed]
import { openExchange } from "../../dist/gateway.js";
import { writeRequest } from "../../dist/request.js";
import { fuzzRequests } from "./requests.js";

const [cases = 100_000, firstSeed = 1] = process.argv.slice(2).map(Number);
const { written, refused } = fuzzRequests({ openExchange, writeRequest }, firstSeed, cases);
console.log(`The engines agree on ${cases} requests: ${written} translations and ${refused} refusals`);
