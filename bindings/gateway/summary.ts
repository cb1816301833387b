// What a gateway routes on, told without reading a request's long strings.
import { string } from "../codec/fields.js";
import type { MediaPart, NeutralRequest, Part, Tool } from "../codec/request/neutral.js";
import { profileOf } from "../hosts/resolve.js";
import type { ClientWire } from "../model/request.js";
import type { Ranges } from "../util/text.js";

export interface Summary {
  /** The instructions are a turn, and an assistant's turn includes its results. */
  turns: number;
  /** The names of the tools that it declares. A hosted tool that has no name is given by its type. */
  tools: readonly string[];
  /** The media type of each image, document, audio and video. */
  media: readonly string[];
  /** Whether it asks the model to reason. */
  reasoning: boolean;
  maxOutputTokens?: number;
  /** From the size of its text and what its media cost a model. No tokenizer is run. */
  estimatedInputTokens: number;
}

/** A usual ratio for English and code. */
const BYTES_PER_TOKEN = 4;
/** Hosts scale an image down until it costs about this, as does a page of a document. */
const PICTURE_TOKENS = 1600;
/** For usual encodings: a page in 100 KB, and a second of audio (32 tokens) in 16 KB and of video (300) in 300 KB. */
const MEDIA_BYTES_PER_TOKEN = { text: BYTES_PER_TOKEN, pdf: 64, office: 64, other: 64, audio: 500, video: 1000 };

export function toolName(tool: Tool): string {
  if (tool.type !== "hosted") return tool.name;
  return string(tool.value.name) || string(tool.value.type) || (Object.keys(tool.value)[0] ?? "");
}

/** The members by which a body switches on a hosted tool that its list of tools does not name. */
export function toolMembers({ native, tools }: NeutralRequest): string[] {
  const { web_search_options, mcp_servers } = native?.members ?? {};
  const hasBareServers = mcp_servers && !tools.some((tool) => tool.type === "hosted" && tool.value.mcp_server_name);
  return [...(web_search_options ? ["web_search_options"] : []), ...(hasBareServers ? ["mcp_servers"] : [])];
}

export function toolNames(request: NeutralRequest): string[] {
  return request.tools.map(toolName).concat(toolMembers(request));
}

function mediaTokens({ kind, form, value }: MediaPart, ranges: Ranges): number {
  if (kind === "image" || form !== "data") return PICTURE_TOKENS;
  const tokens = (ranges.size(value) * 0.75) / MEDIA_BYTES_PER_TOKEN[kind];
  return kind === "pdf" ? Math.max(tokens, PICTURE_TOKENS) : tokens;
}

export function turnCount({ instructions, messages }: NeutralRequest): number {
  return (messages.findLast(({ turn }) => turn !== undefined)?.turn ?? (instructions.length > 0 ? 0 : -1)) + 1;
}

export function summaryOf(request: NeutralRequest, wire: ClientWire, ranges: Ranges): Summary {
  const { objectArguments } = profileOf(wire, undefined);
  const read: unknown[] = [];
  const media: string[] = [];
  let tokens = 0;
  const add = (part: Part): void => {
    if (part.type === "text") read.push(part.text);
    else if (part.type === "call") read.push(part.name, objectArguments ? part.value : part.json);
    else if (part.type === "result") read.push(part.content);
    else if (part.type === "item") read.push(part.value);
    else if (part.type === "reasoning" && !part.isCopy)
      for (const piece of part.content) read.push("text" in piece ? piece.text : "");
    else if (part.type === "media") {
      media.push(part.mediaType || "application/octet-stream");
      tokens += mediaTokens(part, ranges);
    }
    (part.type === "native" ? part.fallback : part.type === "result" ? part.parts : undefined)?.forEach(add);
  };
  request.instructions.forEach(add);
  for (const { parts } of request.messages) parts.forEach(add);
  for (const tool of request.tools)
    read.push(tool.type === "hosted" ? tool.value : [tool.name, tool.description, tool.schema]);
  const { reasoning, sampling, output } = request;
  if (output?.schema) read.push(output.schema);
  const summary: Summary = {
    turns: turnCount(request),
    tools: toolNames(request),
    media,
    reasoning: reasoning !== undefined && reasoning.effort !== "none",
    estimatedInputTokens: Math.ceil(tokens + ranges.size(read) / BYTES_PER_TOKEN),
  };
  if (sampling.maxOutputTokens !== undefined) summary.maxOutputTokens = sampling.maxOutputTokens;
  return summary;
}
