// Keys are compared as 64-bit words: the first eight bytes of a string, or all of a shorter one.

export function spell(text: string): u64 {
  let word: u64 = 0;
  for (let at = min(text.length, 8) - 1; at >= 0; at--) word = (word << 8) | <u64>text.charCodeAt(at);
  return word;
}

export function wordOf(start: usize, end: usize): u64 {
  const length = <u64>(end - start);
  return length < 8 ? load<u64>(start) & ((1 << (length << 3)) - 1) : load<u64>(start);
}
