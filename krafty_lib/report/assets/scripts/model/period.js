// An item's trade in one year, or as the yearly mean of several, with the last year's clusters.

import { grouped, keyed, largestFirst, sum } from "../parts/lists.js";
import { Quantity } from "./quantity.js";

export const SIDES = ["export", "import"];
export const OTHER_SIDE = { export: "import", import: "export" };
// A side of a country's trade matters when it holds this share of its trade, or of the world's.
const MAIN_OWN_SHARE = 0.1;
const MAIN_WORLD_SHARE = 0.005;

/** The country at one end of a route. */
export const endOf = (route, side) => route[`${side}er`];
const routeKey = (route) => `${route.exporter} ${route.importer}`;
const sideKey = (code, side) => `${code} ${side}`;

export class Period {
  #totals = new Map();

  constructor(trade, first, last) {
    const years = trade.sourceYears.filter((year) => year >= first && year <= last);
    const rows = (table) => years.flatMap((year) => table.get(year) ?? []);
    const mean = (group, column) => sum(group, (row) => row[column]) / years.length;
    Object.assign(this, {
      trade,
      first,
      year: last,
      label: first === last ? `${last}` : `${first}–${last}`,
    });

    this.routes = [...grouped(rows(trade.routes), routeKey).values()].map((group) => ({
      ...group[0],
      amount: mean(group, "amount"),
      held: mean(group, "held"),
    }));
    this.routeAt = keyed(this.routes, routeKey);
    this.routesOf = Object.fromEntries(
      SIDES.map((side) => [side, grouped(this.routes, (route) => endOf(route, side))]),
    );
    this.gaps = new Map();
    for (const [key, group] of grouped(rows(trade.gaps), (row) => sideKey(row.country, row.side))) {
      this.gaps.set(key, {
        ...group[0],
        missing: mean(group, "missing"),
        is_silent: group.some((row) => row.is_silent),
      });
    }
    const missing = sum(
      [...this.gaps.values()].filter((gap) => gap.side === "export"),
      (gap) => gap.missing,
    );
    this.world = new Quantity(
      trade.item.unit,
      sum(this.routes, (route) => route.amount),
      missing,
    );

    const members = largestFirst(trade.members.get(last) ?? [], (member) =>
      this.size(member.country),
    );
    this.members = keyed(members, (member) => member.country);
    const byCluster = grouped(members, (member) => member.cluster);
    const clusters = (trade.clusters.get(last) ?? []).map((cluster) => ({
      ...cluster,
      codes: byCluster.get(cluster.id).map((member) => member.country),
    }));
    this.clusters = largestFirst(clusters, (cluster) =>
      sum(cluster.codes, (code) => this.size(code)),
    );
  }

  clusterOf(code) {
    return this.clusters.find((cluster) => cluster.id === this.members.get(code)?.cluster);
  }

  isSilent(code, side) {
    return this.gaps.get(sideKey(code, side))?.is_silent ?? false;
  }

  isSuspect(code, side) {
    return this.gaps.get(sideKey(code, side))?.is_suspect ?? false;
  }

  total(code, side) {
    const key = sideKey(code, side);
    if (!this.#totals.has(key)) {
      const amount = sum(this.routesOf[side].get(code) ?? [], (route) => route.amount);
      const { missing, is_silent: isSilent } = this.gaps.get(key) ?? {};
      this.#totals.set(key, new Quantity(this.trade.item.unit, amount, missing, isSilent));
    }
    return this.#totals.get(key);
  }

  totalOfAll(codes, side) {
    const totals = codes.map((code) => this.total(code, side));
    return new Quantity(
      this.trade.item.unit,
      sum(totals, (total) => total.amount),
      sum(totals, (total) => total.missing),
    );
  }

  /** A quantity's share of all recorded trade; null if it is unknown. */
  share(quantity) {
    return quantity.isUnknown || !this.world.amount ? null : quantity.amount / this.world.amount;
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
    const { amount, held } = this.routeAt.get(routeKey({ exporter, importer })) ?? {};
    // The end that still reports may never have seen this route, so its nothing proves little.
    const isUnseen = this.isSilent(exporter, "export") || this.isSilent(importer, "import");
    return new Quantity(this.trade.item.unit, amount, held, isUnseen);
  }

  /** A country's trade with one partner. */
  between(code, side, partner) {
    return side === "export" ? this.route(code, partner) : this.route(partner, code);
  }

  partners(code, side) {
    return (this.routesOf[side].get(code) ?? []).map((route) => endOf(route, OTHER_SIDE[side]));
  }

  mainSides(code) {
    const least = Math.min(MAIN_OWN_SHARE * this.size(code), MAIN_WORLD_SHARE * this.world.whole);
    return SIDES.filter((side) => this.total(code, side).whole > least);
  }

  /** The sides on which a country's own report is missing, where that matters. */
  silentSides(code) {
    return this.mainSides(code).filter((side) => this.isSilent(code, side));
  }

  /** Whether its cluster rests on its last known trade. */
  isCarried(code) {
    return Boolean(this.members.get(code)?.is_carried) && this.silentSides(code).length > 0;
  }

  /** The countries that count as silent, the largest silence first. */
  get silent() {
    const codes = new Set([...this.gaps.values()].map((gap) => gap.country));
    const hidden = (code) => sum(this.silentSides(code), (side) => this.total(code, side).whole);
    return largestFirst([...codes].filter(hidden), hidden);
  }

  /** The country itself, or the former state or group under which its trade is recorded. */
  standIn(code) {
    const isPresent = (other) => this.members.has(other) || this.size(other) > 0;
    return isPresent(code) ? code : (this.trade.atlas.wholes(code).find(isPresent) ?? code);
  }
}
