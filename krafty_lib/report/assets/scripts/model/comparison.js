// Two periods of an item, labelled so that one name and one colour mean one cluster in both.

import { distinct, grouped, keyed, largestFirst } from "../parts/lists.js";

/** The later id of each earlier cluster that continues, by the rule of SQL's compare_clusters. */
function matchClusters(before, after) {
  const inBoth = (cluster) =>
    cluster.codes.filter((code) => before.members.has(code) && after.members.has(code));
  const pairs = before.clusters.flatMap((old) =>
    after.clusters.map((heir) => {
      const shared = old.codes.filter((code) => heir.codes.includes(code));
      const jaccard = shared.length / (inBoth(old).length + inBoth(heir).length - shared.length);
      return { old, heir, jaccard, n: shared.length, lowest: Math.min(...shared) };
    }),
  );
  const ranked = pairs
    .filter(({ n }) => n)
    .sort((a, b) => b.jaccard - a.jaccard || b.n - a.n || a.lowest - b.lowest);
  const isBest = (pair, end) => ranked.find((other) => other[end] === pair[end]) === pair;
  const isLarge = ({ n, old, heir }) => 4 * n > Math.max(old.codes.length, heir.codes.length);
  const matches = ranked.filter(
    (pair) => isBest(pair, "old") && isBest(pair, "heir") && isLarge(pair),
  );
  return new Map(matches.map(({ old, heir }) => [old.id, heir.id]));
}

export class Comparison {
  /**
   * `judged` has the warehouse's `moves` and `events` for these two periods. It stores those of
   * successive years; for any others, the page can say who moved, but gives no verdict.
   */
  constructor(before, after, judged) {
    const { trade } = after;
    if (!judged && trade.yearBefore(after.year) === before.year) {
      judged = {
        moves: trade.moves.get(after.year) ?? [],
        events: trade.events.get(after.year) ?? [],
      };
    }
    Object.assign(this, {
      trade,
      before,
      after,
      isJudged: Boolean(judged),
      events: judged?.events ?? [],
    });
    this.label = `${before.label} to ${after.label}`;
    const continued = this.events.filter(({ event }) => event === "continued");
    const heirs = judged
      ? new Map(continued.map((row) => [row.from_cluster_id, row.to_cluster_id]))
      : matchClusters(before, after);
    this.earlier = this.#relabelled(heirs);
    this.ended = [...this.earlier.values()].filter((cluster) => cluster.id < 0);

    const verdicts = keyed(judged?.moves ?? [], (move) => move.country_code);
    const codes = distinct([...after.members.keys(), ...before.members.keys()]);
    const size = (code) => Math.max(before.size(code), after.size(code));
    this.countries = largestFirst(codes, size).map((country) => {
      const [from, to] = [this.earlierClusterOf(country), after.clusterOf(country)];
      const change = !from ? "entered" : !to ? "left" : from.id === to.id ? "stayed" : "moved";
      return { country, from, to, change, ...verdicts.get(country) };
    });
    this.moves = this.countries.filter(({ change }) => change === "moved");
    this.movesBy = grouped(this.moves, (move) => move.verdict);
  }

  earlierClusterOf(code) {
    return this.earlier.get(this.before.members.get(code)?.cluster);
  }

  /** The earlier clusters by their own ids, each as its heir, or under a negative id if it ended. */
  #relabelled(heirs) {
    const { before, after } = this;
    const ended = before.clusters.filter(({ id }) => !heirs.has(id));
    const taken = new Set(after.clusters.map(({ colour }) => colour));
    const spare = this.trade.palette.filter(
      (colour) => !taken.has(colour) && !ended.some((old) => old.colour === colour),
    );
    return new Map(
      before.clusters.map((old) => {
        const heir = after.clusters.find(({ id }) => id === heirs.get(old.id));
        const isNameTaken = after.clusters.some(({ name }) => name === old.name);
        const { id, name, colour } = heir ?? {
          id: -old.id,
          name: isNameTaken ? `${old.name} (${before.year})` : old.name,
          colour: taken.has(old.colour) ? (spare.shift() ?? old.colour) : old.colour,
        };
        return [old.id, { ...old, id, name, colour, formerName: old.name }];
      }),
    );
  }
}
