import { string } from "../../codec/fields.js";
import type { JsonObject } from "../../util/json.js";
import type { Item } from "./items.js";

/**
 * Finds the streamed item, if any, for each entry of the terminal event's `output`. Servers leave items out of that
 * list and change their ids, so this tries ids first, then positions, then the order among items of a type.
 */
export function pairWithStreamed(output: JsonObject[], streamed: Item[]): (Item | undefined)[] {
  const paired: (Item | undefined)[] = output.map(() => undefined);
  const unclaimed = new Set(streamed);
  const pairBy = (label: (stated: JsonObject, position: number) => string | number): void => {
    const candidates = new Map<string, Item[]>();
    for (const item of [...unclaimed].reverse()) {
      const key = `${item.type} ${label(item.stated, item.outputIndex)}`;
      if (!candidates.get(key)?.push(item)) candidates.set(key, [item]);
    }
    for (const [position, stated] of output.entries()) {
      paired[position] ??= candidates.get(`${string(stated.type)} ${label(stated, position)}`)?.pop();
      unclaimed.delete(paired[position] as Item);
    }
  };
  pairBy((stated, position) => string(stated.call_id) || string(stated.id) || position);
  pairBy((_, position) => position);
  pairBy(() => "");
  return paired;
}
