import type { HostProfile } from "../../model/host-profile.js";
import type { Report } from "../../model/request.js";
import type { CacheMark } from "../../model/turn.js";

export type Ttl = "5m" | "1h";
/** Puts one mark into the body. */
export type Place = (ttl: Ttl | undefined) => void;

/** What marks need of a turn's context. */
interface MarkContext {
  readonly host: HostProfile;
  readonly scope: { readonly marks: CacheMarks };
  readonly report: Report;
}

const MAX_MARKS = 4;

/** The cache marks of one request. They are placed last, since a host limits their number and order as a whole. */
export class CacheMarks {
  private readonly wanted: { ttl: string | undefined; place: Place }[] = [];
  private unplaced = 0;

  get isEmpty(): boolean {
    return this.wanted.length === 0;
  }

  /** Add marks in the order tools, system, messages. One without a `place` is reported as dropped. */
  add(mark: CacheMark | undefined, context: MarkContext, place?: Place): void {
    if (!mark) return;
    if (place && context.host.cacheMarks !== "none") this.wanted.push({ ttl: mark.ttl, place });
    else this.unplaced++;
  }

  placeAll(context: MarkContext): void {
    const { wanted } = this;
    if (this.unplaced > 0) context.report("dropped", "setting", "The target has no place for some cache marks");
    if (wanted.length > MAX_MARKS) {
      // The first mark covers what never changes, and the last ones cover the most.
      wanted.splice(1, wanted.length - MAX_MARKS);
      context.report(
        "dropped",
        "setting",
        `A request takes ${MAX_MARKS} cache marks, so the first and the last ones go`,
      );
    }
    let isAfterShort = false;
    for (const { ttl, place } of wanted) {
      const fitting: Ttl | undefined = ttl === "5m" || (ttl === "1h" && !isAfterShort) ? ttl : undefined;
      if (fitting !== ttl)
        context.report("rewritten", "setting", `A cache mark cannot last ${ttl} here, so it lasts 5m`);
      isAfterShort ||= fitting !== "1h";
      place(fitting);
    }
  }
}

export interface CacheControl {
  type: "ephemeral";
  ttl?: Ttl;
}

interface Markable {
  cache_control?: CacheControl;
  prompt_cache_breakpoint?: { mode: "explicit" };
}

/** For wires on which a mark is a member of its block. Returns the block. */
export function marked<Block extends object>(block: Block, mark: CacheMark | undefined, context: MarkContext): Block {
  if (!mark) return block;
  context.scope.marks.add(mark, context, (ttl) => {
    if (context.host.cacheMarks === "prompt_cache_breakpoint") {
      (block as Markable).prompt_cache_breakpoint = { mode: "explicit" };
    } else {
      (block as Markable).cache_control = ttl ? { type: "ephemeral", ttl } : { type: "ephemeral" };
    }
  });
  return block;
}
