// Each cluster with its members, trade and partners.

import { html, note, section } from "../parts/dom.js";
import { distinct, grouped, largestFirst, sum } from "../parts/lists.js";
import { table } from "../parts/table.js";
import { capital, countries, listed, percent } from "../parts/wording.js";
import { OTHER_SIDE, SIDES, endOf } from "../model/period.js";
import {
  clusterColumn,
  clusterTag,
  countryButton,
  countryColumn,
  quantityColumn,
  shareColumn,
} from "./cells.js";

const MAIN_PARTNER_SHARE = 0.08;

const nameList = (trade, codes) =>
  codes.map((code, place) => [place && ", ", countryButton(trade, code)]);

function mainPartners(period, codes, side) {
  const routes = codes.flatMap((code) => period.routesOf[side].get(code) ?? []);
  const size = (some) => sum(some, ({ amount, held }) => amount + held);
  const byPartner = largestFirst(
    grouped(routes, (route) => endOf(route, OTHER_SIDE[side])),
    ([, some]) => size(some),
  );
  const main = byPartner
    .slice(0, 3)
    .filter(([, some]) => size(some) >= MAIN_PARTNER_SHARE * size(routes));
  return main.length
    ? `; most ${side === "export" ? "to" : "from"} ${listed(main.map(([code]) => period.trade.name(code)))}`
    : "";
}

/** A cluster in the chosen year, or what became of it between two. */
export function clusterCard(view, cluster) {
  const { trade, periods, now, comparison } = view;
  const codesIn = (period) =>
    [...period.members.keys()].filter((code) => view.clusterIn(period, code)?.id === cluster.id);
  const [before, after] = [codesIn(periods[0]), codesIn(now)];
  const isComparing = periods.length > 1;
  const facts = SIDES.map((side) => {
    const amounts = periods.map((period) =>
      codesIn(period).length ? period.totalOfAll(codesIn(period), side).text : "no cluster",
    );
    return [
      html("dt", `${capital(side)}s`),
      html("dd", amounts.join(" → "), mainPartners(now, after, side)),
    ];
  });
  const groups = isComparing
    ? [
        ["In both years", after.filter((code) => before.includes(code))],
        ["Joined", after.filter((code) => !before.includes(code))],
        ["Left", before.filter((code) => !after.includes(code))],
      ]
    : [["Members", after]];
  const formerName = isComparing && comparison.earlierClusterOf(before[0])?.formerName;
  const remarks = isComparing
    ? [
        periods
          .map((period) => `${countries(codesIn(period).length)} in ${period.year}`)
          .join(", "),
        after.length && formerName && formerName !== cluster.name && `then called “${formerName}”`,
      ]
    : [
        countries(after.length),
        after.length > 1 && `most typical: ${trade.name(cluster.typical)}`,
        `stability ${percent(cluster.stability)}`,
      ];
  return html(
    "article.card",
    { style: `--colour: ${cluster.colour}` },
    html("h3", clusterTag(cluster)),
    note(remarks.filter(Boolean).join(" · ")),
    html(
      "dl",
      facts,
      groups.map(
        ([title, codes]) =>
          codes.length && [html("dt", title), html("dd.members", nameList(trade, codes))],
      ),
    ),
  );
}

function memberTable(view) {
  const { trade, periods, now } = view;
  const rows = distinct(periods.toReversed().flatMap((period) => [...period.members.keys()]));
  const amounts = SIDES.map((side) =>
    quantityColumn(`${capital(side)}s, ${now.label}`, trade.item.unit, (code) =>
      now.total(code, side),
    ),
  );
  const columns = [
    countryColumn(trade, "Country", (code) => code),
    periods.map((period) =>
      clusterColumn(`Cluster in ${period.year}`, (code) => view.clusterIn(period, code)),
    ),
    amounts,
    periods.length === 1 && shareColumn("Confidence", (code) => now.members.get(code).confidence),
  ];
  const title = `Every country's cluster, ${listed(periods.map(({ year }) => `${year}`))}`;
  // On paper, the cards above already name every member.
  return html("div.control", table({ id: "members", title, rows, columns, most: 5 }));
}

export function clusterSection(view) {
  return section(
    "clusters",
    `The clusters of ${listed(view.periods.map(({ year }) => `${year}`))}`,
    note(
      "Members are listed by the size of their trade. A cluster's amounts are the totals of its members in each year.",
    ),
    html(
      "div.cards.wide",
      view.clusters.map((cluster) => clusterCard(view, cluster)),
    ),
    memberTable(view),
  );
}
