// Shocks: years in which a lot of a country's trade changed, unusually for that country.

import { html, note, section } from "../parts/dom.js";
import { largestFirst } from "../parts/lists.js";
import { table } from "../parts/table.js";
import { capital, yearSpan } from "../parts/wording.js";
import { badge, countryButton, countryColumn, newsCard } from "./cells.js";

export const SHOCK_EXPLANATION =
  "A shock is a surge, a collapse or a switch of partners from one year to the next that is large, and unusual for that country. Its amounts are like for like, so they can differ from the totals. Most shocks move nobody to another cluster.";

export const shockBadge = ({ kind, side }) => badge(kind, `${capital(side)} ${kind}`);

/** The shocks of the year, or of the years between two that are compared; the largest first. */
export function shocksIn({ trade, now, periods }) {
  const first = periods.length > 1 ? periods[0].year + 1 : now.year;
  return largestFirst(
    trade.shocks.filter(({ year }) => year >= first && year <= now.year),
    ({ size }) => size,
  );
}

export function shockCards(view) {
  const cards = shocksIn(view)
    .slice(0, 3)
    .map((shock) =>
      newsCard(
        [shockBadge(shock), `${shock.year}`],
        countryButton(view.trade, shock.country),
        shock.description,
      ),
    );
  return cards.length && html("div.cards", cards);
}

export function shockSection(view) {
  const { trade, periods, comparison } = view;
  if (trade.years.length < 2) return null;
  const isComparing = periods.length > 1;
  const span = isComparing ? comparison.label : yearSpan(trade.years);
  const amounts = [
    ["Before", "from_amount"],
    ["After", "to_amount"],
  ].map(([label, key]) => [`${label} (${trade.item.unit})`, (shock) => shock[key]]);
  return section(
    "shocks",
    "Shocks",
    note(SHOCK_EXPLANATION),
    table({
      id: "shock-table",
      title: `The largest shocks, ${span}`,
      rows: isComparing ? shocksIn(view) : largestFirst(trade.shocks, ({ size }) => size),
      most: 6,
      mostPrinted: 20,
      columns: [
        { label: "Year", value: ({ year }) => year },
        countryColumn(trade, "Country", ({ country }) => country),
        { label: "Kind", value: ({ side, kind }) => `${side} ${kind}`, show: shockBadge },
        {
          label: "What happened",
          kind: "prose",
          value: (shock) => shock.description,
          csv: [...amounts, ["What happened", (shock) => shock.description]],
        },
      ],
    }),
  );
}
