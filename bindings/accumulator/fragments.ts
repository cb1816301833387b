import type { FragmentTarget } from "../engines/engine.js";
import { endsInHighSurrogate, utf8Length } from "../util/utf8.js";
import type { Output } from "./output.js";

/** A part that grows by fragments. It hands on only well-formed strings. */
export abstract class Fragments implements FragmentTarget {
  /** A high surrogate that ended the last fragment, and waits for its pair. */
  private held = "";

  constructor(protected readonly out: Output) {
    out.countPart();
    out.reshaped = true;
  }

  abstract announce(fragment: string): void;
  abstract store(text: string): void;

  append(fragment: string): void {
    if (fragment === "") return;
    if (this.held === "" && fragment.isWellFormed()) {
      this.take(fragment);
      this.out.effects++;
      this.out.appendedTo = this;
      return;
    }
    const joined = this.held + fragment;
    const cut = joined.length - (endsInHighSurrogate(joined) ? 1 : 0);
    if (cut > 0) this.take(joined.slice(0, cut).toWellFormed());
    this.held = joined.slice(cut);
    this.out.acted();
  }

  /** Gives up on a held surrogate's pair. */
  flush(): void {
    if (this.held !== "") this.take(this.dropHeld().toWellFormed());
  }

  protected dropHeld(): string {
    const { held } = this;
    this.held = "";
    return held;
  }

  private take(text: string): void {
    const { out } = this;
    if (out.keepsContent) {
      out.spend(utf8Length(text));
      this.store(text);
    }
    if (out.events) this.announce(text);
  }
}
