// Amounts and shares over the years, by country and by cluster.

import { barChart, lineChart } from "../charts/timeline.js";
import { choose, chosenOf } from "../parts/address.js";
import { toggle } from "../parts/controls.js";
import { html, section } from "../parts/dom.js";
import { figure } from "../parts/figure.js";
import { distinct, grouped, largestFirst, sum } from "../parts/lists.js";
import { theme } from "../parts/theme.js";
import { capital, compact, percent, yearSpan } from "../parts/wording.js";
import { SIDES } from "../model/period.js";
import { HATCHED_ENTRY, clusterEntry, isFaded, shareText } from "./cells.js";

const MOST_LINES = 7;
// A cluster gets its own part of the bars with this share of trade, on average or in the chosen year.
const CHARTED_SHARE = 0.02;

export const lineLegend = (trade) => [
  trade.shocks.length && { label: "Shock", shape: "diamond" },
  trade.hasGaps && { label: "Partly not reported; a gap is wholly not reported", shape: "ring" },
];

export const timeAxis = ({ trade, periods, isFixed }, years = trade.sourceYears) => ({
  years,
  marked: years.filter((year) =>
    periods.some((period) => year >= period.first && year <= period.year),
  ),
  action: (year) =>
    !isFixed &&
    trade.years.includes(year) && { label: `Show ${year}`, run: () => choose({ year }) },
});

export function countryPoints(trade, country, side, isShare) {
  return trade.sourceYears.map((year) => {
    const period = trade.period(year);
    const code = period.standIn(country);
    const total = period.total(code, side);
    const shock = trade.shocks.find(
      (row) => row.year === year && row.country === code && row.side === side,
    );
    return {
      year,
      total,
      value: isShare ? period.share(total) : total.value,
      isShort: total.isShort,
      shock: shock?.description,
    };
  });
}

function byCountry(view, side, isShare) {
  const { trade, periods, country } = view;
  const size = (code) =>
    Math.max(...periods.map((period) => period.total(code, side).whole / period.world.whole));
  const largest = largestFirst(distinct(periods.flatMap((period) => period.traders(side))), size);
  const codes = distinct([
    ...largest.slice(0, MOST_LINES),
    ...largest.filter((code) => code === country && view.now.mainSides(code).includes(side)),
  ]);
  const series = codes.map((code, place) => ({
    name: trade.name(code),
    colour: trade.palette[place],
    isChosen: code === country,
    // A predecessor's trade would be drawn once for each of its successors.
    points: countryPoints(trade, code, side, isShare).map((point) =>
      trade.period(point.year).standIn(code) === code ? point : { year: point.year, value: null },
    ),
  }));
  const details = (year) => {
    const period = trade.period(year);
    const line = (code) => {
      const total = period.total(code, side);
      return `${trade.name(code)}: ${isShare && !total.isShort ? shareText(period.share(total)) : total.fullText}`;
    };
    const present = codes.filter((code) => period.standIn(code) === code);
    return [
      trade.yearLabel(year),
      largestFirst(present, (code) => period.total(code, side).whole).map(line),
    ];
  };
  const spec = { ...timeAxis(view), series, details, format: isShare ? percent : compact };
  return (width) => ({ chart: lineChart(spec, width), legend: lineLegend(trade) });
}

/** Names change: this is the chosen year's, as on the map, with the one that it had when largest. */
function nameOverLife({ trade, now }, life) {
  const { name } = life.find(({ year }) => year === now.year) ?? life.at(-1);
  const [peak] = largestFirst(life, ({ share }) => share);
  const remarks = [
    peak.name !== name && `in ${peak.year} “${peak.name}”`,
    life.at(-1).year < trade.years.at(-1) && `until ${life.at(-1).year}`,
  ].filter(Boolean);
  return remarks.length ? `${name} (${remarks.join("; ")})` : name;
}

function byCluster(view, side, isShare) {
  const { trade } = view;
  const partsIn = (year) => {
    const period = trade.period(year);
    return period.clusters.map((cluster) => {
      const total = period.totalOfAll(cluster.codes, side);
      return { ...cluster, total, share: total.whole / period.world.whole };
    });
  };
  const parts = new Map(trade.years.map((year) => [year, partsIn(year)]));
  const lives = [...grouped([...parts.values()].flat(), ({ id }) => id).values()].filter(
    (life) =>
      life[0].id === view.cluster ||
      sum(life, ({ share }) => share) >= CHARTED_SHARE * trade.years.length ||
      life.some((part) => part.year === view.now.year && part.share >= CHARTED_SHARE),
  );
  const ids = new Set(lives.map(([{ id }]) => id));
  const isCharted = ({ id }) => ids.has(id);
  const hasOthers = [...parts.values()].flat().some((part) => !isCharted(part) && part.share);

  const stacks = (year) => {
    const { world } = trade.period(year);
    const scaled = (amount) => (isShare ? amount / world.amount || 0 : amount);
    const own = parts
      .get(year)
      .filter(isCharted)
      .sort((a, b) => a.id - b.id);
    return [
      ...own.map((part) => ({
        value: scaled(part.total.amount),
        colour: part.colour,
        isFaded: isFaded(view, part),
      })),
      {
        value: scaled(Math.max(world.amount - sum(own, (part) => part.total.amount), 0)),
        colour: theme.other,
        isFaded: isFaded(view),
      },
      { value: isShare ? 0 : world.missing, isHatched: true },
    ];
  };
  const details = (year) => {
    const period = trade.period(year);
    const line = ({ name, total }) =>
      `${name}: ${isShare && !total.isShort ? shareText(period.share(total)) : total.text}`;
    return [
      `${trade.yearLabel(year)}: ${period.world.fullText}`,
      largestFirst(parts.get(year).filter(isCharted), ({ share }) => share).map(line),
    ];
  };
  const spec = {
    ...timeAxis(view, trade.years),
    stacks,
    details,
    format: isShare ? percent : compact,
  };
  return (width) => ({
    chart: barChart(spec, width),
    legend: [
      lives.map((life) => clusterEntry(view, { ...life[0], name: nameOverLife(view, life) })),
      hasOthers && { label: "Other clusters", colour: theme.other },
      !isShare && trade.years.some((year) => trade.period(year).world.missing) && HATCHED_ENTRY,
    ],
  });
}

export function trendSection(view) {
  const { trade } = view;
  if (trade.sourceYears.length < 2) return null;
  const side = chosenOf("side", SIDES, "export");
  const scale = chosenOf("scale", ["share"], "amount");
  const measure =
    scale === "share" ? `Share of recorded ${side}s` : `${capital(side)}s (${trade.item.unit})`;
  const title = (by, years) => `${measure} by ${by}, ${yearSpan(years)}`;
  return section(
    "trends",
    "Trade over time",
    html(
      "div.switches.control",
      toggle(
        "side",
        "Side of trade",
        SIDES.map((one) => [one, `${capital(one)}s`]),
        side,
      ),
      toggle(
        "scale",
        "Scale",
        [
          ["amount", trade.item.unit === "t" ? "Tonnes" : "Amounts"],
          ["share", "Shares"],
        ],
        scale,
      ),
    ),
    figure({
      id: "by-country",
      title: title("country", trade.sourceYears),
      draw: byCountry(view, side, scale === "share"),
    }),
    figure({
      id: "by-cluster",
      title: title("cluster", trade.years),
      draw: byCluster(view, side, scale === "share"),
    }),
  );
}
