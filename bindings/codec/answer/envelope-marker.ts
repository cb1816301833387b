// How an envelope is told from a provider's own signature or id. Its contents are the gateway's concern.

export const ENVELOPE_MARKER = "dfoldE";

/** Whether the string claims to be an envelope, of any version and in any condition. */
export function isEnvelope(value: unknown): value is string {
  return typeof value === "string" && value.startsWith(ENVELOPE_MARKER);
}

export function joinCallId(id: string, envelope: string): string {
  return `${id}_${envelope}`;
}

export function splitCallId(joined: string): { id: string; envelope?: string } {
  const at = joined.indexOf(`_${ENVELOPE_MARKER}`);
  // `structuredClone` copies the id, which as a slice would keep the whole envelope in memory.
  return at < 0 ? { id: joined } : { id: structuredClone(joined.slice(0, at)), envelope: joined.slice(at + 1) };
}
