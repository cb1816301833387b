function editDistance(first: string, second: string): number {
  let row = Array.from({ length: second.length + 1 }, (_, at) => at);
  for (const [index, letter] of [...first].entries()) {
    const next = [index + 1];
    for (let at = 0; at < second.length; at++) {
      const replaced = (row[at] as number) + (letter === second[at] ? 0 : 1);
      next.push(Math.min(replaced, (row[at + 1] as number) + 1, (next[at] as number) + 1));
    }
    row = next;
  }
  return row.at(-1) as number;
}

/** The known name that a mistyped or shortened one most likely means, if any is near. */
export function nearestName(typed: string, known: readonly string[]): string | undefined {
  const given = typed.slice(0, 40).toLowerCase();
  const distances = known.map((name) =>
    given.length > 3 && (name.includes(given) || given.includes(name)) ? 1 : editDistance(given, name),
  );
  const least = Math.min(...distances);
  return least <= Math.min(2, given.length / 2) ? known[distances.indexOf(least)] : undefined;
}
