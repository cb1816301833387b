import { type FactsReader, factsByName } from "../../codec/event-facts.js";
import { object, string } from "../../codec/fields.js";

export const anthropicFacts: FactsReader = ({ type, message, role }) => {
  if (type === "message" && role === "assistant") return { role: "whole" };
  if (!/^(message|content_block)_(start|delta|stop)$/.test(string(type))) return undefined;
  return factsByName(string(type), /^message_start/, /^message_stop/, string(object(message).id));
};
