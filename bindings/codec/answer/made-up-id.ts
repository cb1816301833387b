import { mintId } from "../../util/mint.js";

/**
 * Follows the prefix, so that a gateway knows its own ids when a client sends them back. Its last letter keeps an id
 * from reading as the start of an envelope.
 */
const MARK = "dfoldM";
const MADE_UP = new RegExp(`^[a-z]+[_-]${MARK}[\\w-]{21}$`);

/** An id in the style of the target's own. `prefix` is such as `msg_`. */
export function madeUpId(prefix: string): string {
  return prefix + MARK + mintId();
}

export function isMadeUpId(id: unknown): boolean {
  return typeof id === "string" && MADE_UP.test(id);
}
