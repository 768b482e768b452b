// The evidence behind the clusters, for readers who want to check them.

import { NARROWEST_CELL, gridChart } from "../charts/grid.js";
import { scatterChart, screeChart } from "../charts/points.js";
import { choose, chosen } from "../parts/address.js";
import { button, html, note, section } from "../parts/dom.js";
import { figure } from "../parts/figure.js";
import { distinct } from "../parts/lists.js";
import { table } from "../parts/table.js";
import { theme } from "../parts/theme.js";
import { capital, countries, listed } from "../parts/wording.js";
import { SIDES } from "../model/period.js";
import { HATCHED_ENTRY, clusterEntry, isFaded, lookUpAction } from "./cells.js";
import { tradeLines } from "./maps.js";

const MOST_MATRIX_ENDS = { export: 20, import: 50 };
const SCREE_NAMES = {
  joint: "KRAFTY, which these pages use",
  mase: "MASE, an older method, for comparison",
};

function routeMatrix(view, width) {
  const { trade, now } = view;
  const [rows, columns] = SIDES.map((side) => {
    const most = Math.min(MOST_MATRIX_ENDS[side], Math.floor((width - 130) / NARROWEST_CELL));
    const largest = now.traders(side).slice(0, most);
    return now.clusters.flatMap((cluster) =>
      largest
        .filter((code) => cluster.codes.includes(code))
        .map((code) => ({ code, cluster, name: trade.name(code), colour: cluster.colour })),
    );
  });
  const cell = (from, to) => {
    const route = now.route(from.code, to.code);
    return {
      value: route.whole,
      isHatched: route.isUnknown && route.missing > 0,
      details: () => [`${from.name} → ${to.name}`, route.fullText],
    };
  };
  const clusters = distinct([...rows, ...columns].map(({ cluster }) => cluster));
  return {
    chart: gridChart({ rows, columns, cell }, width),
    legend: [
      clusters.map((cluster) => clusterEntry(view, cluster)),
      trade.hasGaps && HATCHED_ENTRY,
    ],
  };
}

function likeness(view, width) {
  const { trade, now } = view;
  const most = Math.max(...[...now.members.keys()].map((code) => now.size(code))) || 1;
  const points = [...now.members.values()].map(({ country, x, y }) => ({
    x,
    y,
    name: trade.name(country),
    size: now.size(country) / most,
    colour: now.clusterOf(country).colour,
    isFaded: isFaded(view, now.clusterOf(country)),
    isChosen: country === view.country,
    details: () => [trade.name(country), now.clusterOf(country).name, tradeLines(now, country)],
    action: lookUpAction(trade, country),
  }));
  return {
    chart: scatterChart(points, width),
    legend: now.clusters.map((cluster) => clusterEntry(view, cluster)),
  };
}

function sideGrid({ trade, now }, width) {
  const [rows, columns] = SIDES.map((side) =>
    trade.views.get(now.year).filter((group) => group.side === side),
  );
  const cell = (sellers, buyers) => {
    const inBoth = [...now.members.values()].filter(
      (member) => member.export_group === sellers.number && member.import_group === buyers.number,
    );
    const names = listed(
      inBoth.map(({ country }) => trade.name(country)),
      8,
    );
    return {
      value: inBoth.length,
      text: `${inBoth.length}`,
      details: () => [`${sellers.name}; ${buyers.name}`, `${countries(inBoth.length)}: ${names}`],
    };
  };
  return { chart: gridChart({ rows, columns, cell }, width) };
}

function evidence(view) {
  const { trade, now } = view;
  const screes = Object.entries(SCREE_NAMES).flatMap(([matrix, name]) =>
    (trade.screes.get(now.year) ?? [])
      .filter((scree) => scree.matrix === matrix)
      .map((scree) => ({ ...scree, name })),
  );
  return [
    now.routes.length &&
      figure({
        id: "matrix",
        title: `Routes between the largest traders, ${now.label}`,
        explanation:
          "Exporters are in rows and importers in columns, both ordered by cluster. A stronger colour is more trade.",
        draw: (width) => routeMatrix(view, width),
      }),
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
            "Each dot is the strength of one pattern in the trade, on a logarithmic scale. Unless a number was asked for, there are as many clusters as patterns before the curve flattens, at its elbow.",
          draw: (width) => ({
            chart: screeChart(screes, width),
            legend: [{ label: "Up to the elbow", colour: theme.accent }],
          }),
        }),
    ),
    figure({
      id: "sides",
      title: `Groups by exports alone and by imports alone, ${now.year}`,
      explanation:
        "Rows group countries by their buyers only, and columns by their suppliers only. Each cell counts the countries in both.",
      draw: (width) => sideGrid(view, width),
    }),
  ];
}

export function methodSection(view) {
  const isOpen = chosen("method") != null;
  const attributes = { id: "show-method", class: "control", "aria-expanded": String(isOpen) };
  return section(
    "method",
    "How the clusters were found",
    note(
      "Each country is described twice: by the buyers of its exports, and by the suppliers of its imports. The KRAFTY method joins the two descriptions, and groups the countries that are alike in both.",
    ),
    button(
      isOpen ? "Hide the evidence" : "Show the evidence",
      () => choose({ method: isOpen ? null : "shown" }),
      attributes,
    ),
    (isOpen || theme.isPrint) && evidence(view),
  );
}

/** The KRAFTY paper's analysis of two years at once, which `krafty compare` adds. */
export function crossYearSection({ trade, comparison }, groups) {
  const members = ({ codes }) =>
    codes
      .map((code) => trade.name(code))
      .sort()
      .join(", ");
  const sideTable = (side) =>
    table({
      id: `joint-${side}s`,
      title: `Grouped by ${side}s in both ${comparison.before.year} and ${comparison.after.year}`,
      rows: groups.filter((group) => group.side === side),
      most: 4,
      columns: [
        { label: "Countries", kind: "number", value: ({ codes }) => codes.length },
        { label: capital(`${side}ers`), kind: "prose", value: members },
        { label: "Groups by MASE", kind: "number", value: (group) => group.n_mase_groups },
      ],
    });
  return (
    groups.length &&
    section(
      "joint",
      "Both years clustered together",
      note(
        "Countries in one row had similar partners in the first year, and again in the second. The last column says over how many groups they are spread by MASE, an older method that serves as a comparison.",
      ),
      SIDES.map(sideTable),
    )
  );
}
