const URL_SAFE = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const ID_LENGTH = 21;

function spell(numbers: Iterable<number>): string {
  let id = "";
  for (const number of numbers) id += URL_SAFE[number % URL_SAFE.length];
  return id;
}

export function mintId(): string {
  return spell(crypto.getRandomValues(new Uint8Array(ID_LENGTH)));
}

// Drawn on first use, because workerd forbids randomness at module scope. It is no secret, and only tells processes
// apart, so it does without `crypto`, which takes Node milliseconds to load.
let correlatorPrefix: string | undefined;
let correlators = 0;

/** An id that no other part of any stream in this process has. */
export function mintCorrelator(): string {
  correlatorPrefix ??= `${spell(Array.from({ length: 12 }, () => Math.floor(Math.random() * URL_SAFE.length)))}-`;
  return correlatorPrefix + correlators++;
}
