// Who sells to whom: the main flows as a picture, and every trader and route in tables.

import { ribbonChart } from "../charts/ribbons.js";
import { html, section } from "../parts/dom.js";
import { figure } from "../parts/figure.js";
import { distinct, grouped, keyed, largestFirst, sum } from "../parts/lists.js";
import { table } from "../parts/table.js";
import { theme } from "../parts/theme.js";
import { capital } from "../parts/wording.js";
import { SIDES, endOf } from "../model/period.js";
import { Quantity } from "../model/quantity.js";
import {
  HATCHED_ENTRY,
  changeColumn,
  clusterEntry,
  countryColumn,
  isFaded,
  lookUpAction,
  quantityColumn,
} from "./cells.js";

const MOST_FLOW_ENDS = { export: 9, import: 16 };

function flowPicture(view, width) {
  const { trade, now } = view;
  const country = view.country == null ? null : now.standIn(view.country);
  const totalOf = (routes) =>
    new Quantity(
      trade.item.unit,
      sum(routes, ({ amount }) => amount),
      sum(routes, ({ held }) => held),
    );

  const [sellers, buyers] = SIDES.map((side) => {
    const traders = now.traders(side);
    const named = traders.filter(
      (code, place) =>
        place < MOST_FLOW_ENDS[side] || (code === country && now.mainSides(code).includes(side)),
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
      const total = totalOf(byEnd.get(code));
      const title = code == null ? "All others" : trade.name(code);
      const cluster = now.clusterOf(code);
      return {
        code,
        title,
        cluster,
        name: `${title}: ${width < 500 ? total.shortText : total.text}`,
        value: total.whole,
        colour: cluster?.colour ?? theme.other,
        isHatched: total.isUnknown,
        isChosen: code != null && code === country,
        isFaded: isFaded(view, cluster),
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
      clusters.map((cluster) => clusterEntry(view, cluster)),
      links.some(({ isHatched }) => isHatched) && {
        ...HATCHED_ENTRY,
        label: "Not reported; drawn at its last known size",
      },
    ],
  };
}

/** A table of amounts in each period: the largest first, or of two periods the most changed. */
function amountTable(
  { trade, periods },
  { id, title, rows, columns, quantity, hasShares, remarks },
) {
  const [first, last] = [periods[0], periods.at(-1)].map(
    (period) => (row) => quantity(period, row),
  );
  const isComparing = periods.length > 1;
  const sizes = new Map(
    rows.map((row) => [
      row,
      isComparing && !hasShares
        ? Math.abs(last(row).since(first(row)) ?? 0)
        : Math.max(first(row).whole, last(row).whole),
    ]),
  );
  const amounts = periods.map((period) =>
    quantityColumn(
      period.label,
      trade.item.unit,
      (row) => quantity(period, row),
      hasShares && ((row) => period.share(quantity(period, row))),
    ),
  );
  return table({
    id,
    title: `${title}, ${periods.map(({ label }) => label).join(" and ")}`,
    rows: largestFirst(rows, (row) => sizes.get(row)),
    most: 8,
    mostPrinted: 20,
    columns: [columns, amounts, isComparing && changeColumn(trade, first, last), remarks],
  });
}

/** Why a route's figure may be wrong, in the last year of each period. */
function doubtsAbout({ trade, periods }, { exporter, importer }) {
  const doubts = periods.flatMap(({ year }) => trade.doubts.get(year) ?? []);
  return doubts
    .filter((doubt) => doubt.exporter === exporter && doubt.importer === importer)
    .map(({ year, is_suspect: isSuspect, exporter_amount: sent, importer_amount: received }) =>
      isSuspect
        ? `${year}: ${trade.amount(Math.max(sent, received))} in the source is probably an error, and is left out.`
        : `${year}: the exporter reports ${trade.amount(sent)}, and the importer ${trade.amount(received)}.`,
    )
    .join(" ");
}

export function flowSection(view) {
  const { trade, now, periods } = view;
  const traders = (side) =>
    amountTable(view, {
      id: `${side}ers`,
      title: `${capital(side)}ers and their shares of recorded trade`,
      rows: distinct(periods.flatMap((period) => period.traders(side))),
      columns: countryColumn(trade, "Country", (code) => code),
      quantity: (period, code) => period.total(code, side),
      hasShares: true,
    });
  const routes = amountTable(view, {
    id: "routes",
    title: periods.length > 1 ? "The routes that changed most" : "The largest routes",
    rows: [...new Map(periods.flatMap((period) => [...period.routeAt])).values()],
    columns: SIDES.map((side) =>
      countryColumn(trade, `${capital(side)}er`, (route) => endOf(route, side)),
    ),
    quantity: (period, route) => period.route(route.exporter, route.importer),
    hasShares: periods.length === 1,
    remarks: periods.some(({ year }) => trade.doubts.has(year)) && {
      label: "Doubts",
      value: (route) => doubtsAbout(view, route),
    },
  });
  return section(
    "flows",
    "Who sells to whom",
    now.routes.length &&
      figure({
        id: "main-flows",
        title: `The main flows (${trade.item.unit}), ${now.label}`,
        draw: (width) => flowPicture(view, width),
      }),
    html("div.pair", SIDES.map(traders)),
    routes,
  );
}
