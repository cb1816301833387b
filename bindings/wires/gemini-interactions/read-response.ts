import { list, object } from "../../codec/fields.js";
import type { ResponseReader } from "../../codec/stream-reader.js";
import type { JsonObject } from "../../util/json.js";

/** A background interaction that has not finished is no answer yet. */
const PENDING = ["queued", "in_progress"];

export const readInteractionsResponse: ResponseReader = ({ steps, ...interaction }) => {
  if (interaction.object !== "interaction" && !(Array.isArray(steps) && "status" in interaction)) return undefined;
  const events = list(steps).flatMap((entry, index): JsonObject[] => {
    const step = object(entry);
    // A stored interaction lists the request's own steps too.
    if (step.type === "user_input") return [];
    return [
      { event_type: "step.start", index, step },
      { event_type: "step.stop", index },
    ];
  });
  const start = { event_type: "interaction.created", interaction };
  if (PENDING.includes(interaction.status as string)) return [start, ...events];
  return [start, ...events, { event_type: "interaction.completed", interaction }];
};
