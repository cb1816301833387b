import type { FactsReader } from "../../codec/event-facts.js";
import { isObject } from "../../util/json.js";

export const ollamaFacts: FactsReader = ({ done, message, response }) => {
  if (typeof done !== "boolean" || !(isObject(message) || typeof response === "string")) return undefined;
  return { role: "output", ends: done ? "close" : undefined };
};
