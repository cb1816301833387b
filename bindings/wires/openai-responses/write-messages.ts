import { list, object, string } from "../../codec/fields.js";
import { fileNameOf, isImage, urlOf } from "../../codec/request/media.js";
import type {
  CallPart,
  MediaPart,
  Message,
  Part,
  ReasoningPart,
  ResultPart,
  TextPart,
} from "../../codec/request/neutral.js";
import {
  type MessageWriter,
  marked,
  type Spelling,
  soleText,
  spellAll,
  spelled,
  verbatim,
  withMembers,
} from "../../codec/request/writer.js";
import { compact, isObject, type JsonValue, without } from "../../util/json.js";
import { ifAny } from "../../util/lists.js";
import type { ResponsesRequestItem } from "./schema.js";

function mediaContent(media: MediaPart): object {
  const { form, value } = media;
  if (isImage(media))
    return {
      type: "input_image",
      ...(form === "fileId" ? { file_id: value } : { image_url: urlOf(media) }),
      detail: "auto",
    };
  if (form === "data") return { type: "input_file", filename: fileNameOf(media), file_data: urlOf(media) };
  return form === "url" ? { type: "input_file", file_url: value } : { type: "input_file", file_id: value };
}

function inputContent(part: Part, spelling: Spelling): object {
  if (part.type === "text") return marked(withMembers({ type: "input_text", text: part.text }, part), part.cache);
  return part.type === "media" ? marked(withMembers(mediaContent(part), part), part.cache) : itemOf(part, spelling);
}

function outputContent({ text, params }: TextPart): object {
  return params?.refusal
    ? { type: "refusal", refusal: text }
    : { type: "output_text", text, annotations: [...list(params?.annotations)] };
}

function reasoningItem({ id, content, params }: ReasoningPart): object {
  return compact({
    type: "reasoning",
    id,
    summary: content.flatMap((piece) => (piece.type === "summary" ? { type: "summary_text", text: piece.text } : [])),
    content: ifAny(
      content.flatMap((piece) => (piece.type === "text" ? { type: "reasoning_text", text: piece.text } : [])),
    ),
    encrypted_content: content.flatMap((piece) => (piece.type === "encrypted" ? piece.data : []))[0],
    ...params,
  });
}

function callItem({ form, itemId, id, name, value, json, params, namespace }: CallPart): object {
  const isCustom = form === "custom";
  const item: Record<string, unknown> = { type: isCustom ? "custom_tool_call" : "function_call" };
  if (itemId) item.id = itemId;
  item.call_id = id;
  item.name = name;
  if (isCustom) item.input = value;
  else item.arguments = json;
  if (namespace) item.namespace = namespace;
  return params ? { ...item, ...params } : item;
}

function resultItem({ call, id: call_id, content, text, parts }: ResultPart, spelling: Spelling): object {
  if (call?.type !== "item") {
    const type = call?.form === "custom" ? "custom_tool_call_output" : "function_call_output";
    return { type, call_id, output: parts ? spellAll(parts, inputContent, spelling) : text };
  }
  // The outputs of built-in tools have members of their own, which only the caller can supply.
  const members = call.kind !== "custom_tool_call" && isObject(content) ? content : { output: text };
  return { ...members, type: call.kind === "tool_search_call" ? "tool_search_output" : `${call.kind}_output`, call_id };
}

function itemOf(part: Part, spelling: Spelling): object {
  switch (part.type) {
    case "reasoning":
      return reasoningItem(part);
    case "call":
      return callItem(part);
    case "result":
      return resultItem(part, spelling);
    case "item":
      return without(object(part.value), "created_by");
    default:
      return part.native?.members ?? {};
  }
}

/** A message can have several parts, and another item can open between them. */
function addOutput(parts: readonly Part[], items: object[], spelling: Spelling): void {
  let contents: Map<string | undefined, object[]> | undefined;
  for (const part of parts) {
    if (part.type !== "text") {
      items.push(spelled(part, itemOf, spelling));
      continue;
    }
    const id = string(part.params?.itemId) || undefined;
    const phase: JsonValue | undefined = part.params?.phase;
    if (!id && !(spelling.keepsSources && part.source)) {
      if (part.text)
        items.push(
          phase ? { role: "assistant", content: part.text, phase } : { role: "assistant", content: part.text },
        );
      continue;
    }
    contents ??= new Map();
    const content = contents.get(id) ?? [];
    if (content.length === 0)
      items.push(compact({ type: "message", role: "assistant", id, status: id && "completed", phase, content }));
    contents.set(id, content);
    content.push(spelled(part, outputContent, spelling));
  }
}

/** A native part is an item of its own, unless it was read from a message's content or has the type of such a part. */
function isItem(part: Part): boolean {
  if (part.type !== "native") return false;
  return part.source
    ? part.source.value === part.container?.value
    : !string(part.native.members.type).startsWith("input_");
}

function addInput({ role, parts }: Message, items: object[], spelling: Spelling): void {
  spellAll(parts.filter(isItem), itemOf, spelling, items);
  const said = parts.filter((part) => !isItem(part));
  // A mark moves on with each request, and the message that it leaves must keep its form.
  const isListed = spelling.takesMarks && !spelling.isReplay && !spelling.keepsSources;
  const text = isListed ? undefined : soleText(said, spelling);
  if (said.length > 0) items.push({ role, content: text ?? spellAll(said, inputContent, spelling) });
}

export const writeResponsesMessage: MessageWriter<ResponsesRequestItem> = (message, items, spelling) => {
  if (message.role === "assistant" || message.role === "tool") addOutput(message.parts, verbatim(items), spelling);
  else addInput(message, verbatim(items), spelling);
};
