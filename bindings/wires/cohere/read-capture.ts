import { type FactsReader, factsByName } from "../../codec/event-facts.js";
import { string } from "../../codec/fields.js";
import { isObject } from "../../util/json.js";

export const cohereFacts: FactsReader = ({ type, id, message, finish_reason }) => {
  if (isObject(message) && finish_reason !== undefined) return { role: "whole" };
  if (!/^(message|content|tool-plan|tool-call|citation)-(start|delta|end)$/.test(string(type))) return undefined;
  return factsByName(string(type), /^message-start/, /^message-end/, string(id));
};
