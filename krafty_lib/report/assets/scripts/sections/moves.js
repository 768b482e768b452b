// How the clusters changed, and who moved.

import { ribbonChart } from "../charts/ribbons.js";
import { html, note } from "../parts/dom.js";
import { figure } from "../parts/figure.js";
import { sum } from "../parts/lists.js";
import { table } from "../parts/table.js";
import { counted, countries, listed } from "../parts/words.js";
import {
  VERDICT_COLUMN,
  chooseCluster,
  clusterColumn,
  clusterLegend,
  clusterTag,
  countryButton,
  countryColumn,
  newsCard,
  verdictBadge,
} from "./cells.js";
import { yearsAroundChart } from "./shocks.js";

const NAMED_WIDTH = 700;
const VERDICT_MEANINGS = {
  confirmed: "a material part of the country's own trade changed, and stayed changed",
  pending: "it looks real, but the years that would confirm it aren't there yet",
  uncertain: "its own trade changed too little, or not for long",
  reporting_gap: "the move comes from who reported, not from trade",
};

function alluvial(view, width) {
  const { trade, now, before, country } = view;
  const names = (codes) => listed(trade.names(codes), 6);
  const ranks = new Map(now.clusters.map(({ id }, place) => [id, place]));
  // A cluster that ends stands level with where its members go.
  const rank = ({ id, codes }) =>
    ranks.get(id) ??
    sum(codes, (code) => ranks.get(now.clusterOf(code)?.id) ?? ranks.size) / codes.length + 0.5;

  const columns = [before, now].map((period) => ({
    title: `${period.year}`,
    bars: period.clusters
      .toSorted((a, b) => rank(a) - rank(b))
      .map((cluster) => ({
        ...cluster,
        colour: view.colourOf(cluster),
        value: cluster.codes.length,
        isFaded: view.isFaded(cluster),
        isChosen: country != null && cluster.codes.includes(period.standIn(country)),
        details: () => [
          `${cluster.name}, ${period.year}`,
          `${countries(cluster.codes.length)}: ${names(cluster.codes)}`,
        ],
        action: { label: "Choose this cluster", run: () => chooseCluster(view, cluster.id) },
      })),
  }));
  const links = columns[0].bars.flatMap((from) =>
    columns[1].bars.map((to) => {
      const shared = from.codes.filter((code) => to.codes.includes(code));
      const details = () => [`${from.name} → ${to.name}`, names(shared)];
      const isFaded = from.isFaded && to.isFaded;
      return { from, to, value: shared.length, colour: from.colour, isFaded, details };
    }),
  );
  const hasNames = width >= NAMED_WIDTH;
  return {
    chart: ribbonChart({ columns, links: links.filter(({ value }) => value), hasNames }, width),
    legend: hasNames ? [] : clusterLegend(view, now.clusters),
  };
}

/** The warehouse's moves, or where it has no verdicts, the countries whose cluster's id differs. */
function movers({ now, before, moves }) {
  if (moves) return moves;
  return [...now.members.values()].filter(
    ({ country, cluster }) => (before.members.get(country)?.cluster ?? cluster) !== cluster,
  );
}

function moveTable(view) {
  const { trade, now, before, moves } = view;
  const rows = movers(view);
  const code = ({ country }) => country;
  const tally = Object.entries(VERDICT_MEANINGS).map(([verdict, meaning]) => {
    const n = rows.filter((move) => move.verdict === verdict).length;
    return n && html("li", verdictBadge(verdict), ` ${n}: ${meaning}`);
  });
  return [
    moves ? html("ul.verdicts", tally) : note("Look up a country for the reason of each step."),
    table({
      id: "movers",
      title: `${counted(rows.length, "move")}, ${before.year} to ${now.year}`,
      rows,
      empty: "No country changed cluster.",
      columns: [
        countryColumn(trade, "Country", code),
        [before, now].map((period) => clusterColumn(view, period, code)),
        moves && VERDICT_COLUMN,
      ],
    }),
  ];
}

export const moveSentence = (view, code) => [
  [view.before, view.now].map((period, place) => [
    place ? " to " : "From ",
    clusterTag(view, period.clusterOf(period.standIn(code))),
    ` in ${period.year}`,
  ]),
  ". ",
];

export function moveCards(view, moves) {
  const { trade, before, now } = view;
  const card = (move) =>
    newsCard(
      verdictBadge(move.verdict),
      countryButton(trade, move.country),
      move.reason,
      note(moveSentence(view, move.country)),
      move.partner && yearsAroundChart(trade, move, [before.year, now.year]),
    );
  return html("div.cards", moves.map(card));
}

export function moveContents(view) {
  const { trade, before, now } = view;
  const onlyIn = (period, other) => {
    const codes = [...period.members.keys()].filter((code) => !other.members.has(code));
    const names = trade.listed(codes);
    return names && note(`With a cluster in ${period.year} only: ${names}.`);
  };
  return [
    figure({
      id: "alluvial",
      title: `From cluster to cluster, ${before.year} to ${now.year}`,
      explanation:
        "Each bar is a cluster, as tall as its number of countries. Ribbons follow the countries.",
      draw: (width) => alluvial(view, width),
    }),
    moveTable(view),
    onlyIn(before, now),
    onlyIn(now, before),
  ];
}
