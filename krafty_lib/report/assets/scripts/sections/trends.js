// Amounts and shares over the years.

import { lineChart } from "../charts/timeline.js";
import { choose, chosenOf } from "../parts/address.js";
import { toggle } from "../parts/controls.js";
import { html } from "../parts/dom.js";
import { figure } from "../parts/figure.js";
import { distinct, largestFirst } from "../parts/lists.js";
import { capital, percent, yearSpan } from "../parts/words.js";
import { SIDES } from "../model/period.js";

const MOST_LINES = 7;

export const lineLegend = (trade) => [
  trade.shocks.length && { label: "Shock", shape: "diamond" },
  trade.hasGaps && { label: "Partly not reported; a gap is wholly not reported", shape: "ring" },
];

export const timeAxis = ({ trade, periods, isFixed }, isShare, years = trade.sourceYears) => ({
  years,
  format: isShare ? percent : (value) => trade.amount(value),
  marked: years.filter((year) =>
    periods.some((period) => year >= period.first && year <= period.year),
  ),
  action: (year) =>
    !isFixed &&
    trade.years.includes(year) && { label: `Show ${year}`, run: () => choose({ year }) },
});

/** One point for each year until the country ends; before it began, its predecessor's. */
export function countryPoints(trade, country, side, isShare) {
  const years = trade.sourceYears.filter((year) => trade.atlas.existsIn(country, year));
  return years.map((year) => {
    const period = trade.period(year);
    const code = period.standIn(country);
    const total = period.total(code, side);
    const shock = trade.shocks.find(
      (row) => row.year === year && row.country === code && row.side === side,
    );
    const value = isShare ? period.share(total) : total.value;
    return { year, code, total, value, isShort: total.isShort, shock: shock?.text };
  });
}

function byCountry(view, side, isShare) {
  const { trade, periods, country } = view;
  const size = (code) =>
    Math.max(...periods.map((period) => period.total(code, side).whole / period.world.whole));
  const largest = largestFirst(distinct(periods.flatMap((period) => period.traders(side))), size);
  const codes = largest.filter(
    (code, place) => place < MOST_LINES || view.isSingledOut(code, side),
  );
  const series = codes.map((code, place) => ({
    name: trade.name(code),
    colour: trade.palette[place],
    isChosen: code === country,
    // A predecessor's trade would be drawn once for each of its successors.
    points: countryPoints(trade, code, side, isShare).filter((point) => point.code === code),
  }));
  const details = (year) => {
    const period = trade.period(year);
    const lines = series.flatMap(({ name, points }) =>
      points.filter((point) => point.year === year).map(({ total }) => ({ name, total })),
    );
    return [
      trade.yearLabel(year),
      largestFirst(lines, ({ total }) => total.whole).map(
        ({ name, total }) =>
          `${name}: ${isShare && !total.isShort ? percent(period.share(total)) : total.fullText}`,
      ),
    ];
  };
  const spec = { ...timeAxis(view, isShare), series, details };
  return (width) => ({ chart: lineChart(spec, width), legend: lineLegend(trade) });
}

export function trendContents(view) {
  const { trade } = view;
  const side = chosenOf("side", SIDES, "export");
  const scale = chosenOf("scale", ["share"], "amount");
  const measure = scale === "share" ? `Share of recorded ${side}s` : `${capital(side)}s`;
  const options = (values) => values.map((value) => [value, `${capital(value)}s`]);
  return [
    html(
      "div.switches.control",
      toggle("side", "Side of trade", options(SIDES), side),
      toggle("scale", "Scale", options(["amount", "share"]), scale),
    ),
    figure({
      id: "by-country",
      title: `${measure} by country, ${yearSpan(trade.sourceYears)}`,
      draw: byCountry(view, side, scale === "share"),
    }),
  ];
}
