// Saves a screenshot of each scene under build/inspector/.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { har, harEntry } from "../support/captures.js";
import { anthropicBody, block, messageEnd, messageStart } from "../support/events.js";
import { openInspector } from "./inspector.js";

const SCREENS = { desktop: { width: 1360, height: 900 }, phone: { width: 375, height: 740 } };
const MIN_CONTRAST = 4.5;
const MIN_TOUCH_SIZE = 44;

const citation = {
  url: `https://example.com/${"otters/".repeat(12)}`,
  title: "Otters",
  cited_text: "They hold hands.",
};
const searching = anthropicBody(
  messageStart({ input_tokens: 9 }),
  block(0, { type: "thinking" }, { type: "thinking_delta", thinking: "I should search." }),
  block(1, { type: "server_tool_use", id: "s", name: "web_search", input: { query: "otters" } }),
  block(2, { type: "text" }, { type: "text_delta", text: "Otters hold hands." }, { type: "citations_delta", citation }),
  block(3, { type: "tool_use", id: "a", name: "save" }, { type: "input_json_delta", partial_json: '{"note":"Ott' }),
  messageEnd("max_tokens"),
);
const SCENES = {
  stream: [readFileSync("examples/sample.sse"), "tool-calls"],
  har: [
    har(
      harEntry("https://example.com/v1/messages", { body: searching }),
      harEntry("https://example.com/v1/chat/completions", { status: 429, body: '{"error":{"message":"Slow down"}}' }),
    ),
    "length",
  ],
  request: [readFileSync("examples/inspector/sample-request.json"), "request"],
};

/** Runs in the page: the WCAG contrast ratio of every text that is shown. */
function contrasts() {
  const channels = (color) => color.match(/[\d.]+/g).map(Number);
  const luminance = (color) => {
    const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = channels(color).map((value) => linear(value / 255));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const backgroundOf = (node) => {
    const { backgroundColor } = getComputedStyle(node);
    return channels(backgroundColor)[3] === 0 ? backgroundOf(node.parentElement) : backgroundColor;
  };
  const hasText = (node) => [...node.childNodes].some((child) => child.data?.trim());
  return [...document.body.querySelectorAll("*")]
    .filter((node) => node.checkVisibility() && hasText(node))
    .map((node) => {
      const [dark, light] = [getComputedStyle(node).color, backgroundOf(node)].map(luminance).sort((a, b) => a - b);
      return (light + 0.05) / (dark + 0.05);
    });
}

/** Runs in the page: the shorter side of everything that can be tapped. */
function touchSizes() {
  return [...document.querySelectorAll("button, select, label, summary, input[type=text], input[type=range]")]
    .filter((node) => node.checkVisibility())
    .map((node) => Math.min(node.offsetWidth, node.offsetHeight));
}

test.each(Object.keys(SCREENS).flatMap((screen) => ["light", "dark"].map((scheme) => [screen, scheme])))(
  "on a %s in %s mode, nothing overflows and all text is legible",
  async (screen, colorScheme) => {
    const { page, shows, paste } = await openInspector({ viewport: SCREENS[screen], colorScheme });
    for (const [scene, [capture, summary]] of Object.entries(SCENES)) {
      await paste(capture);
      await shows("summary", summary);
      await page.selectOption("#target", "anthropic");
      await page.screenshot({ path: `build/inspector/${scene}-${screen}-${colorScheme}.png`, fullPage: true });
      expect(await page.evaluate(() => document.documentElement.scrollWidth), scene).toBe(SCREENS[screen].width);
      if (screen === "phone") {
        expect(Math.min(...(await page.evaluate(touchSizes))), scene).toBeGreaterThanOrEqual(MIN_TOUCH_SIZE);
      }
      const ratios = await page.evaluate(contrasts);
      expect(ratios.length, scene).toBeGreaterThan(10);
      expect(Math.min(...ratios), scene).toBeGreaterThanOrEqual(MIN_CONTRAST);
    }
  },
);
