import type { StreamItem } from "../model/items.js";
import type { StreamError } from "../model/stream-error.js";
import { copyJson } from "../util/json.js";

export type ItemListener = (item: StreamItem) => void;

/** The items that the caller has yet to take, and the errors so far. */
export class ItemQueue {
  readonly errors: StreamError[] = [];
  /** False while a whole response is read, whose reasoning and calls are emitted only as whole blocks. */
  wantsDeltas = true;
  private items: StreamItem[] | undefined;

  /** A `listener` takes each item at once, in place of the queue. */
  constructor(
    readonly wanted: boolean,
    private readonly listener?: ItemListener,
  ) {}

  emit(item: StreamItem): void {
    if (this.listener) this.listener(item);
    else if (this.items) this.items.push(item);
    else if (this.wanted) this.items = [item];
  }

  report(error: StreamError): void {
    this.errors.push(error);
    this.emit({ type: "error", error: copyJson(error) });
  }

  take(): StreamItem[] {
    const { items } = this;
    this.items = undefined;
    return items ?? [];
  }
}
