/** The JSON text of `members`, which may not be empty, with one more member whose value is already JSON text. */
export function withJsonMember(members: object, key: string, json: string): string {
  return `${JSON.stringify(members).slice(0, -1)},${JSON.stringify(key)}:${json}}`;
}

/** Valid JSON has line breaks only between its tokens. They would end an SSE event. */
export function onOneLine(json: string): string {
  return json.replace(/[\r\n]/g, " ");
}
