export const CUSTOM_CALL = "custom_tool_call";

/** What is known of one output item. Copilot changes item ids from event to event, so none is a key. */
export interface Item {
  readonly key: number;
  readonly type: string;
  readonly outputIndex: number | undefined;
  /** Whether it becomes a tool call. */
  readonly isCall: boolean;
  id: string;
  callId: string;
  phase: string;
  /** Whether its `output_item.added` has come. */
  announced: boolean;
  closed: boolean;
  /** Whether it was closed by a frame with invalid UTF-8, so that the final output may still mend it. */
  garbled: boolean;
  /** For a message: the keys of its blocks that have text, each with its number of annotations. */
  blocks: Map<string, number> | undefined;
}

interface Group {
  latest: Item;
  /** By item id and by call id. Made once the group has a second item. */
  byId: Map<string, Item> | undefined;
}

/** The group of all items of a type, for events that give no index. */
const ANY_INDEX = -1;

function addIds(byId: Map<string, Item> | undefined, item: Item): void {
  for (const id of [item.id, item.callId]) if (id) byId?.set(id, item);
}

/** Finds the item that an event is about. llama.cpp gives no `output_index`, and others use one for every item. */
export class ItemIndex {
  /** Whether the last lookup could have had another result with other ids. */
  neededIds = false;
  /** By type, and then by index. */
  private readonly groups = new Map<string, Map<number | undefined, Group>>();

  add(item: Item): void {
    const byIndex = this.groups.get(item.type) ?? new Map<number | undefined, Group>();
    this.groups.set(item.type, byIndex);
    for (const index of [item.outputIndex, ANY_INDEX]) {
      const group = byIndex.get(index);
      if (!group) {
        byIndex.set(index, { latest: item, byId: undefined });
        continue;
      }
      group.byId ??= new Map();
      addIds(group.byId, group.latest);
      group.latest = item;
      addIds(group.byId, item);
    }
  }

  /** Among the items of the type under the index: the one with either id, or else the latest. */
  find(type: string, outputIndex: number | undefined, id: string, callId: string): Item | undefined {
    const byIndex = this.groups.get(type);
    const group = byIndex?.get(outputIndex ?? ANY_INDEX) ?? byIndex?.get(undefined);
    this.neededIds = outputIndex === undefined || group?.byId !== undefined;
    return group?.byId?.get(callId) ?? group?.byId?.get(id) ?? group?.latest;
  }
}
