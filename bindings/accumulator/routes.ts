import { NO_PART, type Router } from "../engines/engine.js";
import type { StreamKey } from "./part.js";

/** The engine's router, with a count of its keys, which all kinds of part draw from. */
export interface SharedRouter {
  readonly router: Router;
  keys: number;
}

/** The parts of one kind, by key. The engine's router decides, and this turns its numbers into objects. */
export class Routes<Routed> {
  private readonly keys = new Map<StreamKey, number>();
  private readonly parts: Routed[] = [];

  constructor(
    private readonly shared: SharedRouter,
    private readonly create: (key: StreamKey) => Routed,
  ) {}

  open(key: StreamKey): Routed {
    return this.part(this.shared.router.open(this.numberOf(key)), key);
  }

  supersede(key: StreamKey): Routed {
    return this.part(this.shared.router.supersede(this.numberOf(key)), key);
  }

  close(key: StreamKey): Routed | undefined {
    const number = this.keys.get(key);
    return number === undefined ? undefined : this.existing(this.shared.router.close(number));
  }

  latest(key: StreamKey): Routed | undefined {
    const number = this.keys.get(key);
    return number === undefined ? undefined : this.existing(this.shared.router.latest(number));
  }

  private numberOf(key: StreamKey): number {
    let number = this.keys.get(key);
    if (number === undefined) {
      number = this.shared.keys++;
      this.keys.set(key, number);
    }
    return number;
  }

  private part(index: number, key: StreamKey): Routed {
    this.parts[index] ??= this.create(key);
    return this.parts[index];
  }

  private existing(index: number): Routed | undefined {
    return index === NO_PART ? undefined : this.parts[index];
  }
}
