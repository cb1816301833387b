/**
 * Each element as `change` gives it: replaced, left out by `undefined`, or spread from an array. It is `list` itself
 * if nothing changes, which is how a caller tells.
 */
export function mapped<T extends object>(
  list: readonly T[],
  change: (element: T, index: number) => T | readonly T[] | undefined,
): readonly T[] {
  let copy: T[] | undefined;
  for (let index = 0; index < list.length; index++) {
    const element = list[index] as T;
    const changed = change(element, index);
    if (changed === element && !copy) continue;
    copy ??= list.slice(0, index);
    if (Array.isArray(changed)) for (const each of changed) copy.push(each);
    else if (changed) copy.push(changed as T);
  }
  return copy ?? list;
}

export function haveSameElements<T>(first: readonly T[], second: readonly T[]): boolean {
  if (first.length !== second.length) return false;
  for (let index = 0; index < first.length; index++) if (first[index] !== second[index]) return false;
  return true;
}

export function ifAny<T>(elements: T[]): T[] | undefined {
  return elements.length > 0 ? elements : undefined;
}
