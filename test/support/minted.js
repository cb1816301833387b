const CORRELATOR = /^[\w-]{12}-\d+$/;

/** A JSON copy in which correlators read `#0`, `#1`, … and minted call ids `minted-0`, …, by first appearance. */
export function numberMinted(value) {
  const correlators = new Map();
  const minted = new Map();
  const label = (seen, prefix, id) => seen.get(id) ?? seen.set(id, prefix + seen.size).get(id);
  const text = JSON.stringify(value, function (key, field) {
    if (key === "id" && this.function?.argumentsJson !== undefined && this.provider?.callId !== field) {
      return label(minted, "minted-", field);
    }
    const mayCorrelate = key === "internalCallId" || (key === "id" && "reasoning" in this);
    return mayCorrelate && CORRELATOR.test(field) ? label(correlators, "#", field) : field;
  });
  return JSON.parse(text);
}

/** A JSON reviver or replacer that blanks the time and the ids, which a transcoder may make up anew on each run. */
export const blankMadeUp = (key, value) => (/^(created(_at)?|(item_|call_)?id|responseId)$/.test(key) ? 0 : value);
