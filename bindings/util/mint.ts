const URL_SAFE = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const ID_LENGTH = 21;

function spell(numbers: Iterable<number>): string {
  let id = "";
  for (const number of numbers) id += URL_SAFE[number % URL_SAFE.length];
  return id;
}

/** Drawing random bytes costs microseconds however few they are, so they are drawn for this many ids at once. */
const IDS_PER_DRAW = 64;
let randomBytes = new Uint8Array(0);

export function mintId(): string {
  if (randomBytes.length === 0) randomBytes = crypto.getRandomValues(new Uint8Array(ID_LENGTH * IDS_PER_DRAW));
  const id = spell(randomBytes.subarray(0, ID_LENGTH));
  randomBytes = randomBytes.subarray(ID_LENGTH);
  return id;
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
