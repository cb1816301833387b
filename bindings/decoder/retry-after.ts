const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
/** `Sun, 06 Nov 1994 08:49:37 GMT` and `Sunday, 06-Nov-94 08:49:37 GMT`. */
const DAY_FIRST = /^\w+, +(?<day>\d\d?)[ -](?<month>\w{3})[ -](?<year>\d{4}|\d\d) (?<time>\d\d:\d\d:\d\d)( GMT)?$/;
/** `Sun Nov  6 08:49:37 1994`, which `Date.parse` would read in the local time zone. */
const MONTH_FIRST = /^\w{3} (?<month>\w{3}) +(?<day>\d\d?) (?<time>\d\d:\d\d:\d\d) (?<year>\d{4})$/;
const DECIMAL = /^[\d.]+$/;

/** HTTP reads a two-digit year as the latest one that is at most 50 years ahead. */
function fullYear(digits: string): number {
  if (digits.length === 4) return Number(digits);
  const latest = new Date().getUTCFullYear() + 50;
  return latest - ((latest - Number(digits)) % 100);
}

function parseDate(text: string): number {
  const groups = (DAY_FIRST.exec(text) ?? MONTH_FIRST.exec(text))?.groups;
  if (!groups) return Date.parse(text);
  const { day, month, year, time } = groups as Record<"day" | "month" | "year" | "time", string>;
  const monthIndex = MONTHS.indexOf(month.toLowerCase());
  if (monthIndex < 0) return Number.NaN;
  return Date.UTC(fullYear(year), monthIndex, Number(day), ...time.split(":").map(Number));
}

/** The delay that `retry-after-ms` or else `retry-after` asks for. */
export function retryAfterMs(headers: Pick<Headers, "get">): number | undefined {
  const value = headers.get("retry-after")?.trim();
  let delay = Number(headers.get("retry-after-ms") || Number.NaN);
  if (Number.isNaN(delay) && value) {
    delay = DECIMAL.test(value) ? Math.round(Number(value) * 1000) : parseDate(value) - Date.now();
  }
  return Number.isFinite(delay) ? Math.max(0, delay) : undefined;
}
