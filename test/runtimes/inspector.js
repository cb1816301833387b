import { expect, onTestFinished } from "vitest";
import { openPage, serveFolder } from "./support.js";

/** The inspector in a new browser. The test fails if the page throws. */
export async function openInspector(options) {
  const [base, page] = await Promise.all([serveFolder("."), openPage(options)]);
  page.setDefaultTimeout(10_000);
  const thrown = [];
  page.on("pageerror", (error) => thrown.push(error.message));
  onTestFinished(() => expect(thrown).toStrictEqual([]));
  await page.goto(`${base}/examples/inspector/index.html`);
  const shows = (id, text) => expect.poll(() => page.textContent(`#${id}`), { timeout: 20_000 }).toMatch(text);
  const paste = (capture) => page.fill("#body", Buffer.from(capture).toString());
  const choose = (capture) =>
    page.setInputFiles("#file", { name: "capture", mimeType: "text/plain", buffer: Buffer.from(capture) });
  return { page, shows, paste, choose };
}
