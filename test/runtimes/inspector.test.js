import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { syntheticBody } from "../support/bodies.js";
import { callStart, chatBody, says } from "../support/events.js";
import { openPage, serveFolder } from "./support.js";

async function openInspector() {
  const [base, page] = await Promise.all([serveFolder("."), openPage()]);
  await page.goto(`${base}/examples/inspector/index.html`);
  const shows = (id, text) => expect.poll(() => page.textContent(`#${id}`), { timeout: 20_000 }).toMatch(text);
  return { page, shows };
}

test("the sample shows its message, events, replay, speed and live arguments", async () => {
  const { page, shows } = await openInspector();
  await page.click("#sample");
  await shows("summary", "complete · openai-chat · demo-1 · tool-calls · 21 tokens in, 34 out · wasm engine");
  await shows("events", "reasoning-delta");
  await page.selectOption("#target", "gemini");
  await shows("replay", "skip_thought_signature_validator");
  await page.click("#race");
  await shows("speed", /^Wasm \d+ µs, TS \d+ µs/);
  await page.screenshot({ path: "build/inspector.png" });

  await page.fill("#position", `${readFileSync("examples/sample.sse").indexOf('"rich"')}`);
  await shows("message", 'call get_weather (streaming){"city":"Zü"}');
});

test("a pasted stream's markup stays text, and its errors show", async () => {
  const { page, shows } = await openInspector();
  const markup = "<img src=x><script>document.title=1</script>";
  await page.fill(
    "#body",
    Buffer.from(chatBody(says(markup), callStart(0, markup, markup), { error: markup })).toString(),
  );
  await shows("message", markup);
  await shows("errors", `provider${markup}`);
  expect(await page.locator("body img, body script").count()).toBe(0);
});

test("a binary stream can be dropped", async () => {
  const { page, shows } = await openInspector();
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], "body.bin"));
      return transfer;
    },
    [...syntheticBody("bedrock")],
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await shows("summary", "complete · bedrock");
});
