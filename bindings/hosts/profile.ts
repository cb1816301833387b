import type { HostProfile, MediaForm } from "../model/host-profile.js";
import type { Target } from "../model/request.js";
import type { Wire } from "../model/wire.js";

/** How a wire's requests are built. These are for the tables alone: no caller needs to override them. */
export interface WireRules {
  /** What follows `pathPrefix`, for a whole answer and for a stream. */
  paths: readonly [whole: string, streamed: string];
  /** What stands in place of `pathPrefix` for a target that has a `project`. */
  projectPrefix: string | null;
  headers: Readonly<Record<string, string>>;
  /** `authorization` takes the key as a bearer token. */
  keyHeader: string;
  /** The path of the member that takes what Anthropic's own API has in the header `anthropic-beta`. */
  betasIn: readonly string[] | null;
  /** The members that the vendor's other wire has too, as this wire spells them. */
  sharedMembers: readonly string[];
  /** The range of a seed. */
  seeds: readonly [least: number, greatest: number];
  /** A call's arguments are an object, and not text. */
  objectArguments: boolean;
  /** The host refuses the looser spellings that other hosts on its wire take, such as `tool_choice: "any"`. */
  exactForms: boolean;
  /** The names in `anthropic-beta` that make the host refuse a request. */
  refusedBetas: RegExp | null;
  /** Responses' `input` may be a string. */
  textInput: boolean;
  /** The kinds of item that only a host with `hostedTools` knows. */
  hostedItems: RegExp | null;
  /** Reasoning goes back in members of its message, and what is written where one is required and there is none. */
  reasoningInFields: boolean;
  blankReasoning: string;
  /** The model does not go on from text that ends in white space. */
  trimsPrefill: boolean;
  /** Where `jsonWithTools` is not set, JSON output may still stand beside tools that the choice rules out. */
  jsonWithUnusedTools: boolean;
  /** The form of a call's id. `"issued"`: a call needs none, and may have only one that the host issued. */
  callId: RegExp | "issued";
  /** A narrower form, for the ids that another host issued. */
  foreignCallId: RegExp | null;
  toolName: RegExp;
  /** The choices that the wire has no word for. Leaving tools out holds the model to them. */
  lacksChoices: readonly ("none" | "name")[];
  /** A choice among tools, and the switch for parallel calls, are refused where no tool is declared. */
  choiceNeedsTools: boolean;
  /** Calls and results are refused where no tool is declared. */
  callsNeedTools: boolean;
  /** The members of a part's `additionalParams` that go back to its issuer. */
  params: readonly string[] | "all";
  /** Whether instructions have a member of their own in the body, and where a system message may stand. */
  instructions: "member" | "message";
  systemMessages: "never" | "before-assistant" | "anywhere";
  /** What a conversation may not begin with. */
  refusedOpening: "nothing" | "call" | "assistant";
  /** An assistant's turn is one message with one text, or else a list of blocks. */
  turnForm: "message" | "blocks";
  /** Results stand in messages of their own, in any user's messages, or all in one. */
  resultForm: "own" | "user" | "one-message";
  /** Blank text is taken. */
  blankText: boolean;
  /** What stands in for a result that is blank, or for an error that is, where the wire takes none. */
  blankResult: string | null;
  blankError: string | null;
  /** No text may stand between a call and its result. */
  callsEndTurn: boolean;
  /** Text may stand beside calls. */
  textBesideCalls: boolean;
  /** Unmodelled output can go back. */
  items: boolean;
  /** Reasoning and the items after it refer to each other by their ids. */
  pairsItems: boolean;
  /** The kind of item that is a call which the server ran, its id's member, and the member that refers to that id. */
  serverCalls: { kind: RegExp; id: string; reference: string; mayPause: boolean } | null;
  /** Reasoning is signed once it is whole, so that a cut turn may have some that is not. */
  signsReasoning: boolean;
  /** A turn without calls may end in reasoning. */
  trailingReasoning: boolean;
  /** What signed reasoning is bound to. */
  reasoningBinding: "nothing" | "family" | "model";
  /** A turn from another issuer needs the placeholder for a call's signature, whatever the model. */
  signsForeignCalls: boolean;
  /** Thinking is set and signed as Claude's is. */
  claudeThinking: boolean;
  /** The form of reasoning settings where neither an effort nor a budget is given, and whether both may be. */
  impliedEffort: "medium" | "high" | null;
  effortWithBudget: boolean;
  /** The roles whose parts can have a cache mark, and `instructions` if those can. */
  markedRoles: readonly string[];
  /** The host caches nothing unless a request has marks. */
  needsMarks: boolean;
  /** A document needs a name of its own, and text beside it. */
  namesDocuments: boolean;
  /** The host stores a response unless it is told not to. */
  storesResponses: boolean;
}

