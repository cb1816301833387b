// Applies the target's rules, each once. A rule gives its input back if it changes nothing, and reports all that it
// does change in a request that keeps its sources.
import type { Message, NeutralRequest } from "../../codec/request/neutral.js";
import type { ToolAlias } from "../../model/request.js";
import type { JsonObject } from "../../util/json.js";
import { haveSameElements } from "../../util/lists.js";
import { fitMarks } from "./cache-marks.js";
import type { Context } from "./context.js";
import { fitEnding } from "./ending.js";
import { fitOpening } from "./instructions.js";
import { ownMembers } from "./members.js";
import { fitMessages } from "./messages.js";
import { fitOutput } from "./output-format.js";
import { fitSettings } from "./settings.js";
import { staleMembers } from "./stale-members.js";
import { fitOffer } from "./tool-choice.js";
import { ToolNames } from "./tool-names.js";

export interface Fitted {
  request: NeutralRequest;
  /** To be laid over the written body. */
  members: JsonObject | undefined;
  aliases: Map<string, ToolAlias>;
}

function fitUsage({ includeUsage: asked }: NeutralRequest, stream: boolean, context: Context): boolean | undefined {
  const includeUsage = (stream && context.profile.streamOptions) || undefined;
  if (!context.keepsSources || includeUsage === asked) return includeUsage;
  if (includeUsage) context.report("filled", "setting", "The host is asked for usage");
  else
    context.report(
      "dropped",
      "setting",
      `The request for usage is not sent: ${stream ? "the host has no such member" : "this is no stream"}`,
    );
  return includeUsage;
}

/** Nothing is stored, unless the history refers to reasoning that only the server has. */
function fitStorage(messages: readonly Message[], { profile, fitting }: Context): NeutralRequest["stateless"] {
  if (!profile.storesResponses || fitting.keepsSources) return undefined;
  const refersToStore = ({ parts }: Message): boolean =>
    parts.some(
      (part) =>
        part.type === "reasoning" && part.id !== undefined && !part.content.some(({ type }) => type === "encrypted"),
    );
  if (!profile.streamsOnly && (fitting.isAtHome || profile.storesReasoning || messages.some(refersToStore)))
    return undefined;
  return profile.reasons === "never" ? "plain" : "encrypted";
}

/** `addsMarks` is false if the caller wants no cache marks but the request's own. */
export function fit(request: NeutralRequest, addsMarks: boolean, context: Context): Fitted {
  const { profile, fitting, keepsSources } = context;
  if (request.messages.length + request.instructions.length === 0 && !request.holdsState)
    throw fitting.error("The request has no messages");
  const own = ownMembers(request, context);
  const stream = request.stream === true || profile.streamsOnly;
  if (stream && !request.stream) context.report("rewritten", "setting", "stream is on: the host only streams");

  const names = new ToolNames(profile);
  names.areLegacy = profile.legacyFunctions && (request.forms.legacyFunctions === true || request.tools.length === 0);
  const legacyFunctions = keepsSources && names.areLegacy && request.forms.legacyFunctions === true;
  if (request.forms.legacyFunctions && !legacyFunctions) context.report("rewritten", "tool", "functions go as tools");
  // Their client can be given only one call a turn.
  const isSerial = request.forms.legacyFunctions && !legacyFunctions && profile.serialCalls;
  const offer = fitOffer(isSerial ? { ...request, parallelCalls: false } : request, names, context);
  const output = fitOutput(request.output, offer, context);
  const opening = fitOpening(request, output, context);
  const { holdsState } = request;
  const contextOf = ({ turn }: Message): Context => context.at(turn);
  const sequence = fitMessages({ messages: opening.messages, names, holdsState, awaitsResults: false, contextOf });
  const settings = fitSettings(request, offer, sequence.messages, legacyFunctions, context);
  const ended = fitEnding(sequence, request, settings.reasoning, context);
  const marked = fitMarks(
    { tools: offer.tools, instructions: opening.instructions, messages: ended },
    addsMarks && !fitting.isAtHome,
    context,
  );
  const mustList = keepsSources && request.forms.textInput && !profile.textInput;
  if (mustList) context.report("rewritten", "turn", "The host takes input only as a list");

  const fitted: NeutralRequest = {
    model: context.model,
    stream,
    instructions: marked.instructions,
    messages: !mustList && haveSameElements(marked.messages, request.messages) ? request.messages : marked.messages,
    tools: marked.tools,
    toolChoice: offer.toolChoice,
    allowedTools: offer.allowedTools,
    parallelCalls: offer.parallelCalls,
    sampling: settings.sampling,
    reasoning: settings.reasoning,
    effort: settings.effort,
    output: output.format,
    forms: settings.forms,
    includeUsage: fitUsage(request, stream, context),
    stateless: fitStorage(marked.messages, context),
    native: request.native,
    holdsState,
    source: request.source,
  };
  const stale = staleMembers(request, fitted, context);
  return { request: fitted, members: stale ? { ...own, ...stale } : own, aliases: names.aliases };
}
