// All that a page knows of its item: one table for each query in sql/report/item/.

import { grouped, keyed, rowsOf } from "../parts/lists.js";
import { amountText, listed } from "../parts/words.js";
import { Atlas } from "./atlas.js";
import { Period } from "./period.js";

const YEARLY_TABLES = "routes gaps members clusters doubts moves screes warnings held".split(" ");

export class Trade {
  #periods = new Map();

  constructor(data) {
    for (const name of YEARLY_TABLES) this[name] = grouped(rowsOf(data[name]), (row) => row.year);
    const { item, links, palette, colours, scope, traced } = data;
    Object.assign(this, { item, links, palette, colours, scope, traced, years: item.years });
    this.calendar = keyed(rowsOf(data.calendar), (row) => row.year);
    this.sourceYears = [...this.calendar.keys()];
    this.hasGaps = this.gaps.size > 0;
    this.atlas = new Atlas(data.areas, rowsOf(data.merged));
    this.shocks = rowsOf(data.shocks);
  }

  period(year) {
    if (!this.#periods.has(year)) this.#periods.set(year, new Period(this, year));
    return this.#periods.get(year);
  }

  /** The analysed year before this one, if there is one. */
  yearBefore(year) {
    return this.years[this.years.indexOf(year) - 1];
  }

  yearLabel(year) {
    return this.calendar.get(year).label;
  }

  name(code) {
    return this.atlas.name(code);
  }

  names(codes) {
    return codes.map((code) => this.name(code));
  }

  /** Their names as they stand inside a sentence. */
  listed(codes) {
    return listed(codes.map((code) => this.atlas.areas.get(code).in_sentence));
  }

  amount(value) {
    return amountText(value, this.item.unit);
  }
}
