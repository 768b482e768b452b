// The evidence behind the clusters, for readers who want to check them.

import { scatterChart, screeChart } from "../charts/points.js";
import { html, note } from "../parts/dom.js";
import { figure } from "../parts/figure.js";
import { table } from "../parts/table.js";
import { theme } from "../parts/theme.js";
import { capital } from "../parts/words.js";
import { SIDES } from "../model/period.js";
import { clusterLegend, lookUpAction } from "./cells.js";
import { tradeLines } from "./maps.js";

const SCREE_NAMES = {
  joint: "KRAFTY, which these pages use",
  mase: "MASE, an older method, for comparison",
};

function likeness(view, width) {
  const { trade, now } = view;
  const most = Math.max(...[...now.members.keys()].map((code) => now.size(code))) || 1;
  const points = [...now.members.values()].map(({ country, x, y }) => ({
    x,
    y,
    name: trade.name(country),
    size: now.size(country) / most,
    colour: view.colourOf(now.clusterOf(country)),
    isFaded: view.isFaded(now.clusterOf(country)),
    isChosen: country === view.country,
    details: () => [trade.name(country), now.clusterOf(country).name, tradeLines(now, country)],
    action: lookUpAction(trade, country),
  }));
  return {
    chart: scatterChart(points, width),
    legend: clusterLegend(view, now.clusters),
  };
}

export function methodContents(view) {
  const { trade, now } = view;
  const screes = Object.entries(SCREE_NAMES).flatMap(([matrix, name]) =>
    (trade.screes.get(now.year) ?? [])
      .filter((scree) => scree.matrix === matrix)
      .map((scree) => ({ ...scree, name })),
  );
  return [
    note(
      "Each country is described twice: by the buyers of its exports, and by the suppliers of its imports. The KRAFTY method joins the two descriptions, and groups the countries that are alike in both.",
    ),
    html(
      "div.pair",
      figure({
        id: "likeness",
        title: `How alike countries are, ${now.year}`,
        explanation:
          "Countries that are close have similar partners, and a larger dot is more trade. The axes have no unit.",
        draw: (width) => likeness(view, width),
      }),
      screes.length &&
        figure({
          id: "scree",
          title: `Why ${now.clusters.length} clusters, ${now.year}`,
          explanation:
            "Each dot is one pattern in the trade, from the strongest on the left; its height is its strength, on a logarithmic scale. Unless a number was asked for, there are as many clusters as patterns before the curve flattens, at its elbow.",
          draw: (width) => ({
            chart: screeChart(screes, width),
            legend: [{ label: "Up to the elbow", colour: theme.accent }],
          }),
        }),
    ),
  ];
}

/** The KRAFTY paper's analysis of two years at once, which `krafty compare` adds. */
export function jointContents({ trade, before, now }, groups) {
  const sideTable = (side) =>
    table({
      id: `joint-${side}s`,
      title: `Grouped by ${side}s in both ${before.year} and ${now.year}`,
      rows: groups.filter((group) => group.side === side),
      most: 4,
      columns: [
        { label: "Countries", kind: "number", value: ({ codes }) => codes.length },
        {
          label: capital(`${side}ers`),
          kind: "prose",
          value: ({ codes }) => trade.names(codes).sort().join(", "),
        },
        { label: "Partner that most of them share", value: (group) => group.shared },
        { label: "Groups by MASE", kind: "number", value: (group) => group.n_mase_groups },
      ],
    });
  return [
    note(
      "As in the KRAFTY paper, the countries that traded on a side in both years are clustered by both years' partners at once. A row may also gather those that fit nowhere else. The last column says over how many groups they are spread by MASE, an older method.",
    ),
    SIDES.map(sideTable),
  ];
}
