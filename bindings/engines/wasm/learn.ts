import * as abi from "../../../assembly/abi.js";
import { encodeUtf8Into } from "../../util/utf8.js";
import type { ShapeSpec } from "../fast-path.js";
import { writePaths } from "./paths.js";
import type { Lease } from "./pool.js";

/** Has the engine derive a shape from the frame just read. Returns the shape's slot, or -1 if it declined. */
export function learnShape(
  { instance, handle }: Lease,
  { paths, target, keepsLastMatch, template }: ShapeSpec,
): number {
  writePaths(instance, paths);
  const options =
    (target.refusesBrace ? abi.REFUSES_BRACE : 0) |
    (target.refusesTag ? abi.REFUSES_TAG : 0) |
    (keepsLastMatch ? abi.KEEPS_LAST_MATCH : 0);
  if (!template) return instance.exports.learn(handle, options, 0, 0, 0, 0);

  let used = 0;
  const [prefix = -1, infix = -1, suffix = -1] = [template.prefix, template.infix, template.suffix].map((affix) => {
    const length = encodeUtf8Into(affix, instance.span(abi.AFFIXES + used, abi.MAX_AFFIX_BYTES - used));
    used += Math.max(length, 0);
    return length;
  });
  if (Math.min(prefix, infix, suffix) < 0) return -1;
  const withTemplate = options | abi.TRANSCODES | (template.numbered ? abi.NUMBERED : 0);
  return instance.exports.learn(handle, withTemplate, prefix, infix, suffix, template.nesting ?? 0);
}
