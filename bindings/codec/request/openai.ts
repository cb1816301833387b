// What OpenAI's two wires spell alike, apart from nesting.
import type { ModelRequest, ToolChoice } from "../../model/request.js";
import { compact, isObject, type JsonObject, type JsonValue } from "../../util/json.js";
import { plainJson } from "../../util/text.js";
import { list, object, string } from "../fields.js";
import { type BodyReader, names } from "./body-reader.js";
import type { ReadTool } from "./request-reader.js";

const FUNCTION = names("type name description parameters strict cache_control");
const CUSTOM = names("type name description format cache_control");

export function readFunction(declared: JsonObject, reader: BodyReader): ReadTool & { type: "function" } {
  return {
    type: "function",
    name: reader.name(declared.name, "name"),
    description: reader.text(declared.description, "description"),
    parameters: reader.subtree(declared.parameters, "parameters"),
    strict: reader.boolean(declared.strict, "strict"),
    cache: undefined,
    native: reader.native(declared, FUNCTION),
  };
}

/** Chat nests a grammar's members under `grammar`. */
export function readCustom(declared: JsonObject, reader: BodyReader): ReadTool & { type: "custom" } {
  const { grammar, ...format } = reader.json(declared.format, "format") ?? {};
  return {
    type: "custom",
    name: reader.name(declared.name, "name"),
    description: reader.text(declared.description, "description"),
    format: declared.format ? { ...format, ...object(grammar) } : undefined,
    native: reader.native(declared, CUSTOM),
  };
}

/** The name in `{"name": …}`, in `{"function": {"name": …}}` or in `{"custom": {"name": …}}`. */
function nameIn(value: JsonValue): string {
  const holder = object(value);
  return string(object(holder.function ?? holder.custom ?? holder).name);
}

/** A choice that only the body's own wire can express, such as that of a hosted tool, goes into `members`. */
export function readChoice(
  given: JsonValue | undefined,
  members: JsonObject,
  reader: BodyReader,
): { toolChoice?: ToolChoice; allowedTools?: string[] } {
  if (!isObject(given)) {
    const word = reader.oneOf(given, "tool_choice", ["auto", "none", "required", "any"]);
    return { toolChoice: word === "any" ? "required" : word };
  }
  const choice = plainJson(given);
  if (choice.type === "allowed_tools") {
    const { mode, tools } = object(choice.allowed_tools ?? choice);
    const allowedTools = list(tools).map(nameIn).filter(Boolean);
    return { toolChoice: mode === "required" ? mode : "auto", allowedTools };
  }
  const name =
    choice.type === "function" || choice.type === "custom" || choice.type === undefined ? nameIn(choice) : "";
  if (name) return { toolChoice: compact({ name, namespace: string(choice.namespace) || undefined }) };
  members.tool_choice = choice;
  return {};
}

/** `spec` holds the schema: it is `json_schema` on Chat, and the format itself on Responses. */
export function readFormat(type: JsonValue | undefined, spec: JsonObject, reader: BodyReader): ModelRequest["output"] {
  const kind = reader.oneOf(type, "type", ["text", "json_object", "json_schema"]);
  if (kind !== "json_schema" && kind !== "json_object") return undefined;
  return compact({
    type: "json",
    schema: reader.json(spec.schema, "schema"),
    name: reader.string(spec.name, "name"),
    description: reader.string(spec.description, "description"),
    strict: reader.boolean(spec.strict, "strict"),
  });
}
