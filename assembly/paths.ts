// The table at PATHS, in which the host gives a role to each JSON path that matters to it.
import { PATH_PRIME, PATHS } from "./abi";
import { BACKSLASH, DOT } from "./ascii";

/** The path of the member whose key lies between `start` and `end`. It is 0 if the key has an escape, as that could spell any. */
export function childPath(parent: i32, start: usize, end: usize): i32 {
  let path = (parent ^ DOT) * PATH_PRIME;
  for (let at = start; at < end; at++) {
    const byte = <i32>load<u8>(at);
    if (byte === BACKSLASH) return 0;
    path = (path ^ byte) * PATH_PRIME;
  }
  return path;
}

/** The role in the path's first entry, or 0. An entry with no role ends the table. */
export function roleOf(path: i32): i32 {
  let entry = <usize>PATHS;
  while (load<i32>(entry, 4) && load<i32>(entry) !== path) entry += 8;
  return load<i32>(entry, 4);
}
