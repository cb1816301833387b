// Fits a neutral request to a target and writes it. `writeRequest` and every exchange take this one path.
import type { ChangeList } from "../codec/request/change-list.js";
import type { NeutralRequest } from "../codec/request/neutral.js";
import { asRead, patch } from "../codec/request/source.js";
import type { Spelling } from "../codec/request/writer.js";
import type { Profile } from "../hosts/profile.js";
import { checkWire, profileOf, withOverrides } from "../hosts/resolve.js";
import type { Target, ToolAlias } from "../model/request.js";
import { RequestError } from "../model/request-error.js";
import type { Wire } from "../model/wire.js";
import type { JsonObject } from "../util/json.js";
import { mapped } from "../util/lists.js";
import type { Ranges } from "../util/text.js";
import { type Address, addressOf } from "./address.js";
import { Context } from "./fit/context.js";
import { withExactForms } from "./fit/exact-forms.js";
import { fit } from "./fit/fit.js";
import { fitBody, withMembers } from "./fit/members.js";
import { type RequestMessage, writeMessages } from "./write-messages.js";
import { BODY_WRITERS } from "./writers.js";

export interface Translated {
  address: Address;
  /** It is the request's own source if nothing in that has to change. A member may be `undefined`. */
  body: JsonObject;
  aliases: Map<string, ToolAlias>;
  fitted: NeutralRequest;
}

export interface Circumstances {
  ranges: Ranges;
  changes: ChangeList;
  /** The label of a target that has none. */
  provider: string | undefined;
  hasEnvelopes: boolean;
}

const requestError = (message: string): Error => new RequestError(message);

export function contextFor(
  request: NeutralRequest,
  target: Target,
  { ranges, changes, provider, hasEnvelopes }: Circumstances,
): Context {
  const wire = target?.wire;
  checkWire(wire);
  if (typeof (target.model ?? "") !== "string") throw new TypeError(`model must be a string, got ${target.model}`);
  const model = target.model ?? request.model;
  const isAtHome = request.native?.wire === wire;
  const keepsSources = isAtHome && request.source !== undefined;
  const profileWith = (isCautious: boolean): Profile =>
    withOverrides(profileOf(wire, target.provider, model, isCautious), target.host);
  const cautiousProfile = (): Profile => profileWith(true);
  const profile = profileWith(!keepsSources);
  const mayReason = request.reasoning ? request.reasoning.effort !== "none" : profile.reasons !== "if-asked";
  const fitting = {
    wire,
    provider: target.provider ?? provider,
    isAtHome,
    keepsSources,
    hasEnvelopes,
    mayReason,
    clientModel: request.model,
    ranges,
    changes,
    cautiousProfile,
    error: requestError,
  };
  return new Context(fitting, profile, model);
}

function spellBody<W extends Wire>(
  request: NeutralRequest,
  wire: W,
  messages: RequestMessage[W][],
  spelling: Spelling,
): JsonObject {
  const tools = mapped(request.tools, (tool) => (tool.type !== "hosted" && tool.isDeclaredInTurn ? undefined : tool));
  return BODY_WRITERS[wire](
    tools === request.tools ? request : { ...request, tools },
    messages,
    spelling,
  ) as unknown as JsonObject;
}

function write(request: NeutralRequest, { profile, fitting, keepsSources }: Context): JsonObject {
  const { wire } = fitting;
  const spelling = {
    keepsSources,
    documentPart: profile.documentPart,
    takesMarks: profile.cacheMarks !== "none",
    isReplay: false,
  };
  const { source } = request;
  if (!keepsSources || !source)
    return spellBody(request, wire, writeMessages(request.messages, wire, spelling), spelling);
  const read = asRead(request);
  const messages = request.messages === read.messages ? [] : writeMessages(request.messages, wire, spelling);
  // Messages that are untouched need not be spelled, since only the difference counts.
  const before = spellBody(read, wire, request.messages === read.messages ? messages : (undefined as never), spelling);
  const body = patch(source.value, before, spellBody(request, wire, messages, spelling)) as JsonObject;
  // Gemini has the model in its path, and its clients may say it again in the body.
  return "model" in before || request.model === read.model ? body : withMembers(body, { model: null });
}

/** `more` are members for the body that come from the client's headers. */
export function translate(request: NeutralRequest, target: Target, context: Context, more?: JsonObject): Translated {
  const { model, profile } = context;
  if (!model) throw new RequestError("model: expected a name, in the request or in its target");
  const { request: fitted, members, aliases } = fit(request, target.cache !== false, context);
  let body = write(fitted, context);
  if (context.keepsSources && profile.exactForms) body = withExactForms(body, context);
  if (members) body = withMembers(body, members);
  if (more) body = withMembers(body, more);
  // The records refuse only what a client adds, while a caller may name any member.
  const mayHaveRefused = context.fitting.isAtHome || members !== undefined || target.host !== undefined;
  return {
    address: addressOf(target, profile, model, fitted.stream === true),
    body: fitBody(body, mayHaveRefused, context),
    aliases,
    fitted,
  };
}
