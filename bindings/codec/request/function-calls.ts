// Chat and Cohere write calls alike, and they and Ollama declare functions alike.
import type { JsonObject } from "../../util/json.js";
import { carry } from "../../util/text.js";
import type { AssistantTurn } from "./assistant-turn.js";
import type { CallPart } from "./parts.js";
import { ifAny } from "./request-writer.js";
import type { DeclaredTool, Tools } from "./tools.js";
import { verbatim } from "./turn-writer.js";

export interface FunctionCall {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
}

export interface ToolMessage {
  role: "tool";
  tool_call_id: string;
  content: string;
}

export interface FunctionDeclaration {
  name: string;
  description?: string;
  parameters: JsonObject;
}

export function functionCall(call: CallPart, id: string, turn: AssistantTurn): FunctionCall {
  return { id, type: "function", function: { name: turn.nameOf(call), arguments: turn.argumentsText(call) } };
}

export function functionDeclaration({ name, description, schema }: DeclaredTool): FunctionDeclaration {
  const parameters = carry(schema);
  return description ? { name, description: carry(description), parameters } : { name, parameters };
}

/** For wires whose tools are functions with no options. */
export function functionTools({
  declared,
  hosted,
}: Tools): { type: "function"; function: FunctionDeclaration }[] | undefined {
  const tools = declared.map((tool) => ({ type: "function" as const, function: functionDeclaration(tool) }));
  return ifAny(tools.concat(hosted.map(({ value }) => verbatim<(typeof tools)[number]>(value))));
}
