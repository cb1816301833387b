import type { Message } from "../accumulator/message.js";
import type { DeltaPaths, FastPath } from "../engines/fast-path.js";
import type { StreamItem } from "../model/items.js";
import type { Relay } from "./relay.js";

/** After each slow frame, tells the fast path which shapes to drop and whether to learn this frame's. */
export class ShapeLearner {
  fastPath: FastPath | undefined;
  /** The current frame's last item, when there is a relay. */
  relayed: StreamItem | undefined;

  constructor(private readonly relay: Relay | undefined) {}

  afterFrame({ effects, ended }: Message, paths: DeltaPaths | undefined, hasTotals: boolean): void {
    const { fastPath, relayed } = this;
    if (!fastPath) return;
    // A relay's template is valid only until it is next written to.
    if (!paths || effects.staleShapes || relayed || ended) fastPath.forget();
    const target = effects.soleTarget;
    if (!paths || !target || ended || this.relay?.watcher?.hasBytes === false) return;
    const template = relayed && this.relay?.templateFor(relayed);
    if (relayed && !template) return;
    fastPath.learn({ paths, target, keepsLastMatch: hasTotals || paths.counter !== undefined, template });
  }
}
