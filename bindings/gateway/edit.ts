import { list, object, string } from "../codec/fields.js";
import { type ChangeList, quoted } from "../codec/request/change-list.js";
import {
  type InputPart,
  isInstruction,
  type Message,
  type NeutralRequest,
  type Part,
  textPart,
} from "../codec/request/neutral.js";
import type { ModelRequest } from "../model/request.js";
import { RequestError } from "../model/request-error.js";
import { isBillingLine } from "../request/fit/instructions.js";
import { checkRequest } from "../request/stored/check-request.js";
import { compact, isObject, type JsonObject } from "../util/json.js";
import { mapped } from "../util/lists.js";
import type { Ranges } from "../util/text.js";
import { toolMembers, toolName, toolNames } from "./summary.js";
import { type TextPiece, withTexts } from "./texts.js";

/** Each means the same on every client wire. */
export interface Edits {
  /** Text to put before and after the instructions. */
  system?: { prepend?: string; append?: string };
  settings?: Pick<ModelRequest, "maxOutputTokens" | "temperature" | "topP" | "reasoning">;
  /** Which tools to keep, by the names in `summary.tools`. */
  tools?(name: string): boolean;
  /** A replacement for a text, or `undefined` to keep it. Arguments that are no longer a JSON object go inside one. */
  text?(piece: TextPiece): string | undefined;
}

/** Adds to the instructions, or to one of the system messages that open the conversation. */
function withAdded(
  request: NeutralRequest,
  index: number,
  add: (parts: readonly Part[]) => readonly Part[],
): NeutralRequest {
  const message = request.messages[index];
  if (!message) return { ...request, instructions: add(request.instructions) };
  return { ...request, messages: request.messages.with(index, { ...message, parts: add(message.parts) }) };
}

function withSystem(
  given: NeutralRequest,
  { prepend, append }: NonNullable<Edits["system"]>,
  ranges: Ranges,
  changes: ChangeList,
): NeutralRequest {
  if (typeof (prepend ?? "") !== "string" || typeof (append ?? "") !== "string")
    throw new TypeError("system.prepend and system.append must be strings");
  const end = given.messages.findIndex((message) => !isInstruction(message) || message.isCleared);
  const leading = end < 0 ? given.messages.length : end;
  let request = given;
  if (prepend) {
    // Claude reads its billing line only at the very start.
    const add = (parts: readonly Part[]): Part[] =>
      parts.toSpliced(parts[0] && isBillingLine(parts[0], ranges) ? 1 : 0, 0, textPart(prepend));
    request = withAdded(request, request.instructions.length === 0 && leading > 0 ? 0 : -1, add);
  }
  if (append) request = withAdded(request, leading - 1, (parts) => [...parts, textPart(append)]);
  if (request !== given) changes.add("filled", "text", "An edit added to the instructions");
  return request;
}

function withSettings(
  request: NeutralRequest,
  given: NonNullable<Edits["settings"]>,
  changes: ChangeList,
): NeutralRequest {
  let checked: ModelRequest;
  try {
    checked = checkRequest({ ...given, turns: [] });
  } catch (error) {
    throw error instanceof RequestError ? new TypeError(`settings.${error.message}`) : error;
  }
  const { maxOutputTokens, temperature, topP, reasoning } = checked;
  const sampling = compact({ maxOutputTokens, temperature, topP });
  for (const name of Object.keys(compact({ ...sampling, reasoning })))
    changes.add("rewritten", "setting", `An edit set ${name}`);
  return {
    ...request,
    sampling: { ...request.sampling, ...sampling },
    ...(reasoning && { reasoning, effort: undefined }),
  };
}

/** A block that declares tools in a turn, or a namespace, without those that have gone. */
function withoutDeclared(block: JsonObject, gone: ReadonlySet<string>): JsonObject | undefined {
  const named = object(block.tool);
  if (gone.has(string(named.name ?? object(named.definition).name))) return undefined;
  const tools = mapped(list(block.tools).filter(isObject), (tool) =>
    tool.tools ? withoutDeclared(tool, gone) : gone.has(string(tool.name)) ? undefined : tool,
  );
  return tools.length === list(block.tools).length && tools.every((tool, at) => tool === list(block.tools)[at])
    ? block
    : { ...block, tools: [...tools] };
}

function withTools(request: NeutralRequest, keeps: (name: string) => boolean, changes: ChangeList): NeutralRequest {
  const gone = new Set(toolNames(request).filter((name) => !keeps(name)));
  if (gone.size === 0) return request;
  for (const name of gone) changes.add("dropped", "tool", `An edit took out the tool ${quoted(name)}`);
  const inPart = (part: Part): Part | undefined => {
    const found = string(part.type === "native" && part.native.members.tool_name);
    if (gone.has(found)) return textPart(`The tool ${found} is not available.`, part.cache, part.container);
    if (part.type === "result" && part.parts) {
      const parts = mapped<Part>(part.parts, inPart) as InputPart[];
      return parts === part.parts ? part : { ...part, parts };
    }
    const block =
      part.type === "native"
        ? part.native.members
        : part.type === "result" && part.call?.type === "item"
          ? part.content
          : undefined;
    const kept = isObject(block) ? withoutDeclared(block, gone) : block;
    if (kept === block) return part;
    return part.type === "native"
      ? kept
        ? { ...part, native: { ...part.native, members: kept as JsonObject } }
        : undefined
      : ({ ...part, content: kept } as Part);
  };
  const inMessage = (message: Message): Message => {
    const parts = mapped(message.parts, inPart);
    return parts === message.parts ? message : { ...message, parts };
  };
  const { native } = request;
  const removed = Object.fromEntries(toolMembers(request).flatMap((name) => (gone.has(name) ? [[name, null]] : [])));
  return {
    ...request,
    native: native && { ...native, members: { ...native.members, ...removed } },
    tools: request.tools.filter((tool) => !gone.has(toolName(tool))),
    messages: mapped(request.messages, inMessage),
  };
}

/** Texts are replaced first, so that `text` sees the client's words and not the caller's own additions. */
export function edited(given: NeutralRequest, edits: Edits, ranges: Ranges, changes: ChangeList): NeutralRequest {
  if (!isObject(edits as unknown)) throw new TypeError("edit takes an object of edits");
  let request = given;
  if (edits.text)
    request = withTexts(
      request,
      edits.text,
      (turn) => changes.add("rewritten", "text", "An edit replaced text", turn),
      ranges,
    );
  if (edits.system) request = withSystem(request, edits.system, ranges, changes);
  if (edits.settings) request = withSettings(request, edits.settings, changes);
  return edits.tools ? withTools(request, edits.tools, changes) : request;
}
