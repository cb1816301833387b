// A host limits the number and the order of a request's cache marks as a whole, so they are fitted last.
import type { Mark, Message, NeutralRequest, Part } from "../../codec/request/neutral.js";
import { mapped } from "../../util/lists.js";
import type { Context } from "./context.js";

export type Marked = Pick<NeutralRequest, "tools" | "instructions" | "messages">;
type Place = Message["role"] | "tools" | "instructions";

const MAX_MARKS = 4;

function withMark<Node extends { cache?: Mark | undefined }>(node: Node, cache: Mark | undefined): Node {
  return cache === node.cache ? node : { ...node, cache };
}

/** Visits the marks in the order in which a host reads them. */
function mapMarks(
  request: Marked,
  change: (mark: Mark, place: Place, isMarkable: boolean) => Mark | undefined,
): Marked {
  const inParts = (parts: readonly Part[], place: Place): readonly Part[] =>
    mapped(parts, (given) => {
      const inner = given.type === "result" && given.parts ? inParts(given.parts, place) : undefined;
      const part =
        inner && given.type === "result" && inner !== given.parts ? ({ ...given, parts: inner } as Part) : given;
      return part.cache ? withMark(part, change(part.cache, place, part.type !== "reasoning")) : part;
    });
  return {
    tools: mapped(request.tools, (tool) => (tool.cache ? withMark(tool, change(tool.cache, "tools", true)) : tool)),
    instructions: inParts(request.instructions, "instructions"),
    messages: mapped(request.messages, (message) => {
      const parts = inParts(message.parts, message.role === "developer" ? "system" : message.role);
      return parts === message.parts ? message : { ...message, parts };
    }),
  };
}

/** The last node that can take a mark, which reasoning cannot, with one. */
function withLastMarked<Node extends { type: string; cache?: Mark | undefined }>(
  nodes: readonly Node[],
  cache: Mark,
): readonly Node[] {
  const last = nodes.findLastIndex(({ type }) => type !== "reasoning");
  return last < 0 ? nodes : nodes.with(last, withMark(nodes[last] as Node, cache));
}

function withOwnMarks({ tools, instructions, messages }: Marked, context: Context): Marked {
  const { cacheMarks: member, cachesTools } = context.profile;
  const last = messages.at(-1);
  context.report("filled", "setting", "Cache marks end the tools, the instructions and the last turn");
  return {
    tools: cachesTools ? withLastMarked(tools, { member }) : tools,
    instructions: withLastMarked(instructions, { member }),
    messages: last ? messages.with(-1, { ...last, parts: withLastMarked(last.parts, { member }) }) : messages,
  };
}

/** With `addsMarks`, a request that has none gets some, for a host that caches nothing unasked. */
export function fitMarks(request: Marked, addsMarks: boolean, context: Context): Marked {
  const { cacheMarks: member, cachesTools, markedRoles, needsMarks } = context.profile;
  if (context.keepsSources && member !== "none") return request;
  const hasPlace = (place: Place, isMarkable: boolean): boolean =>
    member !== "none" && isMarkable && (place === "tools" ? cachesTools : markedRoles.includes(place));
  let placed = 0;
  let unplaced = 0;
  mapMarks(request, (mark, place, isMarkable) => {
    if (hasPlace(place, isMarkable)) placed++;
    else unplaced++;
    return mark;
  });
  if (unplaced > 0) context.report("dropped", "setting", "The target has no place for some cache marks");
  if (placed > MAX_MARKS)
    context.report("dropped", "setting", `A request takes ${MAX_MARKS} cache marks, so the first and the last ones go`);
  let seen = 0;
  let isAfterShort = false;
  const fit = (mark: Mark, place: Place, isMarkable: boolean): Mark | undefined => {
    // The first mark covers what never changes, and the last ones cover the most.
    if (!hasPlace(place, isMarkable) || (seen++ > 0 && seen <= placed - MAX_MARKS + 1)) return undefined;
    const ttl = mark.ttl === "5m" || (mark.ttl === "1h" && !isAfterShort) ? mark.ttl : undefined;
    if (ttl !== mark.ttl)
      context.report(
        "rewritten",
        "setting",
        `A cache mark cannot last ${`${mark.ttl}`.slice(0, 20)} here, so it lasts 5m`,
      );
    isAfterShort ||= ttl !== "1h";
    return ttl === mark.ttl && member === mark.member ? mark : { ttl, member };
  };
  const fitted = placed + unplaced > 0 ? mapMarks(request, fit) : request;
  return placed === 0 && addsMarks && needsMarks && member !== "none" ? withOwnMarks(fitted, context) : fitted;
}
