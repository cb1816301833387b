import type { HostProfile } from "../../model/host-profile.js";
import type { ReplayChange } from "../../model/request.js";

/** The target of one turn, and the list of changes that writing it adds to. */
export class TurnContext {
  constructor(
    readonly index: number,
    private readonly changes: ReplayChange[],
    readonly host: HostProfile,
    readonly model: string = "",
  ) {}

  report(kind: ReplayChange["kind"], what: ReplayChange["what"], message: string): void {
    this.changes.push({ turn: this.index, kind, what, message });
  }
}
