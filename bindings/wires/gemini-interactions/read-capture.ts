import { type FactsReader, factsByName } from "../../codec/event-facts.js";
import { object, string } from "../../codec/fields.js";

export const interactionsFacts: FactsReader = ({ event_type, interaction, object: kind }) => {
  if (kind === "interaction") return { role: "whole" };
  if (!/^(interaction|step|content)\./.test(string(event_type))) return undefined;
  const id = string(object(interaction).id);
  return factsByName(string(event_type), /^interaction\.(created|start)$/, /^interaction\.completed?$/, id);
};
