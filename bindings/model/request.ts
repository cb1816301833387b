import type { JsonObject } from "../util/json.js";
import type { Effort, HostProfile } from "./host-profile.js";
import type { CacheMark, Native, RequestTurn } from "./turn.js";
import type { Wire } from "./wire.js";

/** The wires on which clients send requests. */
export type ClientWire = "openai-chat" | "openai-responses" | "anthropic" | "gemini";

interface Declaration {
  name: string;
  description?: string;
  namespace?: string;
  /** What the tools of `namespace` are for. */
  namespaceDescription?: string;
  cache?: CacheMark;
  native?: Native;
  /** A native part of some turn declares this tool, so on the wire of `native` it is not declared again. */
  declaredInTurn?: boolean;
  /** A native part of some turn withdraws this tool, so on any other wire it is not declared. */
  withdrawnInTurn?: boolean;
}

export type Tool =
  | ({ type: "function"; parameters?: JsonObject; strict?: boolean } & Declaration)
  /** Takes free text. `format` is `{ type: "grammar", syntax, definition }`. */
  | ({ type: "custom"; format?: JsonObject } & Declaration)
  /** A provider's own tool, such as web search. `value` goes as it is to `wire`, and is dropped for any other. */
  | { type: "hosted"; wire: Wire; value: JsonObject; cache?: CacheMark };

export type ToolChoice = "auto" | "none" | "required" | { name: string; namespace?: string };

export interface ModelRequest {
  /** The target's `model` outranks this one. One of the two must name it. */
  model?: string;
  /** Default `false`. */
  stream?: boolean;
  turns: readonly RequestTurn[];
  tools?: readonly Tool[];
  toolChoice?: ToolChoice;
  /** The names of the only tools that the model may call this time. */
  allowedTools?: readonly string[];
  /** `false` asks for one call at a time. */
  parallelCalls?: boolean;
  maxOutputTokens?: number;
  temperature?: number;
  topP?: number;
  topK?: number;
  stop?: readonly string[];
  seed?: number;
  /** `{}` turns reasoning on at the model's own level. `summary` asks for reasoning that can be read. */
  reasoning?: { effort?: Effort; budgetTokens?: number; summary?: boolean };
  /** Claude's effort, where it does not switch thinking on. Other models take it as `reasoning.effort`. */
  effort?: Effort;
  /** Asks for JSON, through the instructions if the target has no setting for it. */
  output?: { type: "json"; schema?: JsonObject; name?: string; description?: string; strict?: boolean };
  /**
   * Any other members of the body, which go only to `wire`. `pinned` says why no other wire can serve the request, and
   * what its sender can do about that. With `holdsTurns`, the provider holds the start of the conversation.
   */
  native?: Native & { pinned?: string; holdsTurns?: boolean };
  /** What `readRequest` could not keep as it stood. `writeRequest` lists these first. */
  changes?: readonly RequestChange[];
}

/** Where a request goes. `targetOf` in `deltafold/hosts` makes one from a name. */
export interface Target<W extends Wire = Wire> {
  wire: W;
  /** Outranks the request's own `model`. */
  model?: string;
  /**
   * The host's label, as given to the decoder. It says whose signatures are sent, and with `model` it chooses the host
   * profile. Default: the rules of the wire's own vendor.
   */
  provider?: string;
  /** Overrides what is known of the host and the model. */
  host?: Partial<HostProfile>;
  /** What comes before the path in `url`, such as `https://api.groq.com`. */
  origin?: string;
  /** It goes in the host's own header. */
  key?: string;
  /** The header for `key`, if it is not the host's usual one. `authorization` takes it as a bearer token. */
  keyHeader?: string;
  /** The Google Cloud project and location that Vertex has in its paths. */
  project?: string;
  location?: string;
  /** `false` adds no cache marks to a request that has none. */
  cache?: boolean;
}

/** Something that replay could not send as it stood. */
export interface ReplayChange {
  /** The index of the turn. */
  turn: number;
  kind: "dropped" | "rewritten" | "filled";
  what: "turn" | "text" | "reasoning" | "signature" | "metadata" | "item" | "call" | "id" | "result";
  message: string;
}

/** Something that a request could not send as it stood. */
export interface RequestChange {
  /** The index of the turn, if one is concerned. */
  turn?: number;
  kind: ReplayChange["kind"];
  what: ReplayChange["what"] | "setting" | "tool" | "media";
  message: string;
}

/** The caller's own name for a tool that was sent under another, or in another form. */
export interface ToolAlias {
  name: string;
  namespace?: string;
  /** The tool takes free text, but was sent as a function. The text is the `input` member of a call's arguments. */
  wrapped?: true;
}

/** Adds to a list of changes. */
export type Report = (kind: RequestChange["kind"], what: RequestChange["what"], message: string) => void;

/** `Uint8Array<ArrayBuffer>`, which `fetch` takes as a body, in a spelling that TypeScript before 5.7 can read. */
export type BodyBytes = ReturnType<Uint8Array["slice"]>;
