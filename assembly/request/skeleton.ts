// The skeleton is the body with placeholders in the place of what is lifted. It is never longer than the body.
import { QUOTE } from "../ascii";
import { BODY, PLACEHOLDER_LENGTH } from "./abi";
import { copy, writePlaceholder } from "./placeholder";

/** How much of the body is in the skeleton, and where the skeleton ends. */
let copied: usize = 0;
let out: usize = 0;

export function openSkeleton(at: usize): void {
  copied = BODY;
  out = at;
}

/** Copies the body up to `at`, and returns the skeleton's end. What follows that is free for scratch. */
export function copyUpTo(at: usize): usize {
  out = copy(out, copied, at - copied);
  copied = at;
  return out;
}

/** Lifts a string's content, or with `addsQuotes` a whole value. */
export function lift(kind: i32, start: usize, end: usize, addsQuotes: bool): void {
  copyUpTo(start);
  if (addsQuotes) store<u8>(out++, QUOTE);
  writePlaceholder(out, kind, <u32>(start - BODY), <u32>(end - BODY));
  out += PLACEHOLDER_LENGTH;
  if (addsQuotes) store<u8>(out++, QUOTE);
  copied = end;
}
