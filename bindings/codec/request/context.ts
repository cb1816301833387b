import type { HostProfile } from "../../model/host-profile.js";
import type { RequestChange } from "../../model/request.js";
import type { Wire } from "../../model/wire.js";
import type { CacheMarks } from "./cache-marks.js";
import type { CallIds } from "./call-ids.js";
import type { ToolNames } from "./tool-names.js";

/** What the turns of one request share. */
export interface Scope {
  readonly wire: Wire;
  readonly changes: RequestChange[];
  readonly ids: CallIds;
  readonly marks: CacheMarks;
  /** Absent under `replay`, which knows no tools. */
  readonly names?: ToolNames;
  /** The turns come straight from a reader, so they need no check and their keys are still in the model's order. */
  readonly isFresh: boolean;
  /** The error that this entry point throws for bad input. */
  error(message: string): Error;
}

/** The target of one turn, and the list of changes that writing it adds to. */
export class TurnContext {
  constructor(
    /** Absent for what belongs to no turn of the caller's. */
    readonly index: number | undefined,
    readonly scope: Scope,
    readonly host: HostProfile,
    readonly model: string = "",
  ) {}

  report(kind: RequestChange["kind"], what: RequestChange["what"], message: string): void {
    const { index: turn } = this;
    this.scope.changes.push(turn === undefined ? { kind, what, message } : { turn, kind, what, message });
  }

  /** `path` is the place in a client's body, if the input was read from one. */
  error(cause: string, path = `turns[${this.index}]`): Error {
    return this.scope.error(`${path}: ${cause}`);
  }
}
