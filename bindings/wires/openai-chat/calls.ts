import type { Message } from "../../accumulator/message.js";
import { object, pick, string } from "../../codec/fields.js";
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

/** Decides which call a fragment belongs to. Servers reuse, omit and skip indexes, so an index is only a label. */
export class ChatCalls {
  /** By index. The group under `undefined` has every call, for fragments that give no index. */
  private readonly groups = new Map<number | undefined, Group>();
  private keys = 0;

  constructor(private readonly message: Message) {}

  read(fragment: JsonObject, argumentText: string): void {
    const id = string(fragment.id);
    const name = string(object(fragment.function).name);
    const additionalParams = pick(fragment, "extra_content");
    if (!id && !name && !argumentText && !additionalParams) return;

    const index = typeof fragment.index === "number" ? fragment.index : undefined;
    const group = this.groups.get(index);
    let call = group?.byId.get(id) ?? group?.latest;
    if (!call || (name && call.named && !(id && id === call.id) && this.differs(call, id))) call = this.begin(index);
    if (id && !call.id) {
      call.id = id;
      for (const label of [index, undefined]) this.groups.get(label)?.byId.set(id, call);
    }
    call.named ||= name !== "";

    const { calls } = this.message;
    if (id || name || additionalParams) {
      const { google, vertex } = object(fragment.extra_content);
      const signature = string(object(google ?? vertex).thought_signature);
      calls.update(call.key, { name, callId: id, signature, additionalParams });
    }
    calls.append(call.key, argumentText);
  }

  /** After a finish reason, any fragment begins a new call. */
  forget(): void {
    this.groups.clear();
  }

  private differs(latest: Call, id: string): boolean {
    return (id !== "" && latest.id !== "") || this.message.calls.hasWholeArguments(latest.key);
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
