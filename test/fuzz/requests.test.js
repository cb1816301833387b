import { expect, test } from "vitest";
import { openExchange } from "../../bindings/gateway/index.js";
import { writeRequest } from "../../bindings/request/index.js";
import { fuzzRequests } from "./requests.js";

test("the engines agree on 1,500 bent requests", () => {
  const { written, refused } = fuzzRequests({ openExchange, writeRequest }, 1, 1500);
  expect([written > 2000, refused > 200]).toStrictEqual([true, true]);
});
