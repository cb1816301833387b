import { expect, test } from "vitest";
import { openExchange } from "../../bindings/gateway/index.js";
import { DEFAULT_LIMITS } from "../../bindings/request/body/parse.js";
import { BodyRanges } from "../../bindings/request/body/ranges.js";
import { scanner } from "../../bindings/request/body/scanner.js";
import { writeRequest } from "../../bindings/request/index.js";
import { fuzzRequests, requestCase } from "./requests.js";

test("the engines agree on 1,500 bent requests", () => {
  const { written, refused } = fuzzRequests({ openExchange, writeRequest }, 1, 1500);
  expect([written > 2000, refused > 200]).toStrictEqual([true, true]);
});

// The TS engine takes over whatever the scan refuses, so agreement alone would not show a scan that refuses too much.
test("the scan takes exactly the bodies that are JSON", () => {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const isJson = (bytes) => {
    try {
      return JSON.parse(decoder.decode(bytes)) !== undefined;
    } catch {
      return false;
    }
  };
  for (let seed = 1; seed <= 1500; seed++) {
    const { bytes } = requestCase({ writeRequest }, seed);
    expect([seed, scanner().scan(new BodyRanges(bytes), DEFAULT_LIMITS) !== undefined]).toStrictEqual([
      seed,
      isJson(bytes),
    ]);
  }
});
