// The words of RESULT, through which the engine answers the host.

export function report(word: i32, value: usize): void {
  store<usize>(word << 2, value);
}

export function reported(word: i32): usize {
  return load<usize>(word << 2);
}
