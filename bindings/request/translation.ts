import type { ClientWire, Report, RequestChange, ToolAlias } from "../model/request.js";
import type { CompletionTurn } from "../model/turn.js";
import type { JsonObject } from "../util/json.js";
import type { Lazy } from "../util/text.js";

/** An assistant turn as a client sent it. Its texts and arguments may be ranges. */
export type ClientTurn = Lazy<CompletionTurn>;

/** `Uint8Array<ArrayBuffer>`, which `fetch` takes as a body, in a spelling that TypeScript before 5.7 can read. */
export type BodyBytes = ReturnType<Uint8Array["slice"]>;

/** Where a gateway undoes what it wrote into earlier answers. Neither hook may change what it is given. */
export interface TranslationHooks {
  /** Gives the turn to write in the place of one that was read. */
  restoreTurn?(turn: ClientTurn, report: Report): ClientTurn;
  /** For a request that stays on its wire: gives the body to pass on, which is `body` itself if nothing changes. */
  cleanBody?(body: JsonObject, report: Report): JsonObject;
}

export interface TranslatedRequest {
  path: string;
  headers: Record<string, string>;
  body: BodyBytes;
  changes: RequestChange[];
  /** By the name that was sent. Tools that went as they were have no entry. */
  aliases: Map<string, ToolAlias>;
  /** The model that was asked for. */
  model: string | undefined;
  /** Whether a stream was asked for. */
  stream: boolean;
  /** Whether the request stayed on its wire with its tools as they were, so that the answer can pass too. */
  passed: boolean;
}

export interface ClientRequestOptions {
  path?: string;
  wire?: ClientWire;
  engine?: "wasm" | "ts";
  limits?: { requestBytes?: number; depth?: number; values?: number };
}
