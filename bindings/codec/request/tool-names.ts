import type { HostProfile } from "../../model/host-profile.js";
import type { ToolAlias } from "../../model/request.js";
import { derive } from "./call-ids.js";

/** The member of a function's arguments that holds a free-text tool's text. */
export const WRAPPED_TEXT = "input";
/** Responses puts tools that have no namespace into this one. */
const DEFAULT_NAMESPACE = "functions";
const PLAIN_NAME = /^[\w-]+$/;
const GEMINI_NAME = /^[A-Za-z_][\w.:-]*$/;

/**
 * Maps the caller's tools one to one onto names that the target takes. A name depends on no other tool unless two
 * would clash, so adding a tool does not rename the calls of earlier turns.
 */
export class ToolNames {
  readonly aliases = new Map<string, ToolAlias>();
  /** Whether the request declares any tool, without which Bedrock takes no calls in its history. */
  areDeclared = false;
  private readonly written = new Map<string, string>();
  private readonly taken = new Set<string>();
  private readonly rule: RegExp;

  constructor(
    private readonly host: HostProfile,
    isGemini: boolean,
  ) {
    this.rule = isGemini ? GEMINI_NAME : PLAIN_NAME;
  }

  /** Keeps a fitting name for the tool that has it, so that no flattened name takes it first. */
  reserve(name: string): void {
    this.taken.add(name);
  }

  nameOf(name: string, namespace?: string): string {
    const prefix = namespace && !this.host.namespaces ? namespace : "";
    if (!prefix && this.fits(name)) return name;
    const key = `${prefix.length}:${prefix}${name}`;
    let written = this.written.get(key);
    if (written !== undefined) return written;
    const flat = !prefix || prefix === DEFAULT_NAMESPACE ? name : `${prefix}__${name}`;
    written = flat;
    for (let attempt = 0; !this.fits(written) || this.taken.has(written); attempt++) {
      const suffix = `_${derive(`${attempt}:${key}`)}`;
      const stem = flat.replace(/[^\w-]/g, "_").replace(/^[\d-]/, "_$&");
      written = stem.slice(0, this.host.maxToolName - suffix.length) + suffix;
    }
    this.written.set(key, written);
    this.taken.add(written);
    this.aliases.set(written, namespace ? { name, namespace } : { name });
    return written;
  }

  private fits(name: string): boolean {
    return name.length <= this.host.maxToolName && this.rule.test(name);
  }
}
