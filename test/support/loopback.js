import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

/** Listens on loopback until the test ends, and returns the server's URL. */
export async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

export const serve = (handler) => listen(createServer(handler));

/** Sends the chunks as an event stream, then ends, resets the connection or hangs. */
export function sendChunks(response, chunks, ending = "end") {
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const chunk of chunks) response.write(chunk);
  if (ending === "end") response.end();
  else if (ending === "reset") response.write(":\n\n", () => response.destroy());
}
