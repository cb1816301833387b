import { object } from "../../codec/fields.js";
import type { AssistantTurn } from "../../codec/request/assistant-turn.js";
import { marked } from "../../codec/request/cache-marks.js";
import { ANY_ID, NINE_ALPHANUMERICS } from "../../codec/request/call-ids.js";
import type { TurnContext } from "../../codec/request/context.js";
import { functionCall } from "../../codec/request/function-calls.js";
import { type InputPart, joinedText, soleText, withMembers } from "../../codec/request/input-parts.js";
import { fileNameOf, type InputMedia, isImage, urlOf } from "../../codec/request/media.js";
import { extensionOf } from "../../codec/request/media-types.js";
import type { CallPart } from "../../codec/request/parts.js";
import type { Result } from "../../codec/request/results.js";
import { type TurnWriter, verbatim } from "../../codec/request/turn-writer.js";
import { isObject } from "../../util/json.js";
import { carry } from "../../util/text.js";
import { hostProfile } from "../hosts.js";
import type { AssistantMessage, ChatRequestMessage as Message, TextContent, UserContent } from "./schema.js";
import { addReasoning } from "./write-reasoning.js";

/** OpenAI's older limit, which some compatibles keep. */
const FOREIGN_ID = /^.{1,40}$/s;
const CLIENT_ID = /^.{1,64}$/s;
/** The assistant's reply that parts a result from a user message, for hosts that want one. */
const ACKNOWLEDGEMENT = "OK.";
const SENT_PARAMS = ["refusal", "extra_content", "format", "index", "field"];

function mediaContent(media: InputMedia, { host }: TurnContext): UserContent {
  const { kind, source, value, name } = media;
  if (source === "fileId") return { type: "file", file: { file_id: carry(value) } };
  const url = urlOf(media);
  if (isImage(media)) return { type: "image_url", image_url: { url } };
  if (kind === "video") return verbatim({ type: "video_url", video_url: { url } });
  if (kind === "audio")
    return verbatim({ type: "input_audio", input_audio: { data: value, format: extensionOf(media.mediaType) } });
  if (host.documentPart === "file") return { type: "file", file: { filename: fileNameOf(media), file_data: url } };
  return verbatim({ type: "document_url", document_url: url, ...(name && { document_name: name }) });
}

function userContent(part: InputPart, context: TurnContext): UserContent {
  if (part.type === "native") return marked(verbatim<UserContent>(part.members), part.cache, context);
  const content: UserContent =
    part.type === "text" ? { type: "text", text: carry(part.text) } : mediaContent(part, context);
  const { detail, ...members } = object(part.members);
  if (detail !== undefined && content.type === "image_url") Object.assign(content.image_url, { detail });
  return marked(withMembers(content, { members }), part.cache, context);
}

function contentOf(parts: InputPart[], context: TurnContext): string | UserContent[] {
  const text = soleText(parts, context);
  if (text !== undefined) return text;
  // Several hosts and chat templates take only a string where there is nothing but text.
  const isPlain = context.host.cacheMarks === "none" && parts.every((part) => part.type === "text" && !part.members);
  return isPlain ? joinedText(parts, context) : parts.map((part) => userContent(part, context));
}

/** A host's own ids fit it, whatever they are. */
function idRule({ toIssuer, isFromClient, context, completion }: AssistantTurn): RegExp {
  if (!context.host.nineCharacterIds) return !toIssuer ? FOREIGN_ID : isFromClient ? CLIENT_ID : ANY_ID;
  return toIssuer && hostProfile("openai-chat", completion.provider, completion.model).nineCharacterIds
    ? ANY_ID
    : NINE_ALPHANUMERICS;
}

function resultMessage(id: string, result: Result, turn: AssistantTurn): Message {
  const { context } = turn;
  let content: string | UserContent[];
  if (result.parts) content = result.parts.map((part) => userContent(part, context));
  else if (result.cache && context.host.cacheMarks === "cache_control")
    content = [{ type: "text", text: turn.flaglessText(result) }];
  else content = turn.flaglessText(result);
  if (typeof content === "string") context.scope.marks.add(result.cache, context);
  else marked(content.at(-1) as UserContent, result.cache, context);
  return { role: "tool", tool_call_id: id, content: content as string };
}

function toolCall(
  call: CallPart,
  id: string,
  turn: AssistantTurn,
): NonNullable<AssistantMessage["tool_calls"]>[number] {
  const input = turn.customText(call);
  if (input !== undefined) return verbatim({ id, type: "custom", custom: { name: turn.nameOf(call), input } });
  const written = functionCall(call, id, turn);
  const extra = call.additionalParams?.extra_content;
  return isObject(extra) ? { ...written, extra_content: extra } : written;
}

function assistant(turn: AssistantTurn): Message[] {
  const { context, toIssuer } = turn;
  if (toIssuer) {
    turn.drop("has no place in a Chat message", (part) => part.type === "item");
    turn.sendsParams(SENT_PARAMS);
  }
  const message: AssistantMessage = { role: "assistant", content: "" };
  const messages: Message[] = [message];
  const rule = idRule(turn);
  let text = "";
  let refusal = "";
  let extra: unknown;
  let calls: AssistantMessage["tool_calls"];
  for (const part of turn.parts) {
    if (part.type === "text") {
      if (part.additionalParams?.refusal === true) refusal += carry(part.text);
      else text += carry(part.text);
      extra = part.additionalParams?.extra_content ?? extra;
    } else if (part.type === "tool-call") {
      const id = turn.requiredId(part, rule);
      calls ??= [];
      calls.push(toolCall(part, id, turn));
      const result = turn.resultFor(part.id, part.function.name);
      if (result) messages.push(resultMessage(id, result, turn));
    }
  }
  if (!text && !refusal && !calls) {
    turn.drop("leads to nothing", (part) => part.type === "reasoning");
    return [];
  }

  message.content = text || (calls ? null : "");
  if (refusal) message.refusal = refusal;
  if (toIssuer || context.host.requiresReasoning) addReasoning(message, turn);
  if (isObject(extra)) message.extra_content = extra;
  const first = calls?.[0];
  if (first && context.host.requiresCallSignature && (!toIssuer || (turn.isFromClient && !first.extra_content))) {
    first.extra_content = { google: { thought_signature: turn.placeholderSignature() } };
  }
  if (calls) message.tool_calls = calls;
  return messages;
}

function asParts(content: Message["content"]): UserContent[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
}

export function append(messages: Message[], next: Message, context: TurnContext): void {
  const last = messages[messages.length - 1];
  if (last?.role === "tool" && next.role === "user" && !context.host.userAfterResult) {
    messages.push({ role: "assistant", content: ACKNOWLEDGEMENT });
    context.report("filled", "turn", "The host takes no user message straight after a result");
  } else if (
    context.host.alternatesRoles &&
    last?.role === next.role &&
    next.role !== "tool" &&
    !("tool_calls" in next)
  ) {
    const areStrings = typeof last.content === "string" && typeof next.content === "string";
    last.content = areStrings
      ? `${last.content}\n\n${next.content}`
      : [...asParts(last.content), ...asParts(next.content)];
    context.report("rewritten", "turn", "The host wants roles to alternate, so the turn joins the one before");
    return;
  }
  messages.push(next);
}

export const openaiChat: TurnWriter<Message> = {
  user: (parts, context) => [{ role: "user", content: contentOf(parts, context) }],
  system: (parts, context) => [
    {
      role: context.host.instructionRoles[0] ?? "system",
      content: contentOf(parts, context) as string | TextContent[],
    },
  ],
  assistant,
  append,
  marksResults: true,
};
