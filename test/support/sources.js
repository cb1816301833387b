/** A stream that records what is done to it. After its chunks it closes, hangs, or fails with an error. */
export function watchedStream(chunks, ending = "close") {
  const source = { pulls: 0, cancelled: false };
  source.readable = new ReadableStream(
    {
      pull(controller) {
        if (source.pulls < chunks.length) controller.enqueue(chunks[source.pulls++]);
        else if (ending === "close") controller.close();
        else if (ending !== "hang") controller.error(ending);
      },
      cancel() {
        source.cancelled = true;
      },
    },
    { highWaterMark: 0 },
  );
  return source;
}

/** Resolves when every promise that can settle has settled. */
export const idle = () => new Promise((resolve) => setImmediate(resolve));

export async function collect(iterable, into = []) {
  for await (const value of iterable) into.push(value);
  return into;
}
