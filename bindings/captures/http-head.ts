/** A response's status and headers, as the decoder takes them. */
export interface ResponseHead {
  status: number;
  headers: Headers;
}

/** Not anchored at the start: curl writes the next response straight after a body that has no last line break. */
const STATUS_LINE = /HTTP\/\d(?:\.\d)? (\d{3})(?: [\w '-]*)?[\r\n]*$/;
const HEADER_LINE = /^(?:< )?(?!data:|event:)([\w!#$%&'*+.^`|~-]+):(.*)/;
/** Only the end of a line is searched, so that a long one costs no more than a short one. */
const MAX_STATUS_LINE = 80;

/** The status that a line ends with, and how many bytes of the line that takes. */
export function statusLineOf(line: string): { status: number; length: number } | undefined {
  const match = STATUS_LINE.exec(line.slice(-MAX_STATUS_LINE));
  return match ? { status: Number(match[1]), length: match[0].length } : undefined;
}

/** Whether a line shows that `curl -v` wrote the capture. */
export function startsCurlTrace(line: string): boolean {
  return /^(> [A-Z]+ \S+ HTTP\/\d|< HTTP\/\d|\* +(Trying|Connected to|Host) )/.test(line);
}

/** Whether a line of `curl -v` is curl's own: a note, the request, or the end of a head. */
export function isCurlTrace(line: string): boolean {
  return /^([*>]\s|[{}] \[\d+ bytes data\]|<\s*$)/.test(line);
}

export function addHeader(headers: Headers, name: string, value: string): void {
  try {
    headers.append(name, value);
  } catch {
    // HTTP/2's `:status` is no valid name, nor is every logged value valid. The decoder reads none of those.
  }
}

/** False if the line is no header. */
export function addHeaderLine(headers: Headers, line: string): boolean {
  const [, name, value = ""] = HEADER_LINE.exec(line) ?? [];
  if (name) addHeader(headers, name, value);
  return name !== undefined;
}

export function hasFailed(head: ResponseHead | undefined): boolean {
  return head !== undefined && (head.status < 200 || head.status > 299);
}

/** Whether a head with no body only led to the next one: `100 Continue`, a redirect, or a proxy's answer to CONNECT. */
export function isInterim({ status, headers }: ResponseHead): boolean {
  return status < 300 ? status < 200 || !headers.has("content-type") : status < 400 || status === 407;
}