export type Profile = HostProfile & WireRules;

/**
 * Some members of a profile. Those at the top are demands: the host is known to refuse, ignore or misread anything
 * else. `precautions` are safe guesses, and are left out for a request that stays on its client's wire.
 */
export type Layer = Partial<Profile> & { precautions?: Partial<Profile> };

/** A layer for some models: those of one `family`, from a version on, or whose name matches. */
export type ModelLayer = Layer & { family?: string; from?: number; match?: RegExp };

export interface Family {
  name: string;
  /** Finds where the model's own name starts in the last segment of a host's name for it. */
  start: RegExp;
  /** Captures the major and minor version in that name. */
  version?: RegExp;
  /** What holds on every wire. Later layers win. */
  models?: readonly ModelLayer[];
  wires?: Partial<Record<Wire, readonly ModelLayer[]>>;
}

/** Gives the value of the first of these variables that is set, and otherwise `fallback`, or an error that names them. */
export type Setting = (variables: readonly string[], fallback?: string) => string;

/** How a host is reached. Only `deltafold/hosts` is built with these. */
export interface Address {
  /** Empty for a host that has no usual one. */
  origin: string;
  /** The variables that may hold its key, and those whose value goes as a bearer token instead. */
  keys: readonly string[];
  tokens?: readonly string[];
  /** A server of the user's own needs no key. */
  isKeyOptional?: boolean;
  /** The variables that replace its origin, besides `<HOST>_BASE_URL`. */
  baseUrls?: readonly string[];
  /** For a cloud, whose origin and paths have the user's own settings in them. */
  locate?(
    setting: Setting,
    found: { hasToken: boolean; base: URL | undefined },
  ): Pick<Target, "origin" | "project" | "location">;
}

export type HostWire = Layer & {
  models?: readonly ModelLayer[];
  /** The only family that is served on this wire. It is served best here. */
  serves?: string;
  /** The host serves this wire poorly, for every model or for those that match, so it is used only if it is named. */
  isLossy?: boolean | RegExp;
  address?: Partial<Address> | false;
};

export interface HostRecord {
  name: string;
  /** Its other labels, in lower-case letters and digits. */
  aliases?: readonly string[];
  /** The labels of hosts that have its rules but issue signatures of their own, such as `azure-east`. */
  labels?: RegExp;
  /** Absent for a host that is known only by its label. */
  address?: Address | false;
  /** What holds on all its wires. */
  all?: HostWire;
  /** The wires that it is known to serve, the best first. */
  wires: Partial<Record<Wire, HostWire>>;
}

export const ANY = Number.POSITIVE_INFINITY;
export const LEVELS = ["low", "medium", "high"] as const;
export const IMAGES: MediaForm[] = ["image", "image-url"];
export const CHAT_MEDIA: MediaForm[] = [...IMAGES, "pdf", "file"];
export const CLAUDE_MEDIA: MediaForm[] = [...CHAT_MEDIA, "pdf-url"];
export const DOCUMENTS: MediaForm[] = [...CLAUDE_MEDIA, "text-url", "office", "office-url", "other", "other-url"];
export const ALL_MEDIA: MediaForm[] = [...DOCUMENTS, "text", "audio", "audio-url", "video", "video-url"];
export const PLAIN_NAME = /^[\w-]+$/;
export const ANY_TEXT = /./s;
export const SHORT_ID = /^.{1,64}$/s;
export const PLAIN_ID = /^[\w-]{1,64}$/;
