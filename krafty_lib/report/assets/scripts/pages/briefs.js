// Country briefs: one country's trade over all items, in any year.

import { rankedBars } from "../charts/bars.js";
import { choose, chosen, chosenOf } from "../parts/address.js";
import { yearMenu } from "../parts/controls.js";
import { button, html, note, section } from "../parts/dom.js";
import { figure } from "../parts/figure.js";
import { grouped, rowsOf } from "../parts/lists.js";
import { goTo, runPage } from "../parts/page.js";
import { countrySuggestions, searchBox } from "../parts/search.js";
import { table } from "../parts/table.js";
import { capital } from "../parts/words.js";
import { Atlas } from "../model/atlas.js";
import { Quantity } from "../model/quantity.js";
import {
  HATCHED_ENTRY,
  badge,
  newsCard,
  quantityColumn,
  shareColumn,
  siteLink,
} from "../sections/cells.js";

const BRIEF_SIDES = ["import", "export"];
const MOST_RANKED_BARS = 8;

function openBrief({ atlas }, code) {
  choose({ country: atlas.token(code) });
  goTo("brief");
}

const briefButton = (site, code) =>
  site.trade.has(code) && !site.only
    ? button(site.atlas.name(code), () => openBrief(site, code), { class: "name" })
    : site.atlas.name(code);

function itemLink({ atlas, items }, country, { item_code: code, year }) {
  const { name, page } = items[code];
  return siteLink(page, { year, country: atlas.token(country) }, name);
}

function mainTrade(rows, side, title) {
  const own = rows.filter((row) => row.side === side);
  // Both sides share a scale, so that slight exports look slight beside large imports.
  const alike = rows.filter(({ unit }) => unit === own[0]?.unit);
  const most = Math.max(...alike.map(({ quantity }) => quantity.whole));
  const bars = alike.filter((row) => row.side === side).slice(0, MOST_RANKED_BARS);
  const legend = [bars.some(({ quantity }) => quantity.isShort) && HATCHED_ENTRY];
  return (
    bars.length &&
    figure({
      id: `main-${side}s`,
      title: `Main ${side}s: ${title}`,
      draw: (width) => ({ chart: rankedBars(bars, most, width), legend }),
    })
  );
}

function tradeTable(site, rows, side, title) {
  const plain = (label, key) => [label, (row) => row[key]];
  return table({
    id: `${side}s`,
    title: `${capital(side)}s: ${title}`,
    rows: rows.filter((row) => row.side === side),
    mostPrinted: 25,
    empty: "None to speak of.",
    columns: [
      { label: "Item", value: (row) => row.name, show: (row) => itemLink(site, row.country, row) },
      {
        ...quantityColumn("Amount", "", (row) => row.quantity),
        csv: [
          ["Amount", (row) => row.quantity.value],
          plain("Not reported", "missing"),
          plain("Unit", "unit"),
        ],
      },
      shareColumn(`Share of ${site.scope} ${side}s`, (row) => row.world_share),
      { label: "Main partner", value: (row) => row.partner && site.atlas.name(row.partner) },
      shareColumn("Its share, with unreported routes as last known", (row) => row.partner_share),
      { label: "Cluster", value: (row) => row.cluster },
    ],
  });
}

function briefSections(site, country, year, title) {
  const own = (table) => site[table].get(country) ?? [];
  const rows = own("trade")
    .filter((row) => row.year === year)
    .map((row) => ({ ...row, ...site.items[row.item_code] }))
    .map((row) => ({ ...row, quantity: new Quantity(row.unit, row) }));
  const card = (row) =>
    newsCard(
      row.label && [badge(row.kind, row.label), `${row.year}`],
      itemLink(site, country, row),
      row.text,
    );
  const cards = (some) => html("div.cards", some.map(card));
  const dependences = own("dependence").filter((row) => row.year === year);
  const news = own("news").filter((row) => row.year <= year && row.year > year - site.n_news_years);
  const lead = section(
    "brief",
    title,
    !rows.length && html("p.warning", "It has no recorded trade in this year."),
    dependences.length && [html("h3", "What it depends on"), cards(dependences)],
    html(
      "div.pair",
      BRIEF_SIDES.map((side) => mainTrade(rows, side, title)),
    ),
  );
  return [
    lead,
    news.length && section("news", `Its shocks and moves, up to ${year}`, cards(news)),
    rows.length &&
      section(
        "trade",
        "Item by item",
        note(
          year === site.main_year
            ? "Trifles are left out. "
            : `The ${site.most_items} largest of each side. `,
          "The command “krafty country” has every item, with its trend and concentration.",
        ),
        BRIEF_SIDES.map((side) => tradeTable(site, rows, side, title)),
      ),
    year === site.main_year &&
      own("similar").length &&
      section(
        "similar",
        "Countries that trade like it",
        table({
          id: "similar-countries",
          title: `Likeness across items and partners, ${year}`,
          rows: own("similar"),
          columns: [
            {
              label: "Country",
              value: (row) => row.similar_country,
              show: (row) => briefButton(site, row.similar_code),
            },
            shareColumn("Likeness", (row) => row.similarity),
          ],
        }),
      ),
  ];
}

function countryList(site, year) {
  const codes = [...site.trade.keys()]
    .filter((code) => site.trade.get(code).some((row) => row.year === year))
    .sort((a, b) => site.atlas.name(a).localeCompare(site.atlas.name(b), "en"));
  const names = codes.map((code) => html("li", briefButton(site, code)));
  return section("countries", "Choose a country", html("ul.names", names));
}

export function showBriefs(data) {
  const site = { ...data, atlas: new Atlas(data.areas) };
  for (const name of ["trade", "dependence", "news", "similar"])
    site[name] = grouped(rowsOf(data[name]), (row) => row.country_code ?? row.country);
  const labels = new Map(data.years);
  const search = searchBox("a country", (text) =>
    countrySuggestions(site.atlas, text, (code) => openBrief(site, code)),
  );
  runPage(site.only ? "" : search, () => {
    const year = chosenOf("year", [...labels.keys()], site.main_year);
    const code = site.only ?? site.atlas.withToken(chosen("country"));
    const country = code && site.atlas.name(code);
    return {
      year,
      country,
      controls: yearMenu([...labels.keys()], year, (one) => labels.get(one)),
      sections: code
        ? briefSections(site, code, year, `${country}, ${labels.get(year)}`)
        : [countryList(site, year)],
    };
  });
}
