// The list of items, a page at a time.
import { briefJson, fill, fillList, numeral, page } from "./dom.js";

const PAGE_SIZE = 500;
let items = [];

function drawPage(index) {
  const start = index * PAGE_SIZE;
  page.page.selectedIndex = index;
  page.previous.disabled = index === 0;
  page.next.disabled = start + PAGE_SIZE >= items.length;
  const shown = items.slice(start, start + PAGE_SIZE);
  fillList(
    page.events,
    shown.map(({ type, ...members }, at) => [`${start + at + 1} ${type}`, briefJson(members)]),
  );
}

function turnTo(index) {
  drawPage(index);
  page.events.scrollTop = 0;
}

/** `keepsPage` is for the same stream, cut elsewhere. */
export function showEvents(all, keepsPage) {
  items = all;
  const count = Math.max(Math.ceil(items.length / PAGE_SIZE), 1);
  const index = keepsPage ? Math.min(page.page.selectedIndex, count - 1) : 0;
  const labels = Array.from({ length: count }, (_, at) => {
    const last = Math.min((at + 1) * PAGE_SIZE, items.length);
    return new Option(`${numeral(at * PAGE_SIZE + 1)}–${numeral(last)} of ${numeral(items.length)}`);
  });
  fill(page.page, labels);
  page.pager.hidden = count === 1;
  (keepsPage ? drawPage : turnTo)(index);
}

page.page.addEventListener("input", () => turnTo(page.page.selectedIndex));
page.previous.addEventListener("click", () => turnTo(page.page.selectedIndex - 1));
page.next.addEventListener("click", () => turnTo(page.page.selectedIndex + 1));
