/** A running 53-bit hash, for what is compared on every keystroke and would be slow to spell out. */
export class Digest {
  private low = 1;
  private high = 2;
  private isComplete = true;

  /** Undefined if something could not be told. */
  get result(): number | undefined {
    return this.isComplete ? (this.high >>> 11) * 2 ** 32 + (this.low >>> 0) : undefined;
  }

  addText(text: string): this {
    // `addWord` on locals: all of a file's text passes through here.
    let { low, high } = this;
    for (let at = -1; at < text.length; at++) {
      const word = at < 0 ? text.length : text.charCodeAt(at);
      low = mixed(low ^ word, 0x9e3779b1);
      high = mixed((high ^ word) + low, 0x85ebca77);
    }
    this.low = low;
    this.high = high;
    return this;
  }

  /** A whole number from 0 to 2 ** 53, such as another digest's result. */
  add(number: number | undefined): this {
    if (number === undefined) this.isComplete = false;
    else this.addWord(number).addWord(number / 2 ** 32);
    return this;
  }

  private addWord(word: number): this {
    this.low = mixed(this.low ^ word, 0x9e3779b1);
    this.high = mixed((this.high ^ word) + this.low, 0x85ebca77);
    return this;
  }
}

function mixed(word: number, multiplier: number): number {
  const product = Math.imul(word, multiplier);
  return product ^ (product >>> 15);
}
