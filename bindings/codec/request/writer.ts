// What a wire's writer implements. It only spells: the rules have fitted all that it is given.
import type { HostProfile } from "../../model/host-profile.js";
import type { Native } from "../../model/turn.js";
import type { JsonObject, JsonValue } from "../../util/json.js";
import { carry, join } from "../../util/text.js";
import type { CallPart, ClientTool, Mark, Message, NeutralRequest, Part, ResultPart, Source, Tool } from "./neutral.js";
import { patch } from "./source.js";

export interface Spelling {
  /** The request stays on the wire that it was read from. */
  readonly keepsSources: boolean;
  readonly documentPart: HostProfile["documentPart"];
  /** The host takes cache marks, for which text must be in parts. */
  readonly takesMarks: boolean;
  /** Only messages are written, so no rule will add marks to them. */
  readonly isReplay: boolean;
}

/** Adds one neutral message to a wire's list, as one element or several. */
export type MessageWriter<Written> = (message: Message, list: Written[], spelling: Spelling) => void;

/** Spells a body around its messages. A member that is `undefined` is left out afterwards. */
export type BodyWriter<Body, Written> = (request: NeutralRequest, messages: Written[], spelling: Spelling) => Body;

type Spell<Node, Written> = (node: Node, spelling: Spelling) => Written;

/** A node as its client spelled it, if that may be kept, with whatever has changed in it. */
export function spelled<Node extends { source?: Source | undefined }, Written>(
  node: Node,
  spell: Spell<Node, Written>,
  spelling: Spelling,
): Written {
  const source = spelling.keepsSources ? node.source : undefined;
  if (!source) return spell(node, spelling);
  if (source.node === node) return source.value as Written;
  const before = spell(source.node as Node, spelling) as JsonValue;
  return patch(source.value, before, spell(node, spelling) as JsonValue) as Written;
}

/** Adds each node to `list`. One that has no source may be spelled as several elements, or as none. */
export function spellAll<Node extends { source?: Source | undefined }, Written>(
  nodes: readonly Node[],
  spell: Spell<Node, Written | Written[]>,
  spelling: Spelling,
  list: Written[] = [],
): Written[] {
  for (const node of nodes) {
    const written = spelled(node, spell, spelling);
    if (Array.isArray(written)) for (const each of written) list.push(each);
    else list.push(written);
  }
  return list;
}

/** The only element itself, so that a source can be patched with it. */
export function oneOrAll<Written>(list: Written[]): Written | Written[] {
  return list.length === 1 ? (list[0] as Written) : list;
}

/**
 * Gives the provider's own output back under a declared type. The declared types name what deltafold itself writes,
 * so that they stay assignable to the vendors' types, which lag behind what their servers send.
 */
export function verbatim<Declared>(value: unknown): Declared {
  return value as Declared;
}

export function isPlainText(part: Part, { keepsSources }: Spelling): boolean {
  return part.type === "text" && !part.native && !part.params && !part.cache && !(keepsSources && part.source);
}

/** The text of a message that is one text and nothing more, which most wires take as a plain string. */
export function soleText(parts: readonly Part[], spelling: Spelling): string | undefined {
  const part = parts[0];
  return parts.length === 1 && part?.type === "text" && isPlainText(part, spelling) ? carry(part.text) : undefined;
}

export function joinedText(parts: readonly Part[], separator = "\n\n"): string {
  return carry(
    join(
      parts.flatMap((part) => (part.type === "text" ? [part.text] : [])),
      separator,
    ),
  );
}

export function withMembers<Block extends object>(block: Block, { native }: { native?: Native | undefined }): Block {
  return native ? { ...block, ...native.members } : block;
}

export interface CacheControl {
  type: "ephemeral";
  ttl?: "5m" | "1h";
}

interface Markable {
  cache_control?: CacheControl;
  prompt_cache_breakpoint?: { mode: "explicit" };
}

/** For wires on which a mark is a member of its block. It is set in place, so the block must be the writer's own. */
export function marked<Block extends object>(block: Block, mark: Mark | undefined): Block {
  if (!mark) return block;
  const ttl = mark.ttl as CacheControl["ttl"];
  if (mark.member === "prompt_cache_breakpoint") (block as Markable).prompt_cache_breakpoint = { mode: "explicit" };
  else (block as Markable).cache_control = ttl ? { type: "ephemeral", ttl } : { type: "ephemeral" };
  return block;
}

/** The call that a result answers, unless that is an unmodelled item or is not in the request. */
export function callOf({ call }: ResultPart): CallPart | undefined {
  return call?.type === "call" ? call : undefined;
}

// Chat and Cohere spell calls alike, and most wires declare functions alike.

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

export function functionCall({ id, name, json }: CallPart): FunctionCall {
  return { id: id as string, type: "function", function: { name, arguments: carry(json) } };
}

export function schemaOf({ schema }: ClientTool): JsonObject {
  return schema ? carry(schema) : { type: "object", properties: {} };
}

export function functionDeclaration(tool: ClientTool): FunctionDeclaration {
  const { name, description } = tool;
  const parameters = schemaOf(tool);
  return description ? { name, description: carry(description), parameters } : { name, parameters };
}

/** For wires whose tools are functions with no options. */
export function functionTool(tool: Tool): { type: "function"; function: FunctionDeclaration } {
  return tool.type === "hosted" ? verbatim(tool.value) : { type: "function", function: functionDeclaration(tool) };
}
