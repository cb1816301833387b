/** What one host and model take, where those that share a wire differ. */
export interface HostProfile {
  /** Where a Chat message takes its plain reasoning back. `"content"` means as a thinking part. */
  reasoningField: "none" | "reasoning" | "reasoning_content" | "content";
  /** Every assistant message needs `reasoningField`, even if empty. */
  requiresReasoning: boolean;
  /** Unsigned reasoning is refused. */
  requiresSignedReasoning: boolean;
  /** The first call of a turn needs a Gemini thought signature, or the placeholder for one. */
  requiresCallSignature: boolean;
  /** The host finds reasoning by its id alone, whatever a response says of `store`. */
  storesReasoning: boolean;
  /** Call ids must be nine letters or digits. */
  nineCharacterIds: boolean;
  /** A user message may come straight after a tool's result. */
  userAfterResult: boolean;
  /** Neighbouring Chat messages may not have the same role. */
  alternatesRoles: boolean;
  /** A Bedrock result may have `status: "error"`. */
  errorStatus: boolean;
}
