// A client's request on its way to one target: restore, fit, write, and the plan for its answer.
import type { AnswerForm, AnswerPlan } from "../answer/plan.js";
import { splitCallId } from "../codec/answer/envelope-marker.js";
import { ChangeList } from "../codec/request/change-list.js";
import type { NeutralRequest } from "../codec/request/neutral.js";
import { ParseBudget } from "../codec/request/parse-budget.js";
import { restore } from "../envelope/restore.js";
import type { Profile } from "../hosts/profile.js";
import { vendorOf } from "../hosts/resolve.js";
import type { BodyBytes, RequestChange, Target } from "../model/request.js";
import type { Address } from "../request/address.js";
import type { OpenBody } from "../request/body/open.js";
import { contextFor, translate } from "../request/translate.js";
import type { JsonObject, JsonValue } from "../util/json.js";

/** What stays the same however a request is edited, and wherever it goes. */
export interface Client {
  readonly form: AnswerForm;
  readonly body: OpenBody;
  /** What is lost unless the request stays on its wire. */
  readonly losses: ChangeList;
  readonly maxValues: number;
  readonly engine: "wasm" | "ts" | undefined;
  readonly envelopes: boolean;
  /** Its headers that switch on features of its wire. */
  readonly headers: Record<string, string>;
}

export interface UpstreamRequest extends Address {
  body: BodyBytes;
  changes: RequestChange[];
  plan: AnswerPlan;
}

const BETAS = "anthropic-beta";

/** The client's headers, without the betas that the host refuses. */
function headersFor(given: Client["headers"], { refusedBetas }: Profile): Client["headers"] {
  if (!refusedBetas || !given[BETAS]) return given;
  const { [BETAS]: betas, ...others } = given;
  const kept = betas.split(",").flatMap((name) => (name.trim() && !refusedBetas.test(name.trim()) ? name.trim() : []));
  return kept.length > 0 ? { ...others, [BETAS]: kept.join() } : others;
}

/** Bedrock takes in the body what Anthropic's API takes in a header. */
function betaMembers(header: string | undefined, { betasIn }: Profile): JsonObject | undefined {
  if (!betasIn || !header) return undefined;
  return betasIn.reduceRight<JsonValue>((value, name) => ({ [name]: value }), header.split(",")) as JsonObject;
}

function callIdsIn({ messages }: NeutralRequest): Set<string> {
  const ids = new Set<string>();
  for (const { role, parts } of messages) {
    if (role === "assistant")
      for (const part of parts) if (part.type === "call" && part.id) ids.add(splitCallId(part.id).id);
  }
  return ids;
}

/** `edits` are the changes that made `request` of what the client sent. */
export function upstreamRequest(
  client: Client,
  request: NeutralRequest,
  edits: readonly RequestChange[],
  target: Target,
): UpstreamRequest {
  const { form, body, envelopes } = client;
  const changes = new ChangeList();
  const context = contextFor(request, target, {
    ranges: body.ranges,
    changes,
    provider: target?.wire,
    hasEnvelopes: envelopes,
  });
  const { profile, model, keepsSources } = context;
  if (!keepsSources) changes.addAll(client.losses.toArray());
  changes.addAll(edits);
  const restored = restore(request, new ParseBudget(client.maxValues), context);
  const passed = headersFor(client.headers, profile);
  const betas = betaMembers(passed[BETAS], profile);
  const { address, aliases, fitted, body: written } = translate(restored, target, context, betas);
  if (keepsSources && !profile.betasIn) Object.assign(address.headers, passed);

  const { wire } = target;
  const isVendors = keepsSources && profile.issuer === vendorOf(wire);
  const plan: AnswerPlan = {
    wire: form.wire,
    model: form.model,
    stream: form.stream,
    jsonArray: form.jsonArray,
    usageChunk: form.usageChunk,
    functionCalls: form.functionCalls,
    usedCallIds: callIdsIn(request),
    aliases,
    passed: keepsSources,
    sealsAs:
      envelopes && !isVendors ? { wire, provider: target.host?.issuer ?? target.provider ?? wire, model } : undefined,
    decode: { wire, provider: target.provider, engine: client.engine },
    outputLimit: profile.hidesCuts ? fitted.sampling.maxOutputTokens : undefined,
    secret: target.key,
  };
  const { path, url, headers } = address;
  return { path, url, headers, body: body.serialize(written), changes: changes.toArray(), plan };
}
