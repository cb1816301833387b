import type { Wire } from "../model/wire.js";
import { excerpt } from "./excerpt.js";
import { notAStream } from "./sniff.js";

/** A body that has shown this many lines or frames of no known wire is given up on. */
const MAX_TEXTS = 200;

/** What a body has held before any frame showed its wire. */
export class UnrecognizedText {
  private count = 0;
  private readonly start: string;

  constructor(
    first: string,
    private readonly expected: Wire | undefined,
  ) {
    this.start = excerpt(first);
  }

  countOne(): void {
    if (++this.count >= MAX_TEXTS) throw this.toFault();
  }

  toFault(): Error {
    return notAStream(`not a stream of ${this.expected ?? "any known wire"}. It starts: ${this.start}`);
  }
}
