// A capture's text only ever reaches the page as text nodes, so its markup is never parsed.

/** Every element that has an id, by that id. */
export const page = Object.fromEntries([...document.querySelectorAll("[id]")].map((node) => [node.id, node]));

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

export function fill(parent, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) fragment.append(child);
  parent.replaceChildren(fragment);
}

export function fillList(list, rows) {
  fill(
    list,
    rows.flatMap(([term, detail]) => [element("dt", "", term), element("dd", "", detail)]),
  );
}

/** Shows the element only if there is text for it. */
export function say(node, text = "") {
  node.textContent = text;
  node.hidden = text === "";
}

export const numeral = (count) => count.toLocaleString("en");

const LONG_STRING = 2000;

/** JSON in which a very long string, such as an image, is cut and its length given. */
export function briefJson(value, indent) {
  const shorten = (_, member) =>
    typeof member === "string" && member.length > LONG_STRING
      ? `${member.slice(0, LONG_STRING)}… [cut here: ${numeral(member.length)} characters in all]`
      : member;
  return JSON.stringify(value, shorten, indent);
}
