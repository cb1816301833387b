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
  const drop = async (files) => {
    const dataTransfer = await page.evaluateHandle(
      (named) => {
        const transfer = new DataTransfer();
        for (const [name, bytes] of named) transfer.items.add(new File([Uint8Array.from(bytes)], name));
        return transfer;
      },
      Object.entries(files).map(([name, capture]) => [name, [...Buffer.from(capture)]]),
    );
    await page.dispatchEvent("body", "drop", { dataTransfer });
  };
  return { page, shows, paste, choose, drop };
}
