import type { Arguments, CallPart } from "./call-part.js";

const keyOf = (id: string, name: string): string => `${id.length}:${id}${name}`;

/** Big integers that differ can parse to the same number, so arguments with one are compared as text. */
function fingerprint({ callId, toolId, name }: CallPart, { text, value }: Arguments): string {
  return keyOf(callId || toolId, keyOf(name, /\d{16}/.test(text) ? text : JSON.stringify(value)));
}

/**
 * Some servers send a call twice. A call with the provider id, name and arguments of an earlier one emits nothing,
 * so its deltas are withheld for as long as it may turn out to be one.
 */
export class RepeatedCalls {
  /** The first call that had a provider id with each id and name, where `""` stands for any. */
  private readonly firstWith = new Map<string, CallPart>();
  private readonly fingerprints = new Set<string>();
  /** How many of the delivered calls have their fingerprint taken. That is done only once an id comes again. */
  private fingerprinted = 0;

  note(call: CallPart): void {
    const id = call.callId || call.toolId;
    if (id === "") return;
    for (const key of [keyOf(id, call.name), keyOf(id, ""), keyOf("", call.name), keyOf("", "")]) {
      if (!this.firstWith.has(key)) this.firstWith.set(key, call);
    }
  }

  mayRepeat(call: CallPart): boolean {
    return (this.firstWith.get(keyOf(call.callId || call.toolId, call.name)) ?? call) !== call;
  }

  /** `delivered` is the list of delivered calls, which only grows. */
  repeats(call: CallPart, whole: Arguments, delivered: CallPart[]): boolean {
    for (const earlier of delivered.slice(this.fingerprinted)) {
      const called = earlier.delivered?.function;
      if (called) this.fingerprints.add(fingerprint(earlier, { text: called.argumentsJson, value: called.arguments }));
    }
    this.fingerprinted = delivered.length;
    return this.fingerprints.has(fingerprint(call, whole));
  }
}
