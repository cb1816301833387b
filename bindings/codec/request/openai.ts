// What OpenAI's two wires spell alike, apart from nesting.
import type { ModelRequest } from "../../model/request.js";
import { compact, isObject, type JsonObject, type JsonValue } from "../../util/json.js";
import { list, object, string } from "../fields.js";
import { type BodyReader, names } from "./body-reader.js";
import type { ClientTool, NeutralRequest } from "./neutral.js";

const FUNCTION = names("type name description parameters strict cache_control");
const CUSTOM = names("type name description format cache_control");

/** Chat nests a grammar's members under `grammar`. */
function readGrammar(given: JsonValue | undefined, reader: BodyReader): JsonObject | undefined {
  const { grammar, ...format } = reader.json(given, "format") ?? {};
  return given ? { ...format, ...object(grammar) } : undefined;
}

export function readTool(type: ClientTool["type"], declared: JsonObject, reader: BodyReader): ClientTool {
  const isCustom = type === "custom";
  return {
    type,
    name: reader.toolName(declared.name),
    description: reader.text(declared.description, "description"),
    schema: isCustom ? readGrammar(declared.format, reader) : reader.subtree(declared.parameters, "parameters"),
    strict: isCustom ? undefined : reader.boolean(declared.strict, "strict"),
    native: reader.native(declared, isCustom ? CUSTOM : FUNCTION),
    cache: undefined,
    source: undefined,
  };
}

/** The name in `{"name": …}`, in `{"function": {"name": …}}` or in `{"custom": {"name": …}}`. */
function nameIn(value: JsonValue): string {
  const holder = object(value);
  return string(object(holder.function ?? holder.custom ?? holder).name);
}

/** A hosted tool is named by its type. */
function allowedName(tool: JsonValue): string {
  return nameIn(tool) || string(object(tool).type);
}

/** A choice that only the body's own wire can express, such as that of a hosted tool, goes into `members`. */
export function readChoice(
  given: JsonValue | undefined,
  members: JsonObject,
  reader: BodyReader,
): Partial<Pick<NeutralRequest, "toolChoice" | "allowedTools">> {
  if (!isObject(given)) {
    const word = reader.word(given, "tool_choice", ["auto", "none", "required", "any"]);
    if (given != null && !word) members.tool_choice = given;
    return { toolChoice: word === "any" ? "required" : word };
  }
  const choice = reader.ranges.plainJson(given);
  const { type = "function" } = choice;
  if (type === "allowed_tools") {
    const { mode, tools } = object(choice.allowed_tools ?? choice);
    return {
      toolChoice: mode === "required" ? mode : "auto",
      allowedTools: list(tools).map(allowedName).filter(Boolean),
    };
  }
  const name = type === "function" || type === "custom" ? nameIn(choice) : "";
  const namespace = string(choice.namespace) || undefined;
  if (name) return { toolChoice: compact({ name, namespace, isCustom: type === "custom" || undefined }) };
  members.tool_choice = choice;
  return {};
}

/** Whether a format is of a type that only its own host knows. */
export function isUnknownFormat({ type }: JsonObject): boolean {
  return typeof type === "string" && !/^(text|json_object|json_schema)$/.test(type);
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
