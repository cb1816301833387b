import { expect, test } from "vitest";
import { runExchangeLoad } from "../../bench/gateway/exchange-load.js";

const MIB = 2 ** 20;

test("rounds of 1,000 exchanges at once give right answers, and leave no socket or memory behind", async () => {
  const rounds = await runExchangeLoad({ exchanges: 1000, rounds: 4, requestBytes: 1000 });
  const expected = { peakOpen: 1000, outcomes: { complete: 800, cancelled: 100, failed: 100 }, faults: [] };
  expect(rounds).toMatchObject(Array(4).fill(expected));
  expect(rounds[3].bytesAfter - rounds[1].bytesAfter).toBeLessThan(2 * MIB);
});

test("a request's bytes are not held while its answer streams", async () => {
  const [{ faults, bytesDuring, bytesAfter }] = await runExchangeLoad({ exchanges: 100, rounds: 1, requestBytes: MIB });
  expect(faults).toStrictEqual([]);
  expect(bytesDuring - bytesAfter).toBeLessThan(10 * MIB);
});
