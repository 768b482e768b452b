// What an item's sections show: its periods, and the country, cluster and zoom in the address.

import { chosen, chosenOf } from "../parts/address.js";
import { theme } from "../parts/theme.js";

/**
 * `periods` are the one or two on show, and `before` is what the last of them is compared with.
 * `moves` are the warehouse's rows for those two, if it has any. `isFixed` says that the reader
 * can't choose other years.
 */
export function viewOf({ trade, world, periods, before, moves, isFixed = false }) {
  // A cluster that was chosen in another year waits in the address until it is on show again.
  const cluster = chosenOf(
    "cluster",
    periods.flatMap((period) => period.clusters.map(({ id }) => id)),
  );
  const [now, country] = [periods.at(-1), trade.atlas.withToken(chosen("country"))];
  return {
    ...{ trade, world, periods, now, before, moves, isFixed, cluster, country },
    // A chart of the largest traders adds the chosen country, on the larger side of its trade.
    isSingledOut: (code, side) =>
      code === country && 2 * now.total(code, side).whole >= now.size(code),
    zoom: chosenOf("zoom", Object.keys(world.zooms), "World"),
    isFaded: (other) => cluster != null && cluster !== other?.id,
    colourOf: (other) =>
      other?.is_main || (other && other.id === cluster)
        ? (trade.colours[other.id] ?? theme.accent)
        : theme.other,
  };
}
