// How the clusters changed, and who moved.

import { ribbonChart } from "../charts/ribbons.js";
import { html, note, section } from "../parts/dom.js";
import { figure } from "../parts/figure.js";
import { grouped, keyed, largestFirst, sum } from "../parts/lists.js";
import { table } from "../parts/table.js";
import { counted, countries, listed } from "../parts/wording.js";
import {
  HATCHED_ENTRY,
  VERDICTS,
  badge,
  chooseCluster,
  clusterColumn,
  clusterEntry,
  clusterTag,
  countryColumn,
  isFaded,
} from "./cells.js";

const NAMED_WIDTH = 700;
const VERDICT_MEANINGS = {
  confirmed: "a real and material change in the country's own trade explains the move",
  uncertain: "its own trade changed too little, or not in a way that explains the move",
  reporting_gap: "the move comes from who reported, not from trade",
};

/** As many years around the chosen one as fit. */
function yearsAround({ trade, now }, width) {
  const n = width < NAMED_WIDTH ? Math.floor(width / 60) : Math.floor((width * 0.45) / 48);
  const first = Math.max(
    0,
    Math.min(trade.years.indexOf(now.year) - Math.floor(n / 2), trade.years.length - n),
  );
  return trade.years.slice(first, first + n).map((year) => trade.period(year));
}

function alluvial(view, periods, width) {
  const { trade, now, country } = view;
  const isComparing = view.periods.length > 1;
  const clusterIn = isComparing ? view.clusterIn : (period, code) => period.clusterOf(code);
  const names = (codes) =>
    listed(
      codes.map((code) => trade.name(code)),
      6,
    );
  const ranks = new Map(now.clusters.map(({ id }, place) => [id, place]));
  const heirRank = (codes) =>
    sum(codes, (code) => ranks.get(now.clusterOf(code)?.id) ?? ranks.size) / codes.length;

  const columns = periods.map((period) => {
    const bars = period.clusters.map(({ codes }) => {
      const cluster = clusterIn(period, codes[0]);
      return {
        cluster,
        codes,
        name: cluster.name,
        colour: cluster.colour,
        value: codes.length,
        rank: ranks.get(cluster.id) ?? heirRank(codes) + 0.5,
        isFaded: isFaded(view, cluster),
        isChosen: country != null && codes.includes(period.standIn(country)),
        details: () => [
          `${cluster.name}, ${period.year}`,
          `${countries(codes.length)}: ${names(codes)}`,
        ],
        action: { label: "Choose this cluster", run: () => chooseCluster(view, cluster.id) },
      };
    });
    return {
      period,
      title: `${period.year}`,
      isChosen: period === now,
      bars: bars.sort((a, b) => a.rank - b.rank),
    };
  });
  const links = columns.slice(1).flatMap(({ period, bars }, place) =>
    columns[place].bars.flatMap((from) =>
      bars.flatMap((to) => {
        const shared = from.codes.filter((code) => to.codes.includes(code));
        const isCarried = (code) => period.isCarried(code);
        return [...grouped(shared, isCarried)].map(([isHatched, codes]) => ({
          from,
          to,
          isHatched,
          value: codes.length,
          colour: from.colour,
          isFaded: from.isFaded && to.isFaded,
          details: () => [
            `${from.name} → ${to.name}`,
            names(codes),
            isHatched && `Not reported for ${period.year}; placed by last known trade.`,
          ],
        }));
      }),
    ),
  );
  const hasNames = width >= NAMED_WIDTH;
  const clustersOf = (some) =>
    keyed(
      some.flatMap(({ bars }) => bars.map(({ cluster }) => cluster)),
      ({ id }) => id,
    );
  const named = clustersOf(hasNames ? [columns[0], columns.at(-1)] : []);
  // Of a cluster's names, the last one read counts: the chosen year's.
  const unnamed = [
    ...clustersOf(largestFirst(columns, ({ isChosen }) => -isChosen)).values(),
  ].filter(({ id }) => !named.has(id));
  return {
    chart: ribbonChart({ columns, links, hasNames }, width),
    legend: [
      unnamed.map((cluster) => clusterEntry(view, cluster)),
      links.some(({ isHatched }) => isHatched) && HATCHED_ENTRY,
    ],
  };
}

