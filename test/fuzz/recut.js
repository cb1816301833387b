/** The bytes in chunks of random sizes, from tiny to larger than the engine takes at once. */
export function recut(bytes, random) {
  const smallest = Math.ceil(bytes.length / (random(16) === 0 ? 1000 : 20));
  const largest = [20, 400, 20_000, 200_000][random(4)];
  const chunks = [];
  for (let at = 0; at < bytes.length; at += chunks.at(-1).length)
    chunks.push(bytes.subarray(at, at + smallest + random(largest)));
  return chunks;
}
