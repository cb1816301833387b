import type { ChangeList } from "../../codec/request/change-list.js";
import type { Profile } from "../../hosts/profile.js";
import type { RequestChange } from "../../model/request.js";
import type { Wire } from "../../model/wire.js";
import type { Ranges } from "../../util/text.js";

/** What stays the same while one request is fitted to one target. */
export interface Fitting {
  readonly wire: Wire;
  /** The target's label. Without one, it counts as the issuer of every stored turn on its wire. */
  readonly provider: string | undefined;
  /** The request was read from the target's wire, whether or not it has been stored since. */
  readonly isAtHome: boolean;
  /** It also still has its sources. Its client chose this wire's forms on purpose, so only demands apply. */
  readonly keepsSources: boolean;
  /** A signature that is in no envelope is known to be the wire's vendor's. */
  readonly hasEnvelopes: boolean;
  /** The request has the model reason, or may do so. */
  readonly mayReason: boolean;
  /** The model that the client asked for, which is the likeliest to have signed a bare signature. */
  readonly clientModel?: string | undefined;
  readonly ranges: Ranges;
  readonly changes: ChangeList;
  /** The target's profile with its precautions, if the request is not held to those as a whole. */
  cautiousProfile?(): Profile;
  /** The error that this entry point throws for bad input. */
  error(message: string): Error;
}

/** What a rule is given: the target's profile, and the place in the request that its changes concern. */
export class Context {
  readonly keepsSources: boolean;

  constructor(
    readonly fitting: Fitting,
    readonly profile: Profile,
    readonly model: string | undefined,
    /** Absent for what belongs to no turn of the caller's. */
    readonly turn?: number,
  ) {
    this.keepsSources = fitting.keepsSources;
  }

  at(turn: number | undefined): Context {
    return new Context(this.fitting, this.profile, this.model, turn);
  }

  /** For a part of the request that its client did not write. */
  withPrecautions(): Context {
    const profile = this.fitting.cautiousProfile?.() ?? this.profile;
    return new Context({ ...this.fitting, isAtHome: false, keepsSources: false }, profile, this.model, this.turn);
  }

  /** Gives nothing, which is what a rule gives for what it drops. */
  report(kind: RequestChange["kind"], what: RequestChange["what"], message: string): undefined {
    this.fitting.changes.add(kind, what, message, this.turn);
  }

  /** `path` is the place in a client's body, if the input was read from one. */
  error(cause: string, path = `turns[${this.turn}]`): Error {
    return this.fitting.error(`${path}: ${cause}`);
  }
}
