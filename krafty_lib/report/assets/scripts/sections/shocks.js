// Shocks: years in which a lot of a country's trade changed.

import { barChart } from "../charts/timeline.js";
import { html } from "../parts/dom.js";
import { plot } from "../parts/figure.js";
import { table } from "../parts/table.js";
import { theme } from "../parts/theme.js";
import { capital } from "../parts/words.js";
import { HATCHED_ENTRY, badge, countryButton, countryColumn, newsCard } from "./cells.js";

// A small chart shows this many years on either side of a change.
const YEARS_AROUND = 5;

export const shockBadge = ({ kind, label }) => badge(kind, label);

/** The shocks of the year, or of the years between two that are compared; the largest first. */
export function shocksIn({ trade, now, periods }) {
  const first = periods.length > 1 ? periods[0].year + 1 : now.year;
  return trade.shocks.filter(({ year }) => year >= first && year <= now.year);
}

/** A country's trade on one side around the `marked` years, and one partner's part of it. */
export function yearsAroundChart(trade, { country, side, partner }, marked) {
  const years = trade.sourceYears.filter(
    (year) => year >= marked[0] - YEARS_AROUND && year <= marked.at(-1) + YEARS_AROUND,
  );
  const way = `${side === "export" ? "To" : "From"} ${trade.listed([partner])}`;
  const amounts = (year) => {
    const period = trade.period(year);
    return [period.total(country, side), period.between(country, side, partner)];
  };
  const stacks = (year) => {
    const [total, part] = amounts(year);
    return [
      { value: part.amount, colour: theme.accent },
      { value: total.amount - part.amount, colour: theme.other },
      { value: total.isShort ? total.missing : 0, isHatched: true },
    ];
  };
  const details = (year) => {
    const [total, part] = amounts(year);
    return [`${year}`, `${capital(side)}s: ${total.fullText}`, `${way}: ${part.fullText}`];
  };
  const format = (value) => trade.amount(value);
  return plot({
    title: `${capital(side)}s of ${trade.listed([country])}, year by year`,
    draw: (width) => ({
      chart: barChart({ years, marked, stacks, details, format, isSmall: true }, width),
      legend: [
        { label: way, colour: theme.accent },
        { label: `Other ${side}s`, colour: theme.other },
        years.some((year) => stacks(year).at(-1).value) && HATCHED_ENTRY,
      ],
    }),
  });
}

export const shockCard = (trade, shock) =>
  newsCard(
    [shockBadge(shock), `${shock.year}`],
    countryButton(trade, shock.country),
    shock.text,
    yearsAroundChart(trade, shock, [shock.year]),
  );

export function shockCards(view, most) {
  const cards = shocksIn(view)
    .slice(0, most)
    .map((shock) => shockCard(view.trade, shock));
  return cards.length && html("div.cards", cards);
}

export function shockTable(trade, span, rows) {
  const amounts = [
    ["Before", "from_amount"],
    ["After", "to_amount"],
  ].map(([label, key]) => [`${label} (${trade.item.unit})`, (shock) => shock[key]]);
  return table({
    id: "shock-table",
    title: `The largest shocks, ${span}`,
    rows,
    mostPrinted: 20,
    columns: [
      { label: "Year", value: ({ year }) => year },
      countryColumn(trade, "Country", ({ country }) => country),
      { label: "Kind", value: ({ label }) => label, show: shockBadge },
      {
        label: "What happened",
        kind: "prose",
        value: (shock) => shock.text,
        csv: [...amounts, ["What happened", (shock) => shock.text]],
      },
    ],
  });
}
