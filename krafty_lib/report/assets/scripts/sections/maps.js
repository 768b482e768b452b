// Who trades alike: the map of each year on show.

import { mapChart } from "../charts/map.js";
import { menu } from "../parts/controls.js";
import { html, note, section } from "../parts/dom.js";
import { figure } from "../parts/figure.js";
import { distinct, largestFirst } from "../parts/lists.js";
import { capital, listed } from "../parts/words.js";
import { SIDES } from "../model/period.js";
import { clusterLegend, lookUpAction } from "./cells.js";
import { clusterCard } from "./clusters.js";

export const tradeLines = (period, code) =>
  SIDES.map((side) => `${capital(side)}s: ${period.total(code, side).fullText}`);

/** A map of these countries, each as `lookOf(code)` paints it. */
export function countryMap({ trade, world, zoom }, codes, lookOf, width) {
  const painted = new Map();
  const land = (code) => trade.atlas.territory(code, world.places);
  // A former state or a group is painted first, so that a part with its own trade paints over it.
  for (const code of largestFirst(codes, (one) => land(one).length)) {
    const look = { name: trade.name(code), action: lookUpAction(trade, code), ...lookOf(code) };
    for (const m49 of land(code)) painted.set(m49, look);
  }
  return mapChart(world, zoom, painted, width);
}

function clusterMap(view, period) {
  const { trade, country } = view;
  const lookOf = (code) => {
    const cluster = period.clusterOf(code);
    const silences = period.silences.get(code)?.map(({ side }) => `${side}s`);
    return {
      colour: cluster && view.colourOf(cluster),
      isHatched: Boolean(silences),
      isFaded: view.isFaded(cluster),
      isChosen: country != null && code === period.standIn(country),
      details: () => [
        `${trade.name(code)}, ${period.label}`,
        cluster?.name,
        tradeLines(period, code),
        silences && `Its own ${listed(silences)} are not reported.`,
      ],
    };
  };
  const codes = distinct([...period.members.keys(), ...period.silences.keys()]);
  return figure({
    id: `map-${period.year}`,
    title: `Countries by cluster, ${trade.yearLabel(period.year)}`,
    draw: (width) => ({
      chart: countryMap(view, codes, lookOf, width),
      legend: [
        clusterLegend(view, period.clusters),
        period.silences.size && { label: "Not reported by the country itself", shape: "hatched" },
        { label: "No recorded trade" },
      ],
    }),
  });
}

export function mapSection(view) {
  const { trade, world, now, periods } = view;
  const unplaced = distinct(periods.flatMap((period) => [...period.members.keys()])).filter(
    (code) => !trade.atlas.territory(code, world.places).length,
  );
  const ended = periods[0].clusters.filter(({ id }) => !now.clusters.some((c) => c.id === id));
  const choices = [
    ["", "all"],
    ...now.clusters.map(({ id, name }) => [id, name]),
    ...ended.map(({ id, name }) => [id, `${name} (${periods[0].year})`]),
  ];
  const zooms = Object.keys(world.zooms).map((name) => [name, name]);
  const chosenCard = (period) =>
    period.clusters
      .filter(({ id }) => id === view.cluster)
      .map((cluster) => clusterCard(view, period, cluster));
  return section(
    "map",
    "Who trades alike",
    note(
      "Countries in one cluster sell to the same buyers and buy from the same sellers. The clusters that carry the most trade are in colour. ",
      html("span.control", "Choose a country for its partners, or any cluster for its members."),
    ),
    html(
      "div.switches.control",
      menu("cluster", "Cluster", choices, view.cluster ?? ""),
      menu("zoom", "Zoom", zooms, view.zoom),
    ),
    html(
      "div.pair",
      periods.map((period) => html("div", clusterMap(view, period), chosenCard(period))),
    ),
    now.facts.note && note(now.facts.note),
    unplaced.length && note(`Not on the map: ${trade.listed(unplaced)}.`),
  );
}
