/** A rope node and its piece take about 60 bytes, so this keeps their cost under half a byte a character. */
const CHARACTERS_PER_PIECE = 128;
const MIN_PIECES = 32;

/**
 * A string that grows by small pieces and stays compact.
 *
 * JavaScript engines keep `a + b` as a rope: a node that points at both parts. Reading a character flattens the rope
 * in place, at the cost of its length. Doing that only after a number of pieces in proportion to the length is linear.
 */
export class GrowingString {
  text = "";
  /** Never read. Storing the character keeps an optimizer from removing the read that flattens. */
  lastUnit = 0;
  /** How many pieces were appended since the text was last flat. */
  private pieces = 0;

  append(piece: string): void {
    this.text += piece;
    if (++this.pieces > MIN_PIECES + this.text.length / CHARACTERS_PER_PIECE) this.flatten();
  }

  flatten(): void {
    this.lastUnit = this.text.charCodeAt(this.text.length - 1) | 0;
    this.pieces = 0;
  }

  clear(): void {
    this.text = "";
    this.pieces = 0;
  }
}
