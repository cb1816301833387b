import { type FactsReader, factsByName } from "../../codec/event-facts.js";
import { isObject } from "../../util/json.js";

export const bedrockFacts: FactsReader = (event) => {
  if (isObject(event.output) && "stopReason" in event) return { role: "whole" };
  const name = Object.keys(event).find((key) => /^(message|contentBlock)(Start|Delta|Stop)$/.test(key));
  return name ? factsByName(name, /^messageStart/, /^messageStop/, "") : undefined;
};
