import { type FactsReader, factsByName } from "../../codec/event-facts.js";
import { object, string } from "../../codec/fields.js";

export const responsesFacts: FactsReader = ({ type, response, object: kind }) => {
  if (kind === "response") return { role: "whole" };
  if (!string(type).startsWith("response.")) return undefined;
  const id = string(object(response).id);
  return factsByName(string(type), /^response\.created$/, /^response\.(completed|incomplete|failed)$/, id);
};
