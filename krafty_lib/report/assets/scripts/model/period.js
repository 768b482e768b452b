// An item's trade in one year, or as the yearly mean of several, with the last year's clusters.

import { grouped, keyed, largestFirst, sum } from "../parts/lists.js";
import { Quantity } from "./quantity.js";

export const SIDES = ["export", "import"];
export const OTHER_SIDE = { export: "import", import: "export" };

/** The country at one end of a route. */
export const endOf = (route, side) => route[`${side}er`];
export const routeKey = (route) => `${route.exporter} ${route.importer}`;
const sideKey = ({ country, side }) => `${country} ${side}`;

export class Period {
  #totals = new Map();

  /** The `routes` and `gaps` are the year's own, unless `means` brings those of several years. */
  constructor(trade, year, means = {}) {
    const rows = (table) => means[table] ?? trade[table].get(year) ?? [];
    Object.assign(this, { trade, year, first: means.first ?? year, routes: rows("routes") });
    this.label = means.label ?? `${year}`;
    this.facts = trade.calendar.get(year);
    this.world = this.quantity(this.facts);
    this.routeAt = keyed(this.routes, routeKey);
    this.routesOf = Object.fromEntries(
      SIDES.map((side) => [side, grouped(this.routes, (route) => endOf(route, side))]),
    );
    this.recorded = sum(this.routes, (route) => route.amount);
    this.gaps = keyed(rows("gaps"), sideKey);
    this.silences = grouped(
      (trade.gaps.get(year) ?? []).filter((gap) => gap.is_marked),
      (gap) => gap.country,
    );

    const members = largestFirst(rows("members"), (member) => this.size(member.country));
    this.members = keyed(members, (member) => member.country);
    const byCluster = grouped(members, (member) => member.cluster);
    this.clusters = rows("clusters").map((cluster) => ({
      ...cluster,
      codes: byCluster.get(cluster.id).map((member) => member.country),
    }));
  }

  quantity(figures) {
    return new Quantity(this.trade.item.unit, figures);
  }

  clusterOf(code) {
    return this.clusters.find((cluster) => cluster.id === this.members.get(code)?.cluster);
  }

  clusterTotal(cluster, side) {
    const [amount, missing, isShort] = ["amount", "missing", "is_short"].map(
      (column) => cluster[`${side}_${column}`],
    );
    return this.quantity({ amount, missing, is_short: isShort });
  }

  total(country, side) {
    const key = sideKey({ country, side });
    if (!this.#totals.has(key)) {
      const amount = sum(this.routesOf[side].get(country) ?? [], (route) => route.amount);
      this.#totals.set(key, this.quantity({ ...this.gaps.get(key), amount }));
    }
    return this.#totals.get(key);
  }

  /** A quantity's share of all recorded trade; null if it is unknown. */
  share(quantity) {
    return quantity.isUnknown || !this.recorded ? null : quantity.amount / this.recorded;
  }

  /** Exports plus imports, reported or not. */
  size(code) {
    return sum(SIDES, (side) => this.total(code, side).whole);
  }

  /** One side's countries, the largest first. */
  traders(side) {
    return largestFirst(this.routesOf[side].keys(), (code) => this.total(code, side).whole);
  }

  route(exporter, importer) {
    const ends = { exporter, importer };
    const { amount, missing } = this.routeAt.get(routeKey(ends)) ?? {};
    // A route without a row was seen by nobody, which proves little while one end is silent.
    const isSilent = (side) =>
      this.gaps.get(sideKey({ country: endOf(ends, side), side }))?.is_silent;
    return this.quantity({
      amount,
      missing,
      is_short: missing > 0 || (!amount && SIDES.some(isSilent)),
    });
  }

  /** A country's trade with one partner. */
  between(code, side, partner) {
    return side === "export" ? this.route(code, partner) : this.route(partner, code);
  }

  partners(code, side) {
    return (this.routesOf[side].get(code) ?? []).map((route) => endOf(route, OTHER_SIDE[side]));
  }

  /** The country itself, or the former state or group under which its trade is recorded. */
  standIn(code) {
    const isPresent = (other) => this.members.has(other) || this.size(other) > 0;
    return isPresent(code) ? code : (this.trade.atlas.wholes(code).find(isPresent) ?? code);
  }
}
