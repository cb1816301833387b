import { type Ledger, NO_PART } from "../engines/engine.js";
import type { Output, StreamKey } from "./output.js";

/** The parts of one kind, by key. The engine's ledger decides; this turns its numbers into objects. */
export class Routes<Part> {
  private readonly keys = new Map<StreamKey, number>();
  private readonly parts: Part[] = [];

  constructor(
    private readonly ledger: Ledger,
    private readonly out: Output,
    private readonly create: (key: StreamKey) => Part,
  ) {}

  open(key: StreamKey): Part {
    return this.part(this.ledger.open(this.numberOf(key)), key);
  }

  supersede(key: StreamKey): Part {
    return this.part(this.ledger.supersede(this.numberOf(key)), key);
  }

  close(key: StreamKey): Part | undefined {
    const number = this.keys.get(key);
    return number === undefined ? undefined : this.existing(this.ledger.close(number));
  }

  latest(key: StreamKey): Part | undefined {
    const number = this.keys.get(key);
    return number === undefined ? undefined : this.existing(this.ledger.latest(number));
  }

  private numberOf(key: StreamKey): number {
    let number = this.keys.get(key);
    if (number === undefined) {
      number = this.out.nextKey();
      this.keys.set(key, number);
    }
    return number;
  }

  private part(index: number, key: StreamKey): Part {
    this.parts[index] ??= this.create(key);
    return this.parts[index];
  }

  private existing(index: number): Part | undefined {
    return index === NO_PART ? undefined : this.parts[index];
  }
}
