const URL_SAFE = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const ID_LENGTH = 21;

export function mintId(): string {
  let id = "";
  for (const byte of crypto.getRandomValues(new Uint8Array(ID_LENGTH))) id += URL_SAFE[byte % URL_SAFE.length];
  return id;
}

// Drawn on first use, because workerd forbids randomness at module scope.
let correlatorPrefix: string | undefined;
let correlators = 0;

/** An id that no other part of any stream in this process has. */
export function mintCorrelator(): string {
  correlatorPrefix ??= `${mintId().slice(0, 12)}-`;
  return correlatorPrefix + correlators++;
}
