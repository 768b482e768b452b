// The index: what happened across commodities, and a way to every item and country.

import { sparkline } from "../charts/timeline.js";
import { addressOf, chosenOf } from "../parts/address.js";
import { yearMenu } from "../parts/controls.js";
import { html, note, section } from "../parts/dom.js";
import { grouped, keyed, rowsOf } from "../parts/lists.js";
import { isInSite, runPage } from "../parts/page.js";
import { countrySuggestions, searchBox } from "../parts/search.js";
import { table } from "../parts/table.js";
import { capital, counted, wordsOf } from "../parts/words.js";
import { Atlas } from "../model/atlas.js";
import { Quantity } from "../model/quantity.js";
import {
  VERDICT_COLUMN,
  amountColumn,
  badge,
  newsCard,
  shareColumn,
  siteLink,
} from "../sections/cells.js";
import { shockBadge } from "../sections/shocks.js";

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
      shock.text,
    ),
  );
  return [
    section(
      "shocks",
      `What happened in ${yearLabel}`,
      note("The largest shocks: changes in a country's trade from the year before, like for like."),
      cards.length ? html("div.cards", cards) : html("p", "No item had a shock in this year."),
      further.length &&
        table({
          id: "shock-table",
          title: `Other large shocks, ${year}`,
          rows: further,
          most: 3,
          columns: [
            subject,
            { label: "What happened", kind: "prose", value: (shock) => shock.text },
          ],
        }),
    ),
    section(
      "moves",
      "Who moved",
      note(
        "Countries are grouped into clusters that sell to the same buyers and buy from the same sellers. These changed cluster, and a real change in their own trade explains it. A move is pending until later years show that it lasted.",
      ),
      table({
        id: "movers",
        title: `The largest moves, ${year}`,
        rows: ofYear(moves),
        most: 5,
        columns: [
          subject,
          { label: `Cluster before ${year}`, value: (move) => move.from_name },
          { label: `Cluster in ${year}`, value: (move) => move.to_name },
          VERDICT_COLUMN,
          amountColumn("Trade that changed", "amount", (move) => itemOf(move).unit),
        ],
      }),
    ),
  ];
}

function itemSection({ items, scope, mainYear }, year) {
  const name = (item) => [
    siteLink(item.page, { year }, item.name),
    item.stale_reason && [" ", badge("uncertain", "stale")],
    html(
      "small",
      item.main_year && !item.page
        ? `krafty report --item ${item.item_code}`
        : item.reports.map(([file, label]) => [siteLink(file, {}, label), " "]),
    ),
  ];
  const columns = [
    { label: "Item", value: (item) => item.name, show: name },
    {
      label: `${capital(scope)} trade`,
      kind: "number",
      value: (item) => item.amount,
      show: (item) =>
        item.main_year && [
          new Quantity(item.unit, item).text,
          item.main_year !== mainYear && html("small", `in ${item.main_year}`),
        ],
      csv: [
        ["Year", (item) => item.main_year],
        ["Trade", (item) => item.amount],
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
    { label: "Clusters", kind: "number", value: (item) => item.n_clusters },
    shareColumn("Share that changed partner", (item) => item.redirected_share),
  ];
  return section(
    "all-items",
    "Every item",
    note(
      "Figures are those of an item's last complete year, against the year before. The trend covers up to 20 years, with any unknown trade at its last known size.",
    ),
    table({
      id: "items",
      title: `${counted(items.size, "item")}${mainYear ? `, up to ${mainYear}` : ""}`,
      rows: [...items.values()],
      columns,
      most: 25,
    }),
  );
}

/** Items and countries in one list: whole names first, and then the starts of words. */
function suggestions({ atlas, items, links }, text, year) {
  const open = (file, choices) => location.assign(file + addressOf({ year, ...choices }));
  const typed = wordsOf(text);
  const found = [...items.values()].filter(
    ({ page, words }) =>
      page && typed.every((start) => words.some((word) => word.startsWith(start))),
  );
  const isNamed = (item) => item.other_names.some((name) => `${wordsOf(name)}` === `${typed}`);
  const entry = ({ name, page }) => ({ name, hint: "item", open: () => open(page) });
  const places = countrySuggestions(atlas, links.briefs ? text : "", (code) =>
    open(links.briefs, { country: atlas.token(code) }),
  );
  const others = found.filter((item) => !isNamed(item)).map(entry);
  return [
    ...found.filter(isNamed).map(entry),
    ...places.slice(0, 3),
    ...others,
    ...places.slice(3),
  ];
}

export function showIndex(data) {
  const items = data.items.map((item) => ({
    ...item,
    words: wordsOf([item.name, item.item_code, ...item.other_names].join(" ")),
  }));
  const site = {
    ...data,
    atlas: new Atlas(data.areas),
    items: keyed(items, (item) => item.item_code),
    shocks: rowsOf(data.shocks),
    moves: rowsOf(data.moves),
    mainYear: data.main_year,
  };
  // The first year has none before it to differ from.
  const labels = new Map(data.years.slice(1));
  const years = [...labels.keys()];
  const chosenYear = () => chosenOf("year", years, data.main_year);
  const search = searchBox("an item or a country", (text) => suggestions(site, text, chosenYear()));
  runPage(isInSite() ? search : "", () => {
    const year = chosenYear();
    return {
      year,
      controls: years.length && yearMenu(years, year, (one) => labels.get(one)),
      sections: [
        labels.has(year) && newsSections(site, year, labels.get(year)),
        itemSection(site, year),
      ],
    };
  });
}
