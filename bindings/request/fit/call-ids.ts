const ALPHANUMERICS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const DERIVED_LENGTH = 9;

/** The strictest rule of any host, and so the form of every derived id. */
export const NINE_ALPHANUMERICS = /^[A-Za-z0-9]{9}$/;

/** Stored conversations must replay alike in every release, so this function may never change. */
export function derive(seed: string): string {
  let id = "";
  for (let place = 0; place < DERIVED_LENGTH; place++) {
    let hash = Math.imul(place + 1, 0x85ebca6b);
    for (let at = 0; at < seed.length; at++) {
      hash = Math.imul(hash ^ seed.charCodeAt(at), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    id += ALPHANUMERICS[(hash >>> 0) % ALPHANUMERICS.length];
  }
  return id;
}

/** The call ids of one request. Each depends only on those before it, so later turns never change earlier ones. */
export class CallIds {
  private used: Set<string> | undefined;
  /** For each id that was replaced, how many replacements were tried. */
  private attempts: Map<string, number> | undefined;

  /** For a host on which an id need only be unique in its turn. */
  endTurn(): void {
    this.used = undefined;
  }

  /** The wanted id if it fits and is free, else one derived from it. */
  claim(wanted: string, fits: RegExp): string {
    this.used ??= new Set();
    let id = wanted;
    while (!fits.test(id) || this.used.has(id)) {
      this.attempts ??= new Map();
      const attempt = this.attempts.get(wanted) ?? 0;
      this.attempts.set(wanted, attempt + 1);
      id = derive(`${attempt}:${wanted}`);
    }
    this.used.add(id);
    return id;
  }
}
