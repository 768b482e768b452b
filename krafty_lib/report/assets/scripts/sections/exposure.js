// Who loses if the ticked suppliers stop. The warehouse's rows are made to be added up.

import { choose, chosen } from "../parts/address.js";
import { html, note, section } from "../parts/dom.js";
import { figure } from "../parts/figure.js";
import { distinct, grouped, largestFirst, rowsOf, sum } from "../parts/lists.js";
import { table } from "../parts/table.js";
import { percent } from "../parts/words.js";
import { amountColumn, clusterColumn, countryColumn, shareColumn } from "./cells.js";
import { countryMap } from "./maps.js";

const MOST_SUPPLIERS = 10;
// The colour of each band, from its least share of loss.
const BANDS = [
  [0.5, "#a8281e"],
  [0.25, "#e2683c"],
  [0.1, "#f4a865"],
  [0, "#f7dcb4"],
];

/** The year's rows of sql/report/exposure.sql, or else its routes in that shape, untraced. */
function lossRows({ trade, now }) {
  const traced = rowsOf(trade.traced[now.year]);
  if (traced.length) return traced;
  const routes = [...now.routes, ...(trade.held.get(now.year) ?? [])].filter(
    ({ amount }) => amount,
  );
  return [...grouped(routes, ({ importer }) => importer)].flatMap(([country, bought]) => {
    const imports = sum(bought, ({ amount }) => amount);
    return bought.map(({ exporter, amount }) => ({
      ...{ country, suppliers: [exporter] },
      ...{ direct_loss: amount, share_of_imports: amount / imports },
    }));
  });
}

function losers(rows, lost) {
  const hit = rows.filter(
    (row) => !lost.includes(row.country) && row.suppliers.some((code) => lost.includes(code)),
  );
  return [...grouped(hit, ({ country }) => country)].map(([country, parts]) => {
    const total = (key) => (parts[0][key] == null ? null : sum(parts, (row) => row[key]));
    const keys = ["direct_loss", "traced_loss", "share_of_imports", "share_of_supply"];
    return { country, ...Object.fromEntries(keys.map((key) => [key, total(key)])) };
  });
}

function lossFigures(view, rows, lost, isTraced) {
  const { trade, now } = view;
  const [key, whole] = isTraced ? ["share_of_supply", "supply"] : ["share_of_imports", "imports"];
  const hit = largestFirst(losers(rows, lost), (row) => row[key] ?? -1);
  const without = `without ${trade.listed(lost)}, ${now.year}`;
  const lookOf = (code) => {
    const share = hit.find(({ country }) => country === code)?.[key];
    const loss =
      share == null ? "Its production is unknown" : `Loses ${percent(share)} of its ${whole}`;
    return {
      colour: share == null ? view.colourOf(null) : BANDS.find(([least]) => share >= least)[1],
      isChosen: lost.includes(code),
      details: () => [trade.name(code), lost.includes(code) ? "Stops exporting" : loss],
    };
  };
  const amount = (label, column) => amountColumn(label, column, () => trade.item.unit);
  return [
    figure({
      id: "loss-map",
      title: `Share of ${whole} lost ${without}`,
      explanation: "Exposure at that year's trade, before stocks and prices respond.",
      draw: (width) => ({
        chart: countryMap(view, [...hit.map(({ country }) => country), ...lost], lookOf, width),
        legend: [
          BANDS.map(([least, colour]) => ({
            label: least ? `${percent(least)} or more` : "Less",
            colour,
          })),
          {
            label: isTraced ? "Stops, or production unknown" : "Stops",
            colour: view.colourOf(null),
          },
        ],
      }),
    }),
    table({
      id: "losses",
      title: `Who loses ${without}`,
      rows: hit,
      mostPrinted: 25,
      columns: [
        countryColumn(trade, "Importer", ({ country }) => country),
        isTraced && shareColumn("Share of supply", (row) => row.share_of_supply),
        isTraced && amount("Lost, also through middlemen", "traced_loss"),
        shareColumn("Share of imports", (row) => row.share_of_imports),
        amount("Bought directly", "direct_loss"),
        clusterColumn(view, now, ({ country }) => country),
      ],
    }),
  ];
}

export function exposureSection(view) {
  const { trade, now } = view;
  const rows = lossRows(view);
  const isTraced = rows.some((row) => row.share_of_supply != null);
  const known = new Set(rows.flatMap((row) => row.suppliers));
  const asked = (chosen("lose") ?? "").split(",").map((token) => trade.atlas.withToken(token));
  const lost = distinct(asked).filter((code) => known.has(code));
  const largest = now.traders("export").filter((code) => known.has(code));
  const tick = (code) => {
    const others = lost.includes(code) ? lost.filter((one) => one !== code) : [...lost, code];
    const onchange = () => choose({ lose: others.map((one) => trade.atlas.token(one)).join(",") });
    const box = {
      id: `lose-${code}`,
      type: "checkbox",
      checked: lost.includes(code) && "",
      onchange,
    };
    return html("label.control", html("input", box), trade.name(code));
  };
  return section(
    "exposure",
    "Who loses if a supplier stops",
    note(
      isTraced
        ? "Losses are shares of each country's supply: its harvest and imports, less its exports. "
        : "Losses are shares of imports, so they overstate the harm to a country that grows its own. The command “krafty whatif” sets them against production, where that is known. ",
      "A supplier that didn't report counts at its last known amounts.",
    ),
    html(
      "div.switches.control",
      { role: "group", "aria-label": "Suppliers that stop" },
      distinct([...largest.slice(0, MOST_SUPPLIERS), ...lost]).map(tick),
    ),
    lost.length && lossFigures(view, rows, lost, isTraced),
  );
}
