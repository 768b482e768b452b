// The index: what happened across commodities, and a way to every item and country.

import { sparkline } from "../charts/timeline.js";
import { addressOf, chosen, chosenOf, remember } from "../parts/address.js";
import { yearMenu } from "../parts/controls.js";
import { html, note, section } from "../parts/dom.js";
import { grouped, keyed, rowsOf } from "../parts/lists.js";
import { isInSite, runPage } from "../parts/page.js";
import { countrySearch } from "../parts/search.js";
import { table } from "../parts/table.js";
import { amountText, capital, counted, labelOfYear, percent, wordsOf } from "../parts/wording.js";
import { Atlas } from "../model/atlas.js";
import { Quantity } from "../model/quantity.js";
import { badge, newsCard, siteLink } from "../sections/cells.js";
import { SHOCK_EXPLANATION, shockBadge } from "../sections/shocks.js";

const LEADING_SHOCKS = 6;

function newsSections({ atlas, items, shocks, moves }, year, yearLabel) {
  const itemOf = (row) => items.get(row.item_code);
  const link = (row, ...text) =>
    siteLink(itemOf(row).page, { year, country: atlas.token(row.country) }, text);
  const subject = [
    { label: "Item", value: (row) => itemOf(row).name, show: (row) => link(row, itemOf(row).name) },
    { label: "Country", value: (row) => atlas.name(row.country) },
  ];
  const ofYear = (rows) => rows.filter((row) => row.year === year);
  // One event is a shock to the seller and to its buyers, and would fill several cards.
  const leading = [...grouped(ofYear(shocks), itemOf).values()]
    .map(([largest]) => largest)
    .slice(0, LEADING_SHOCKS);
  const further = ofYear(shocks).filter((shock) => !leading.includes(shock));
  const cards = leading.map((shock) =>
    newsCard(
      shockBadge(shock),
      link(shock, `${itemOf(shock).name}: ${atlas.name(shock.country)}`),
      shock.description,
    ),
  );
  const redirected = (move) => amountText(move.redirected, itemOf(move).unit);
  return [
    section(
      "shocks",
      `What happened in ${yearLabel}`,
      note(SHOCK_EXPLANATION),
      cards.length ? html("div.cards", cards) : html("p", "No item had a shock in this year."),
      further.length &&
        table({
          id: "shock-table",
          title: `Other large shocks, ${year}`,
          rows: further,
          most: 3,
          columns: [
            subject,
            { label: "What happened", kind: "prose", value: (shock) => shock.description },
          ],
        }),
    ),
    section(
      "moves",
      "Who moved",
      note(
        "Countries are grouped into clusters that sell to the same buyers and buy from the same sellers. These changed cluster, and a real change in their own trade explains it.",
      ),
      table({
        id: "movers",
        title: `The largest confirmed moves, ${year}`,
        rows: ofYear(moves),
        most: 5,
        columns: [
          subject,
          { label: "Move", value: (move) => `${move.from_name} → ${move.to_name}` },
          { label: "Why", kind: "prose", value: (move) => move.reason },
          {
            label: "Changed partner",
            kind: "number",
            value: (move) => move.redirected,
            show: redirected,
            csv: [
              ["Changed partner", (move) => move.redirected],
              ["Unit", (move) => itemOf(move).unit],
            ],
          },
        ],
      }),
    ),
  ];
}

function itemColumns({ scope, mainYear }) {
  const total = (item) => new Quantity(item.unit, item.world_amount ?? 0, item.missing ?? 0);
  const name = (item) => [
    siteLink(item.page, {}, item.name),
    item.stale_reason && [" ", badge("uncertain", "stale")],
    html(
      "small",
      item.main_year && !item.page
        ? `krafty report --item ${item.item_code}`
        : item.reports.map(([file, label]) => [siteLink(file, {}, label), " "]),
    ),
  ];
  const number = (label, key, format, kind = "number") => ({
    label,
    kind,
    value: (item) => item[key],
    show: (item) => item[key] != null && format(item[key]),
  });
  return [
    { label: "Item", value: (item) => item.name, show: name },
    {
      ...number(`${capital(scope)} trade`, "world_amount"),
      show: (item) =>
        item.main_year && [
          total(item).text,
          item.main_year !== mainYear && html("small", `in ${item.main_year}`),
        ],
      csv: [
        ["Year", (item) => item.main_year],
        ["Trade", (item) => item.world_amount],
        ["Not reported", (item) => item.missing],
        ["Unit", (item) => item.unit],
      ],
    },
    {
      label: "Trend",
      kind: "minor",
      value: (item) => item.trend.at(-1) / item.trend[0] || null,
      show: (item) => sparkline(item.trend),
      csv: [],
    },
    number("Clusters", "n_clusters", String),
    number("Confirmed moves", "n_confirmed", String),
    number("Changed partner", "redirected_share", percent),
  ];
}

function itemSection(site) {
  const results = html("div");
  const fill = (text) => {
    const fits = (item) =>
      wordsOf(text).every((start) => item.words.some((word) => word.startsWith(start)));
    const rows = [...site.items.values()].filter(fits);
    const title = `${counted(rows.length, "item")}${site.mainYear ? `, up to ${site.mainYear}` : ""}`;
    results.replaceChildren(
      table({
        id: "items",
        title,
        rows,
        columns: itemColumns(site),
        most: Infinity,
        empty: "No item has that name.",
      }),
    );
  };
  const oninput = ({ target }) => {
    remember({ find: target.value });
    fill(target.value);
  };
  fill(chosen("find") ?? "");
  return section(
    "all-items",
    "Every item",
    note(
      "“Changed partner” is the share of trade that went to other partners than the year before, on routes that are known in both years. Figures are those of an item's last complete year. The trend covers up to 20 years, with any unknown trade at its last known size.",
    ),
    html("input.control", {
      id: "find",
      type: "search",
      placeholder: "Find an item",
      "aria-label": "Find an item",
      value: chosen("find"),
      oninput,
    }),
    results,
  );
}

export function showIndex(data) {
  const items = data.items.map((item) => ({
    ...item,
    words: wordsOf([item.name, item.item_code, ...item.other_names].join(" ")),
  }));
  const site = {
    atlas: new Atlas(data.areas),
    items: keyed(items, (item) => item.item_code),
    shocks: rowsOf(data.shocks),
    moves: rowsOf(data.moves),
    scope: data.scope,
    mainYear: data.main_year,
  };
  const { years } = data;
  const labelOf = (year) => labelOfYear(year, data.provisional_years);
  const openBrief = (code) =>
    location.assign(data.links.briefs + addressOf({ country: site.atlas.token(code) }));
  runPage(data.links.briefs && isInSite() ? countrySearch(site.atlas, openBrief) : "", () => {
    const year = chosenOf("year", years, data.main_year);
    return {
      controls: years.length && yearMenu(years, year, labelOf),
      sections: [years.length && newsSections(site, year, labelOf(year)), itemSection(site)],
    };
  });
}
