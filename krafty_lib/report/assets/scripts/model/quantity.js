// An amount of trade that may be short of what nobody reported. Unknown is never shown as zero.

import { amountText, compact } from "../parts/wording.js";

// Less unreported trade than this share of the whole is within the noise of the figures.
const SHORT_SHARE = 0.05;
export const NOT_REPORTED = "not reported";

export class Quantity {
  /** `missing` is the last known amount of what was not reported. */
  constructor(unit, amount = 0, missing = 0, isSilent = false) {
    Object.assign(this, { unit, amount, missing, isSilent });
    this.whole = amount + missing;
    this.isUnknown = !amount && (missing > 0 || isSilent);
    this.isShort = this.isUnknown || missing > SHORT_SHARE * this.whole;
    this.value = this.isUnknown ? null : amount;
  }

  get text() {
    if (this.isUnknown) return NOT_REPORTED;
    if (!this.amount) return "none";
    return (this.isShort ? "at least " : "") + amountText(this.amount, this.unit);
  }

  /** For a chart with little room, whose title gives the unit. */
  get shortText() {
    return this.isUnknown ? NOT_REPORTED : (this.isShort ? "≥" : "") + compact(this.amount);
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

  /** The rise since an earlier quantity, or null if silence hides it. */
  since(earlier) {
    return this.isShort || earlier.isShort ? null : this.amount - earlier.amount;
  }
}
