import type { RequestChange } from "../../model/request.js";

const MAX_CHANGES = 1000;
const MAX_QUOTED = 100;

/** A client's own words, as they are quoted in a change or an error, which go to logs. */
export function quoted(text: string): string {
  return text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED).toWellFormed()}…` : text;
}

/** The changes to one request. Past a limit it only counts them, since each is far longer than its cause need be. */
export class ChangeList {
  private readonly listed: RequestChange[] = [];
  private unlisted = 0;

  add(kind: RequestChange["kind"], what: RequestChange["what"], message: string, turn?: number): void {
    if (this.listed.length >= MAX_CHANGES) this.unlisted++;
    else this.listed.push(turn === undefined ? { kind, what, message } : { turn, kind, what, message });
  }

  addAll(changes: readonly RequestChange[]): void {
    for (const { kind, what, message, turn } of changes) this.add(kind, what, message, turn);
  }

  toArray(): RequestChange[] {
    if (this.unlisted === 0) return this.listed;
    const message = `${this.unlisted + 1} more changes are not listed`;
    return this.listed.with(-1, { kind: "rewritten", what: "turn", message });
  }
}
