import { string } from "../../codec/fields.js";
import type { JsonObject } from "../../util/json.js";
import type { Item } from "./item-index.js";

/**
 * Finds the streamed item, if any, for each entry of the terminal event's `output`. Servers leave items out of that
 * list and change their ids, so this tries ids first, then positions, then the order among items of a type.
 */
export function pairWithStreamed(output: JsonObject[], streamed: Item[]): (Item | undefined)[] {
  const paired: (Item | undefined)[] = output.map(() => undefined);
  const unclaimed = new Set(streamed);
  const pairBy = (label: (id: string, position: number) => string | number): void => {
    const candidates = new Map<string, Item[]>();
    for (const item of [...unclaimed].reverse()) {
      const key = `${item.type} ${label(item.callId || item.id, item.outputIndex ?? item.key)}`;
      if (!candidates.get(key)?.push(item)) candidates.set(key, [item]);
    }
    for (const [position, stated] of output.entries()) {
      const id = string(stated.call_id) || string(stated.id);
      paired[position] ??= candidates.get(`${string(stated.type)} ${label(id, position)}`)?.pop();
      unclaimed.delete(paired[position] as Item);
    }
  };
  pairBy((id, position) => id || position);
  pairBy((_, position) => position);
  pairBy(() => "");
  return paired;
}
