// Who sells to whom: the main flows as a picture, and every trader and route in tables.

import { ribbonChart } from "../charts/ribbons.js";
import { html } from "../parts/dom.js";
import { figure } from "../parts/figure.js";
import { distinct, grouped, keyed, largestFirst, sum } from "../parts/lists.js";
import { table } from "../parts/table.js";
import { capital } from "../parts/words.js";
import { SIDES, endOf, routeKey } from "../model/period.js";
import {
  HATCHED_ENTRY,
  clusterLegend,
  countryColumn,
  lookUpAction,
  quantityColumn,
  unknown,
} from "./cells.js";

const MOST_FLOW_ENDS = { export: 9, import: 16 };

function flowPicture(view, width) {
  const { trade, now } = view;
  const country = view.country == null ? null : now.standIn(view.country);
  const totalOf = (routes) => {
    const missing = sum(routes, (route) => route.missing);
    return now.quantity({
      amount: sum(routes, ({ amount }) => amount),
      missing,
      is_short: missing > 0,
    });
  };

  const [sellers, buyers] = SIDES.map((side) => {
    const traders = now.traders(side);
    const named = traders.filter(
      (code, place) => place < MOST_FLOW_ENDS[side] || view.isSingledOut(code, side),
    );
    const byEnd = grouped(now.routes, (route) =>
      named.includes(endOf(route, side)) ? endOf(route, side) : null,
    );
    const order = (code) =>
      now.members.has(code) ? now.clusters.indexOf(now.clusterOf(code)) : now.clusters.length;
    const codes = [...named.sort((a, b) => order(a) - order(b)), null].filter((code) =>
      byEnd.has(code),
    );
    const bars = codes.map((code) => {
      const routes = totalOf(byEnd.get(code));
      const total = code == null ? routes : now.total(code, side);
      const title = code == null ? "All others" : trade.name(code);
      const cluster = now.clusterOf(code);
      return {
        code,
        title,
        cluster,
        name: `${title}: ${total.text}`,
        value: routes.whole,
        colour: view.colourOf(cluster),
        isHatched: total.isUnknown,
        isChosen: code != null && code === country,
        isFaded: view.isFaded(cluster),
        details: () => [
          `${title}, ${now.label}`,
          cluster?.name,
          `${capital(side)}s: ${total.fullText}`,
        ],
        action: code != null && lookUpAction(trade, code),
      };
    });
    const barOf = keyed(bars, ({ code }) => code);
    return {
      title: `${capital(side)}ers`,
      bars,
      barOf: (route) => barOf.get(endOf(route, side)) ?? barOf.get(null),
    };
  });

  const isSingledOut = [...sellers.bars, ...buyers.bars].some(({ isChosen }) => isChosen);
  const links = [...grouped(now.routes, sellers.barOf)].flatMap(([from, sold]) =>
    [...grouped(sold, buyers.barOf)].flatMap(([to, routes]) => {
      const total = totalOf(routes);
      const link = {
        from,
        to,
        colour: from.colour,
        isFaded: (from.isFaded && to.isFaded) || (isSingledOut && !from.isChosen && !to.isChosen),
        details: () => [`${from.title} → ${to.title}`, total.fullText],
      };
      return [
        { ...link, value: total.amount },
        { ...link, value: total.missing, isHatched: true },
      ].filter(({ value }) => value);
    }),
  );
  const clusters = now.clusters.filter((cluster) =>
    [...sellers.bars, ...buyers.bars].some((bar) => bar.cluster === cluster),
  );
  return {
    chart: ribbonChart({ columns: [sellers, buyers], links }, width),
    legend: [
      clusterLegend(view, clusters),
      links.some(({ isHatched }) => isHatched) && {
        ...HATCHED_ENTRY,
        label: "Not reported; drawn at its last known size",
      },
    ],
  };
}

function changeColumn(trade, change) {
  const label = "Change, like for like";
  const show = (row) =>
    change(row) == null
      ? unknown()
      : ["−", "", "+"][Math.sign(change(row)) + 1] + trade.amount(Math.abs(change(row)));
  return {
    label,
    kind: "number",
    value: change,
    show,
    csv: [[`${label} (${trade.item.unit})`, change]],
  };
}

/** A table of amounts in each period, the largest first, and of their `change` if that is known. */
function amountTable({ trade, periods }, { id, title, rows, columns, quantity, change, remarks }) {
  const size = (row) => Math.max(...periods.map((period) => quantity(period, row).whole));
  const amounts = periods.map((period) =>
    quantityColumn(
      period.label,
      trade.item.unit,
      (row) => quantity(period, row),
      (row) => period.share(quantity(period, row)),
    ),
  );
  return table({
    id,
    title: `${title} and their shares of recorded trade, ${periods.map(({ label }) => label).join(" and ")}`,
    rows: largestFirst(rows, size),
    most: 8,
    mostPrinted: 20,
    columns: [columns, amounts, change && changeColumn(trade, change), remarks],
  });
}

/** A change report's `compared` routes have their like-for-like change, where it is known. */
export function flowContents(view, compared) {
  const { trade, now, periods } = view;
  const changeBy = (key, keyOfRow, sides) => {
    const isKnown = (route) => sides.every((side) => route[`${side}_change`] != null);
    const known = grouped(compared.filter(isKnown), key);
    const total = (routes) => routes && sum(routes, (route) => route[`${sides[0]}_change`]);
    return (row) => total(known.get(keyOfRow(row)));
  };
  const doubts = grouped(
    periods.flatMap(({ year }) => trade.doubts.get(year) ?? []),
    routeKey,
  );
  const traders = (side) =>
    amountTable(view, {
      id: `${side}ers`,
      title: `${capital(side)}ers`,
      rows: distinct(periods.flatMap((period) => period.traders(side))),
      columns: countryColumn(trade, "Country", (code) => code),
      quantity: (period, code) => period.total(code, side),
      change:
        compared &&
        changeBy(
          (route) => endOf(route, side),
          (code) => code,
          [side],
        ),
    });
  const routes = amountTable(view, {
    id: "routes",
    title: "Routes",
    rows: [...new Map(periods.flatMap((period) => [...period.routeAt])).values()],
    columns: SIDES.map((side) =>
      countryColumn(trade, `${capital(side)}er`, (route) => endOf(route, side)),
    ),
    quantity: (period, route) => period.route(route.exporter, route.importer),
    change: compared && changeBy(routeKey, routeKey, SIDES),
    remarks: doubts.size && {
      label: "Doubts",
      value: (route) =>
        doubts
          .get(routeKey(route))
          ?.map(({ text }) => text)
          .join(" "),
    },
  });
  return [
    now.routes.length &&
      figure({
        id: "main-flows",
        title: `The main flows, ${now.label}`,
        draw: (width) => flowPicture(view, width),
      }),
    html("div.pair", SIDES.map(traders)),
    routes,
  ];
}
