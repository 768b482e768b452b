// Country briefs: one country's trade over all items.

import { rankedBars } from "../charts/bars.js";
import { choose, chosen } from "../parts/address.js";
import { button, html, note, section } from "../parts/dom.js";
import { figure } from "../parts/figure.js";
import { keyed, rowsOf } from "../parts/lists.js";
import { runPage } from "../parts/page.js";
import { countrySearch } from "../parts/search.js";
import { table } from "../parts/table.js";
import { capital, growth } from "../parts/wording.js";
import { Atlas } from "../model/atlas.js";
import { Quantity } from "../model/quantity.js";
import {
  HATCHED_ENTRY,
  badge,
  newsCard,
  quantityColumn,
  shareText,
  siteLink,
} from "../sections/cells.js";

const BRIEF_SIDES = ["import", "export"];
const MOST_RANKED_BARS = 8;

const quantityOf = (row) =>
  new Quantity(row.unit, row.amount ?? 0, row.unobserved_amount, row.amount == null);

function openCountry(atlas, code) {
  choose({ country: atlas.token(code) });
  scrollTo(0, 0);
}

const briefButton = ({ atlas, briefs }, code) =>
  briefs.has(code)
    ? button(atlas.name(code), () => openCountry(atlas, code), { class: "name" })
    : atlas.name(code);

const itemLink = ({ atlas, pages }, brief, row) =>
  siteLink(
    pages[row.item_code],
    { year: row.year ?? brief.year, country: atlas.token(brief.country) },
    row.item,
  );

function mainTrade(brief, side, bothSides) {
  const rows = bothSides[side];
  // Both sides share a scale, so that slight exports look slight beside large imports.
  const alike = Object.values(bothSides)
    .flat()
    .filter(({ unit }) => unit === rows[0]?.unit);
  const most = Math.max(...alike.map((row) => quantityOf(row).whole));
  const bars = rows
    .filter(({ unit }) => unit === rows[0].unit)
    .slice(0, MOST_RANKED_BARS)
    .map((row) => ({ name: row.item, quantity: quantityOf(row) }));
  const legend = [bars.some(({ quantity }) => quantity.isShort) && HATCHED_ENTRY];
  return (
    rows.length &&
    figure({
      id: `main-${side}s`,
      title: `Main ${side}s: ${brief.title}`,
      draw: (width) => ({ chart: rankedBars(bars, most, width), legend }),
    })
  );
}

function tradeTable(site, brief, side, rows) {
  const plain = (label, key) => [label, (row) => row[key]];
  const trend = (row) =>
    row.trend == null
      ? html("span.absent", "not known")
      : [growth(row.trend), html("small", `since\u00a0${row.trend_since}`)];
  const share = `Share of ${site.scope} ${side}s`;
  return table({
    id: `${side}s`,
    title: `${capital(side)}s: ${brief.title}`,
    rows,
    mostPrinted: 25,
    empty: "None recorded.",
    columns: [
      { label: "Item", value: (row) => row.item, show: (row) => itemLink(site, brief, row) },
      {
        ...quantityColumn("Amount", "", quantityOf),
        csv: [
          plain("Amount", "amount"),
          plain("Not reported", "unobserved_amount"),
          plain("Unit", "unit"),
        ],
      },
      {
        label: share,
        kind: "number",
        value: (row) => row.world_share,
        show: (row) => shareText(row.world_share),
      },
      {
        label: "Trend",
        kind: "number",
        value: (row) => row.trend,
        show: trend,
        csv: [plain("Trend", "trend"), plain("Since", "trend_since")],
      },
      { label: "Main partners", value: (row) => row.main_partners },
      {
        label: "Concentration",
        kind: "number",
        value: (row) => row.concentration,
        show: (row) => row.concentration?.toFixed(2),
      },
      { label: "Cluster", value: (row) => row.cluster_name },
    ],
  });
}

function briefSections(site, brief) {
  const rows = Object.fromEntries(
    BRIEF_SIDES.map((side) => [side, rowsOf(brief.trade).filter((row) => row.side === side)]),
  );
  const card = (news) =>
    newsCard(
      [badge(news.kind, capital(news.kind)), `${news.year}`],
      itemLink(site, brief, news),
      news.text,
    );
  const news = (id, title, list) =>
    list.length && section(id, title, html("div.cards", list.map(card)));
  return [
    section(
      "brief",
      brief.title,
      brief.silences.map((text) => html("p.warning", html("b", "Not reported. "), text)),
      html(
        "div.pair",
        BRIEF_SIDES.map((side) => mainTrade(brief, side, rows)),
      ),
    ),
    news("shocks", "Its shocks", brief.shocks),
    news("moves", "Its moves between clusters", brief.moves),
    section(
      "trade",
      "Item by item",
      note(
        "Concentration is 1 when all trade is with one partner, and 0.1 when it is spread evenly over ten.",
        rowsOf(brief.trade).some((row) => row.main_partners?.includes("*")) &&
          " A partner with a star is not reported for this year; its share is that of its last known amount.",
      ),
      BRIEF_SIDES.map((side) => tradeTable(site, brief, side, rows[side])),
    ),
    section(
      "similar",
      "Countries that trade like it",
      table({
        id: "similar-countries",
        title: `Likeness across items and partners, ${brief.year}`,
        rows: brief.similar,
        columns: [
          {
            label: "Country",
            value: (row) => row.similar_country,
            show: (row) => briefButton(site, row.similar_code),
          },
          {
            label: "Likeness (1 is the same)",
            kind: "number",
            value: (row) => row.similarity,
            show: (row) => row.similarity.toFixed(2),
          },
        ],
      }),
    ),
  ];
}

function countryList(site, missing) {
  const codes = [...site.briefs.keys()].sort((a, b) =>
    site.atlas.name(a).localeCompare(site.atlas.name(b), "en"),
  );
  return section(
    "countries",
    "Choose a country",
    missing != null &&
      html(
        "p.warning",
        `${site.atlas.name(missing)} has no recorded trade in the year of these briefs.`,
      ),
    html(
      "ul.names",
      codes.map((code) => html("li", briefButton(site, code))),
    ),
  );
}

export function showBriefs(data) {
  const site = {
    ...data,
    atlas: new Atlas(data.areas),
    briefs: keyed(data.briefs, (brief) => brief.country),
  };
  const only = data.briefs.length === 1 && data.briefs[0];
  runPage(only ? "" : countrySearch(site.atlas, (code) => openCountry(site.atlas, code)), () => {
    const code = site.atlas.withToken(chosen("country"));
    const brief = only || site.briefs.get(code);
    return { sections: brief ? briefSections(site, brief) : [countryList(site, code)] };
  });
}
