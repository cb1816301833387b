// Decides which part a key's fragments and whole blocks belong to. Keys and parts are numbered from 0.
// A key's route is one word: 0 before its first part, else | part + 1 | open bit |.
import { ID_BOTH, ID_CALL, ID_NONE, ID_TOOL, NO_PART } from "./abi";
import { Stream } from "./stream";

const OPEN = 1;

function routeOf(stream: Stream, key: u32): i32 {
  const routes = stream.routes;
  return key << 2 < routes.length ? load<i32>(routes.start + (key << 2)) : 0;
}

function partOf(route: i32): i32 {
  return (route >> 1) - 1;
}

/** The open part under the key, or a new one. NO_PART means that memory ran out. */
export function openPart(stream: Stream, key: u32): i32 {
  const route = routeOf(stream, key);
  if (route & OPEN) return partOf(route);
  const routes = stream.routes;
  while (routes.length <= key << 2) {
    if (!routes.reserve(4)) return NO_PART;
    store<i32>(routes.start + routes.length, 0);
    routes.length += 4;
  }
  store<i32>(routes.start + (key << 2), (++stream.parts << 1) | OPEN);
  return stream.parts - 1;
}

/** The part that this closes, or NO_PART if none was open. */
export function closePart(stream: Stream, key: u32): i32 {
  const route = routeOf(stream, key);
  if (!(route & OPEN)) return NO_PART;
  store<i32>(stream.routes.start + (key << 2), route & ~OPEN);
  return partOf(route);
}

/** The part that a whole block replaces: the open one, or a new one under a finished key. It ends closed. */
export function supersedePart(stream: Stream, key: u32): i32 {
  openPart(stream, key);
  return closePart(stream, key);
}

export function latestPart(stream: Stream, key: u32): i32 {
  return partOf(routeOf(stream, key));
}

/** An empty id counts as absent. */
export function deriveId(callIdLength: u32, toolIdLength: u32): i32 {
  if (callIdLength) return toolIdLength ? ID_BOTH : ID_CALL;
  return toolIdLength ? ID_TOOL : ID_NONE;
}
