import type { Profile } from "../../hosts/profile.js";
import type { ToolAlias } from "../../model/request.js";
import { derive } from "./call-ids.js";

/** The member of a function's arguments that holds a free-text tool's text. */
export const WRAPPED_TEXT = "input";
/** Responses puts tools that have no namespace into this one. */
const DEFAULT_NAMESPACE = "functions";

/**
 * Maps the caller's tools one to one onto names that the target takes. A name depends on no other tool unless two
 * would clash, so adding a tool does not rename the calls of earlier turns.
 */
export class ToolNames {
  readonly aliases = new Map<string, ToolAlias>();
  /** Whether the request declares any tool. */
  areDeclared = false;
  /** Whether it may keep Chat's older `functions`, and calls in their form. */
  areLegacy = false;
  private readonly written = new Map<string, string>();
  /** For each name that is taken, whether a declared tool has it. */
  private readonly taken = new Map<string, boolean>();

  constructor(private readonly profile: Profile) {}

  /** Keeps a name for the declared tool that has it, so that no flattened name takes it first. */
  reserve(name: string): void {
    this.taken.set(name, true);
  }

  isDeclared(name: string): boolean {
    return this.taken.get(name) === true;
  }

  nameOf(name: string, namespace?: string): string {
    const prefix = namespace && !this.profile.namespaces ? namespace : "";
    if (!prefix && this.fits(name)) return name;
    const key = `${prefix.length}:${prefix}${name}`;
    let written = this.written.get(key);
    if (written !== undefined) return written;
    const flat = !prefix || prefix === DEFAULT_NAMESPACE ? name : `${prefix}__${name}`;
    // Where a host's limit is not known, a name that is made here keeps to the commonest one.
    const limit = Number.isFinite(this.profile.maxToolName) ? this.profile.maxToolName : 64;
    written = flat;
    for (let attempt = 0; written.length > limit || !this.fits(written) || this.taken.has(written); attempt++) {
      const suffix = `_${derive(`${attempt}:${key}`)}`;
      const stem = flat
        .slice(0, limit)
        .replace(/[^\w-]/g, "_")
        .replace(/^[\d-]/, "_$&");
      written = stem.slice(0, limit - suffix.length) + suffix;
    }
    this.written.set(key, written);
    this.taken.set(written, false);
    this.aliases.set(written, namespace ? { name, namespace } : { name });
    return written;
  }

  private fits(name: string): boolean {
    return name.length <= this.profile.maxToolName && this.profile.toolName.test(name);
  }
}
