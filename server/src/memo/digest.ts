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
    this.addWord(text.length);
    for (let at = 0; at < text.length; at++) this.addWord(text.charCodeAt(at));
    return this;
  }

  /** A whole number from 0 to 2 ** 53, such as another digest's result. */
  add(number: number | undefined): this {
    if (number === undefined) this.isComplete = false;
    else this.addWord(number).addWord(number / 2 ** 32);
    return this;
  }

  private addWord(word: number): this {
    const low = Math.imul(this.low ^ word, 0x9e3779b1);
    const high = Math.imul(this.high ^ word, 0x85ebca77);
    this.low = low ^ (low >>> 15);
    this.high = ((high ^ (high >>> 13)) + this.low) | 0;
    return this;
  }
}
