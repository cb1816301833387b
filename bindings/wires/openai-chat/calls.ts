import type { Verdict } from "../../accumulator/tool-calls.js";
import { object, pick, string } from "../../codec/fields.js";
import type { MessageSink } from "../../codec/message-sink.js";
import type { JsonObject } from "../../util/json.js";

interface Call {
  key: number;
  id: string;
  named: boolean;
}

interface Group {
  latest: Call;
  byId: Map<string, Call>;
}

/** Gemini's Chat endpoint signs a call, or a whole message, in `extra_content`. */
export function thoughtSignature({ extra_content }: JsonObject): string {
  const { google, vertex } = object(extra_content);
  return string(object(google ?? vertex).thought_signature);
}

/** Decides which call a fragment belongs to. Servers reuse, omit and skip indexes, so an index is only a label. */
export class ChatCalls {
  /** By index. The group under `undefined` has every call, for fragments that give no index. */
  private readonly groups = new Map<number | undefined, Group>();
  private keys = 0;
  /** The calls below this key were resolved at a finish reason. */
  private resolved = 0;
  /** The calls below this key have had whole arguments at a finish reason. */
  private whole = 0;

  constructor(private readonly sink: MessageSink) {}

  /** Returns whether the fragment brought a new call or argument text. */
  read(fragment: JsonObject, givenName: string, argumentText: string, isCustom: boolean): boolean {
    const id = string(fragment.id);
    const extras = pick(fragment, "extra_content");
    if (!id && !givenName && !argumentText && !extras) return false;

    const { calls, budget } = this.sink;
    const index = typeof fragment.index === "number" ? fragment.index : undefined;
    const group = this.groups.get(index);
    const known = group?.byId.get(id) ?? group?.latest;
    const hasOtherId = known !== undefined && id !== "" && known.id !== "" && id !== known.id;
    // Some servers fill the name of later fragments with the text "null".
    const name = givenName === "null" && known?.named && !hasOtherId ? "" : givenName;
    let call = known;
    if (call && call.key < this.resolved) {
      // A finish chunk that is sent twice may repeat a call's id or name, with nothing to add.
      if (argumentText.trim() === "" && !(name && (hasOtherId || !id))) return false;
      call = undefined;
    } else if (name && call?.named && !(id && id === call.id)) {
      if (hasOtherId || calls.hasWholeArguments(call.key)) call = undefined;
    }
    call ??= this.begin(index);
    if (id && !call.id) {
      call.id = id;
      budget.reserve(id);
      for (const label of [index, undefined]) this.groups.get(label)?.byId.set(id, call);
    }

    const beginsCustom = isCustom && call !== known;
    if (id || name || extras || beginsCustom) {
      const additionalParams = beginsCustom ? { ...extras, custom: true } : extras;
      calls.update(call.key, { name, callId: id, signature: thoughtSignature(fragment), additionalParams });
    }
    if (name && call.named) calls.extendName(call.key, name);
    call.named ||= name !== "";
    calls.append(call.key, argumentText);
    return call !== known || argumentText !== "";
  }

  /** Some proxies put a finish reason on every chunk, so one ends the calls only if all of them are plainly whole. */
  finish(verdict: Verdict): void {
    while (this.whole < this.keys && this.sink.calls.hasWholeArguments(this.whole, true)) this.whole++;
    if (this.whole < this.keys) return;
    this.resolved = this.keys;
    this.sink.resolveCalls(verdict);
  }

  private begin(index: number | undefined): Call {
    const call = { key: this.keys++, id: "", named: false };
    for (const label of [index, undefined]) {
      const group = this.groups.get(label);
      if (group) group.latest = call;
      else this.groups.set(label, { latest: call, byId: new Map() });
    }
    return call;
  }
}
