// AssemblyScript 0.19. The least that an accumulator can do: append each delta to one growing buffer.
let buffer = new ArrayBuffer(1024);
let length = 0;

export function append(delta: string): void {
  const size = delta.length << 1;
  if (length + size > buffer.byteLength) {
    const grown = new ArrayBuffer((length + size) << 1);
    memory.copy(changetype<usize>(grown), changetype<usize>(buffer), length);
    buffer = grown;
  }
  memory.copy(changetype<usize>(buffer) + length, changetype<usize>(delta), size);
  length += size;
}

export function take(): string {
  const text = String.UTF16.decodeUnsafe(changetype<usize>(buffer), length);
  length = 0;
  return text;
}
