// What an item's sections show: its periods, and the country, cluster and zoom in the address.

import { chosen, chosenOf } from "../parts/address.js";

/**
 * `periods` are the one or two on show. `comparison` ends in the last of them; beside a single
 * year, it starts from the year before. `isFixed` says that the reader can't choose other years.
 */
export function viewOf({ trade, world, periods, comparison, isFixed = false }) {
  const now = periods.at(-1);
  const clusters = periods.length > 1 ? [...now.clusters, ...comparison.ended] : now.clusters;
  const everyId = [...clusters, ...[...trade.clusters.values()].flat()].map(({ id }) => id);
  return {
    trade,
    world,
    periods,
    now,
    comparison,
    isFixed,
    clusters,
    country: trade.atlas.withToken(chosen("country")),
    cluster: chosenOf("cluster", everyId),
    zoom: chosenOf("zoom", Object.keys(world.zooms), "World"),
    clusterIn: (period, code) =>
      period === now ? now.clusterOf(code) : comparison.earlierClusterOf(code),
  };
}