function eventList({ now, comparison }) {
  const items = comparison.events
    .filter(({ event }) => event !== "continued")
    .map((row) => {
      const from = clusterTag(comparison.earlier.get(row.from_cluster_id));
      const to = clusterTag(now.clusters.find(({ id }) => id === row.to_cluster_id));
      const told = {
        appeared: [to, " appeared"],
        dissolved: [from, " dissolved"],
        split: [to, " split off from ", from],
        merged: [from, " merged into ", to],
      };
      return html("li", told[row.event], ` (${countries(row.n_countries)}).`);
    });
  return items.length && html("ul.events", items);
}

function moveTable({ trade, comparison }) {
  const { before, after, moves, isJudged } = comparison;
  const tally = Object.keys(VERDICTS).filter((verdict) => comparison.movesBy.has(verdict));
  const order = (move) => Object.keys(VERDICTS).indexOf(move.is_large ? "confirmed" : move.verdict);
  const summary = isJudged
    ? tally.map((verdict) =>
        html(
          "li",
          badge(
            verdict,
            `${comparison.movesBy.get(verdict).length} ${VERDICTS[verdict].toLowerCase()}`,
          ),
          ` ${VERDICT_MEANINGS[verdict]}`,
        ),
      )
    : html("li", "Look up a country for the reason of each step between these years.");
  const redirected = [
    `Trade that changed partner (${trade.item.unit})`,
    (move) => move.amount_redirected,
  ];
  const why = (move) => [
    badge(move.verdict, VERDICTS[move.verdict]),
    " ",
    move.reason,
    move.is_lasting === false && " The move was undone a year later.",
  ];
  return [
    html(
      "p",
      `Of ${countries(comparison.countries.filter(({ from, to }) => from && to).length)} with a cluster in both ${before.year} and ${after.year}, ${moves.length || "none"} moved to another.`,
    ),
    moves.length && html("ul.verdicts", summary),
    moves.length &&
      table({
        id: "movers",
        title: `${counted(moves.length, "move")}, ${before.year} to ${after.year}`,
        rows: largestFirst(moves, (move) => -order(move)),
        columns: [
          countryColumn(trade, "Country", ({ country }) => country),
          clusterColumn(`In ${before.year}`, ({ from }) => from),
          clusterColumn(`In ${after.year}`, ({ to }) => to),
          isJudged && {
            label: "Why",
            kind: "prose",
            value: ({ verdict }) => verdict,
            show: why,
            csv: [
              ["Verdict", ({ verdict }) => verdict],
              ["Reason", ({ reason }) => reason],
              redirected,
            ],
          },
        ],
      }),
  ];
}

function otherChanges({ trade, comparison }) {
  const names = (change) =>
    comparison.countries
      .filter((row) => row.change === change)
      .map(({ country }) => trade.name(country));
  const rows = largestFirst(
    comparison.countries.filter((row) => row.change === "stayed" && row.trade_change),
    (row) => row.amount_redirected,
  );
  const columns = [
    countryColumn(trade, "Country", ({ country }) => country),
    clusterColumn("Cluster", ({ to }) => to),
    { label: "What changed", kind: "prose", value: (row) => row.trade_change },
  ];
  return [
    rows.length &&
      table({
        id: "stayers",
        title: `Changed trade, same cluster, ${comparison.label}`,
        rows,
        columns,
        most: 5,
        mostPrinted: 10,
      }),
    [
      ["left", comparison.before],
      ["entered", comparison.after],
    ].map(
      ([change, { year }]) =>
        names(change).length && note(`With a cluster in ${year} only: ${listed(names(change))}.`),
    ),
  ];
}

export function moveSection(view) {
  const { trade, now, periods, comparison } = view;
  if (trade.years.length < 2) return null;
  const isComparing = periods.length > 1;
  return section(
    "moves",
    "Who moved",
    figure({
      id: "alluvial",
      title: isComparing
        ? `From cluster to cluster, ${periods[0].year} to ${now.year}`
        : `The clusters in the years around ${now.year}`,
      explanation:
        "Each bar is a cluster, as tall as its number of countries. Ribbons follow the countries.",
      draw: (width) => alluvial(view, isComparing ? periods : yearsAround(view, width), width),
    }),
    comparison
      ? [eventList(view), moveTable(view), otherChanges(view)]
      : note(`${now.year} is the first year analysed.`),
  );
}
