import { type Block, MAX_MODEL_LENGTH } from "../codec/answer/answer.js";
import type { EnvelopeForm } from "../codec/client-format.js";
import { object, pick } from "../codec/fields.js";
import type { Completion } from "../model/completion.js";
import type { AssistantContent, Reasoning } from "../model/content.js";
import type { ToolCall } from "../model/tool-call.js";
import { compact, type Field, type JsonObject, parseJson } from "../util/json.js";
import { checksumOf, type EnvelopeContents, encodeEnvelope, type TurnEntry, type TurnLayout } from "./format.js";

export type Issuer = Pick<EnvelopeContents, "wire" | "provider" | "model">;

type Sealed = Pick<EnvelopeContents, "reasoning" | "turn" | "signature">;
type SentBlock = Block & { readonly delivered?: ToolCall | undefined };

const SIGNED_MEMBER =
  /("(?:data|encrypted_content|reasoning_opaque|(?:thought_?)?signature)"\s*:\s*)("[^"\\]*(?:\\.[^"\\]*)*")/gi;

/** Whether the provider needs something of this part back that no foreign client can show. */
function mustReturn(part: AssistantContent): boolean {
  switch (part.type) {
    case "reasoning":
      return true;
    case "text":
      return pick(object(part.additionalParams), "signature", "phase", "extra_content") !== undefined;
    case "tool-call":
      return Boolean(part.signature || object(part.additionalParams?.caller).tool_id);
  }
}

/** The members that the client's own form of the part does not show. */
function hiddenParams(params: JsonObject | undefined): JsonObject | undefined {
  const { custom: _, namespace: __, ...hidden } = params ?? {};
  return Object.keys(hidden).length > 0 ? hidden : undefined;
}

function reasoningOf({ id, content, additionalParams }: Reasoning): Reasoning {
  return compact({ id, content, additionalParams });
}

/** Whether the client's block, sent back, would give this entry without a layout. */
function isImplied(entry: TurnEntry, block: SentBlock | undefined): boolean {
  switch (entry.type) {
    case "reasoning":
      return false;
    case "carried":
      return block?.kind === "reasoning";
    case "text":
      return block?.kind === "text" && !entry.additionalParams;
    case "tool-call": {
      const { clientId, provider, signature, additionalParams } = entry;
      const hasOnlyId = provider?.callId === entry.id && !provider.itemId && !signature && !additionalParams;
      return block?.kind === "call" && hasOnlyId && !clientId;
    }
  }
}

/** `model` is the one that answered. Where the wire does not name it, the one that was asked for stands in. */
function seal(form: EnvelopeForm, issuer: Issuer, model: string | undefined, contents: Sealed): string {
  const { wire, provider, model: asked } = issuer;
  const answered = model && model.length <= MAX_MODEL_LENGTH ? model : asked;
  const alias = answered === asked ? undefined : asked;
  return encodeEnvelope({ wire, provider, model: answered, alias, ...contents }, form.padded);
}

/** For a client on the issuer's own wire: puts each signature in an envelope that stands in its place. */
export class SignatureSealer {
  constructor(
    private readonly form: EnvelopeForm,
    private readonly issuer: Issuer,
  ) {}

  /** JSON text with its signatures sealed, or only those `found`. Nothing else changes, such as a large number. */
  inText(json: string, model: string | undefined, found?: readonly Field[]): string {
    if (found?.length === 0) return json;
    const only = found && new Set(found);
    return json.replace(SIGNED_MEMBER, (member: string, key: string, literal: string) => {
      const signature = parseJson(literal);
      return signature && only?.has(signature) !== false ? `${key}"${this.one(`${signature}`, model)}"` : member;
    });
  }

  /** A copy of a reasoning part, or of what is attached to a call, with its signatures sealed. */
  inValue<Value extends object>(value: Value, model: string): Value {
    return JSON.parse(this.inText(JSON.stringify(value), model));
  }

  one(signature: string, model: string | undefined): string {
    return seal(this.form, this.issuer, model, { signature });
  }
}

/** Writes the envelopes of one answer, for a client of another wire. */
export class Sealer {
  readonly carrier: EnvelopeForm["carrier"];
  /** Set once the turn is known to need a layout, which goes on or before its calls and needs the whole turn. */
  holdsCalls = false;
  /** For each envelope of one reasoning part, that part's JSON text. */
  private readonly sealed = new Map<string, string>();

  constructor(
    private readonly form: EnvelopeForm,
    private readonly issuer: Issuer,
  ) {
    this.carrier = form.carrier;
  }

  noteReasoning(): void {
    this.holdsCalls = this.carrier === "call";
  }

  noteCall(call: ToolCall): void {
    this.holdsCalls ||= mustReturn({ type: "tool-call", ...call });
  }

  sealReasoning(whole: Reasoning, model: string): string {
    const reasoning = reasoningOf(whole);
    const envelope = seal(this.form, this.issuer, model, { reasoning });
    this.sealed.set(envelope, JSON.stringify(reasoning));
    return envelope;
  }

  /** The envelope of the turn's layout, unless the blocks and their own envelopes say all that matters. */
  sealTurn({ choice, unknown, final, model }: Completion, blocks: readonly SentBlock[]): string | undefined {
    if (!choice.some(mustReturn) && unknown.length === 0) return undefined;
    const parts = this.entriesOf(choice, blocks);
    const isPlain = parts.length === blocks.length && parts.every((entry, at) => isImplied(entry, blocks[at]));
    if (isPlain && unknown.length === 0) return undefined;
    const turn: TurnLayout = { parts, nativeFinishReason: final?.nativeFinishReason };
    if (unknown.length > 0) turn.unknown = unknown.map(({ position, kind }) => ({ position, kind }));
    if (object(final?.raw).store === false) turn.store = false;
    return seal(this.form, this.issuer, model, { turn });
  }

  private entriesOf(choice: AssistantContent[], blocks: readonly SentBlock[]): TurnEntry[] {
    const checksums = new Map<string | undefined, string>();
    const clientIds = new Map<string, string>();
    for (const block of blocks) {
      if (block.kind === "reasoning" && block.envelope) {
        checksums.set(this.sealed.get(block.envelope), checksumOf(block.envelope));
      } else if (block.kind === "call" && block.delivered && block.delivered.id !== block.id) {
        clientIds.set(block.delivered.id, block.id);
      }
    }
    return choice.map((part): TurnEntry => {
      if (part.type === "reasoning") {
        const reasoning = reasoningOf(part);
        const checksum = checksums.get(JSON.stringify(reasoning));
        return checksum ? { type: "carried", checksum } : { type: "reasoning", ...reasoning };
      }
      const additionalParams = hiddenParams(part.additionalParams);
      if (part.type === "text") return { type: "text", length: part.text.length, additionalParams };
      const { id, provider, signature } = part;
      return { type: "tool-call", id, clientId: clientIds.get(id), provider, signature, additionalParams };
    });
  }
}
