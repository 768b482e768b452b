// All that a page knows of its item.

import { grouped, rowsOf } from "../parts/lists.js";
import { amountText, labelOfYear } from "../parts/wording.js";
import { Atlas } from "./atlas.js";
import { Period } from "./period.js";

const YEARLY_TABLES =
  "routes gaps members clusters views doubts moves events screes revisions".split(" ");

export class Trade {
  #periods = new Map();

  constructor(data) {
    for (const name of YEARLY_TABLES) this[name] = grouped(rowsOf(data[name]), (row) => row.year);
    this.item = data.item;
    this.hasGaps = this.gaps.size > 0;
    this.links = data.links;
    this.palette = data.palette;
    // "world" or "total": a user's own table may hold only a part of the world.
    this.scope = data.scope;
    this.atlas = new Atlas(data.areas, rowsOf(data.merged));
    this.shocks = rowsOf(data.shocks);
    this.years = data.item.years;
    this.sourceYears = [...this.routes.keys()].sort((a, b) => a - b);
    for (const cluster of [...this.clusters.values()].flat())
      cluster.colour = data.colours[cluster.id];
  }

  period(first, last = first) {
    const key = `${first} ${last}`;
    if (!this.#periods.has(key)) this.#periods.set(key, new Period(this, first, last));
    return this.#periods.get(key);
  }

  /** The analysed year before this one, if there is one. */
  yearBefore(year) {
    return this.years[this.years.indexOf(year) - 1];
  }

  yearLabel(year) {
    return labelOfYear(year, this.item.provisional_years);
  }

  name(code) {
    return this.atlas.name(code);
  }

  amount(value) {
    return amountText(value, this.item.unit);
  }
}
