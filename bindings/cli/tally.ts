// What `deltafold run` reports when its program has ended.
import type { ExchangeRecord } from "../server/options.js";
import { attemptText, errorText, table, targetName } from "./log.js";
import { complaint } from "./terminal.js";

export class Tally {
  private readonly rows = new Map<string, number[]>();
  private failures = 0;
  private lastFailure = "";

  add({ method, attempts, outcome, error }: ExchangeRecord): void {
    const last = attempts.at(-1);
    // Clients probe for routes with other methods, and do without them.
    if (method === "POST" && outcome === "failed" && error) {
      this.failures++;
      this.lastFailure = last ? attemptText(last) : errorText(error);
    }
    if (!last) return;
    const name = targetName(last);
    const { inputTokens = 0, cachedInputTokens = 0, outputTokens = 0 } = last.usage ?? {};
    const counts = [1, inputTokens, cachedInputTokens, outputTokens];
    const sums = counts.map((count, at) => count + (this.rows.get(name)?.[at] ?? 0));
    this.rows.set(name, sums);
  }

  toString(): string {
    const failed = this.failures > 0 ? complaint(`${this.failures} failed, the last with: ${this.lastFailure}`) : "";
    if (this.rows.size === 0) return failed || complaint("the program asked no model through the gateway");
    const rows = [...this.rows].map(([name, sums]) => [name, ...sums]);
    return `\n${table([["model", "requests", "input", "cached", "output"], ...rows])}${failed}`;
  }
}
