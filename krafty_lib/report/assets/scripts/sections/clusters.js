// Each cluster with its members and trade.

import { html, note } from "../parts/dom.js";
import { distinct } from "../parts/lists.js";
import { table } from "../parts/table.js";
import { capital, countries, listed, percent } from "../parts/words.js";
import { SIDES } from "../model/period.js";
import {
  clusterColumn,
  clusterTag,
  countryButtons,
  countryColumn,
  quantityColumn,
  shareColumn,
} from "./cells.js";

export function clusterCard(view, period, cluster) {
  const { trade } = view;
  const remarks = [
    `${countries(cluster.codes.length)} in ${period.year}`,
    cluster.codes.length > 1 && `most typical: ${trade.name(cluster.typical)}`,
    `stability ${percent(cluster.stability)}`,
  ];
  return html(
    "article.card",
    { style: `--colour: ${view.colourOf(cluster)}` },
    html("h3", clusterTag(view, cluster)),
    note(remarks.filter(Boolean).join(" · ")),
    html(
      "dl",
      SIDES.map((side) => [
        html("dt", `${capital(side)}s`),
        html("dd", period.clusterTotal(cluster, side).text),
      ]),
      html("dt", "Members"),
      html("dd.members", countryButtons(trade, cluster.codes)),
    ),
  );
}

function memberTable(view) {
  const { trade, periods, now } = view;
  const itself = (code) => code;
  return table({
    id: "members",
    title: `Every country's cluster, ${listed(periods.map(({ year }) => `${year}`))}`,
    rows: distinct(periods.toReversed().flatMap((period) => [...period.members.keys()])),
    most: 5,
    columns: [
      countryColumn(trade, "Country", itself),
      periods.map((period) => clusterColumn(view, period, itself)),
      SIDES.map((side) =>
        quantityColumn(`${capital(side)}s, ${now.label}`, trade.item.unit, (code) =>
          now.total(code, side),
        ),
      ),
      periods.length === 1 && shareColumn("Confidence", (code) => now.members.get(code).confidence),
    ],
  });
}

export const clusterContents = (view) => [
  note("Members are listed by the size of their trade."),
  html(
    "div.cards.wide",
    view.now.clusters.map((cluster) => clusterCard(view, view.now, cluster)),
  ),
  // On paper, the cards already name every member.
  html("div.control", memberTable(view)),
];
