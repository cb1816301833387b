import { createAccumulator } from "../../bindings/index.js";
import { numberMinted } from "../support/minted.js";

export function accumulate(events, options) {
  const accumulator = createAccumulator(options);
  const items = events.flatMap((event) => accumulator.push(event));
  const result = numberMinted({ items, completion: accumulator.completion() });
  accumulator.cancel();
  return result;
}
