import type { JsonObject, JsonValue } from "../util/json.js";
import { list, object } from "./fields.js";

/**
 * The metadata for OpenAI's annotations. Interactions has the same flat form but counts bytes, so a text that has no
 * item id to show its wire states its unit.
 */
export function annotationParams(annotations: JsonValue, itemId = ""): JsonObject {
  if (itemId) return { annotations, itemId };
  const isFlat = list(annotations).some((entry) => "end_index" in object(entry));
  return isFlat ? { annotations, offsetUnit: "code-points" } : { annotations };
}
