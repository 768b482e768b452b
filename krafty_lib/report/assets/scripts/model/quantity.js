// An amount of trade that may be short of what nobody reported. Unknown is never shown as zero.

import { amountText } from "../parts/words.js";

const NOT_REPORTED = "not reported";

export class Quantity {
  /** `missing` is the last known amount of what was not reported; the warehouse sets `is_short`. */
  constructor(unit, { amount, missing, is_short: isShort = false }) {
    Object.assign(this, { unit, amount: amount ?? 0, missing: missing ?? 0, isShort });
    this.whole = this.amount + this.missing;
    this.isUnknown = isShort && !amount;
    this.value = this.isUnknown ? null : this.amount;
  }

  get text() {
    if (!this.amount) return this.isShort ? NOT_REPORTED : "none";
    return (this.isShort ? "at least " : "") + amountText(this.amount, this.unit);
  }

  /** What is missing, in words; empty if nothing much is. */
  get caveat() {
    if (!this.isShort || !this.missing) return "";
    const size = amountText(this.missing, this.unit);
    return this.isUnknown ? `last known: ${size}` : `about ${size} more ${NOT_REPORTED}`;
  }

  get fullText() {
    return this.caveat ? `${this.text} (${this.caveat})` : this.text;
  }
}
