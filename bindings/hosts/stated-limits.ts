// Reads the numbers in a refusal, which is given in lower case.

const NUMBER = String.raw`(\d+(?:,\d{3})*(?:\.\d+)?)`;
/** The ways in which hosts state the greatest value of a setting. */
const GREATEST = new RegExp(
  [
    String.raw`[[(][\d.]+, ?${NUMBER}\]`,
    String.raw`range: [\d.]+\.\.${NUMBER}`,
    String.raw`(?:between [\d.]+ and|from \d+ to) ${NUMBER}`,
    String.raw`(?:\d|support max.tokens) > ${NUMBER}`,
    String.raw`model's maximum output tokens \(${NUMBER}`,
    `(?:at most|less (?:than )?or equal to|<=|no more than|not exceed|(?:model |the )limit of|maximum (?:value |allowed )?(?:is|of)|not (?:be )?(?:greater|larger|more) than)[: \`'"]*${NUMBER}`,
  ].join("|"),
);
/** The same for the first value that is too great. */
const BEYOND = new RegExp(String.raw`to ${NUMBER} \(exclusive\)|[[(][\d.]+, ?${NUMBER}\)|(?:be less than|<) ${NUMBER}`);

const WINDOW = /(?:maximum context length (?:is|of)|\+ \d+ >|max_new_tokens. must be <=) (\d+)/;
const PROMPT =
  /(\d+) (?:\+ \d+ >|input tokens|in the (?:messages|functions)|in your prompt|tokens from the input|of (?:text|tool|image) input|.inputs. tokens)/g;

function firstNumber(pattern: RegExp, words: string): number | undefined {
  const digits = pattern.exec(words)?.slice(1).find(Boolean);
  return digits === undefined ? undefined : Number(digits.replaceAll(",", ""));
}

export function numberAfter(lead: RegExp, words: string): number | undefined {
  return firstNumber(new RegExp(lead.source + NUMBER), words);
}

/** `step` is how far below a bound that is itself refused the greatest value lies. */
export function greatestIn(words: string, step: number): number | undefined {
  const beyond = firstNumber(BEYOND, words);
  return firstNumber(GREATEST, words) ?? (beyond ? beyond - step : undefined);
}

/** What this prompt leaves of the context for the output, if the refusal is about their sum. */
export function roomForOutput(words: string): number | undefined {
  // vLLM may name only its context, or stop counting once the sum is too great. Half is then a guess at what fits.
  const unshared = numberAfter(/greater than max_model_len=(?:max_total_tokens=)?/, words);
  if (unshared) return unshared >> 1;
  const window = firstNumber(WINDOW, words);
  const parts = Array.from(words.matchAll(PROMPT), ([, tokens]) => Number(tokens));
  if (!window || parts.length === 0) return undefined;
  const room = parts.reduce((left, tokens) => left - tokens, window);
  return numberAfter(/total of at least /, words) === window + 1 ? room >> 1 : room;
}
