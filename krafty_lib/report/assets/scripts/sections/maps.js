// Who trades alike: the map of one year, or of two.

import { mapChart } from "../charts/map.js";
import { menu } from "../parts/controls.js";
import { html, note, section } from "../parts/dom.js";
import { figure } from "../parts/figure.js";
import { distinct, largestFirst } from "../parts/lists.js";
import { capital, listed } from "../parts/wording.js";
import { SIDES } from "../model/period.js";
import { clusterEntry, isFaded, lookUpAction } from "./cells.js";
import { clusterCard } from "./clusters.js";

export const tradeLines = (period, code) =>
  SIDES.map((side) => `${capital(side)}s: ${period.total(code, side).fullText}`);

function paintedPlaces(view, period) {
  const { trade, world } = view;
  const painted = new Map();
  const land = (code) => trade.atlas.territory(code, world.places);
  // A former state or a group is painted first, so that a part with its own trade paints over it.
  for (const code of largestFirst(
    distinct([...period.members.keys(), ...period.silent]),
    (one) => land(one).length,
  )) {
    const cluster = view.clusterIn(period, code);
    const silences = period.silentSides(code).map((side) => `${side}s`);
    const look = {
      name: trade.name(code),
      colour: cluster?.colour,
      isHatched: silences.length > 0,
      isFaded: isFaded(view, cluster),
      isChosen: view.country != null && code === period.standIn(view.country),
      action: lookUpAction(trade, code),
      details: () => [
        `${trade.name(code)}, ${period.label}`,
        cluster?.name,
        tradeLines(period, code),
        silences.length && `Its own ${listed(silences)} are not reported.`,
      ],
    };
    for (const m49 of land(code)) painted.set(m49, look);
  }
  return painted;
}

export function mapSection(view) {
  const { trade, world, now, periods, zoom } = view;
  const panels = periods.map((period) => ({
    title: trade.yearLabel(period.year),
    painted: paintedPlaces(view, period),
  }));
  const isHatched = panels.some(({ painted }) =>
    [...painted.values()].some((look) => look.isHatched),
  );
  const legend = [
    view.clusters.map((cluster) => clusterEntry(view, cluster)),
    isHatched && {
      label: "Not reported by the country itself",
      shape: "hatched",
    },
    { label: "No recorded trade" },
  ];
  const unplaced = distinct(periods.flatMap((period) => [...period.members.keys()])).filter(
    (code) => !trade.atlas.territory(code, world.places).length,
  );
  const chosen = view.clusters.find(({ id }) => id === view.cluster);
  return section(
    "map",
    "Who trades alike",
    note(
      "Countries in one cluster sell to the same buyers and buy from the same sellers. ",
      html(
        "span.control",
        "Choose a country for its partners, or a cluster in the legend for its members.",
      ),
    ),
    figure({
      id: "cluster-map",
      title: `Countries by cluster, ${listed(periods.map(({ year }) => trade.yearLabel(year)))}`,
      controls: menu(
        "zoom",
        "Zoom",
        Object.keys(world.zooms).map((name) => [name, name]),
        zoom,
      ),
      draw: (width) => ({ chart: mapChart(world, zoom, panels, width), legend }),
    }),
    now.clusters[0].note && note(now.clusters[0].note),
    unplaced.length && note(`Not on the map: ${listed(unplaced.map((code) => trade.name(code)))}.`),
    chosen && clusterCard(view, chosen),
  );
}
