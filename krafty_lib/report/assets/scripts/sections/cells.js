// Names, amounts and links as they stand in sentences and tables.

import { addressOf, choose } from "../parts/address.js";
import { button, html } from "../parts/dom.js";
import { swatch } from "../parts/figure.js";
import { goTo, isInSite } from "../parts/page.js";
import { countrySuggestions, searchBox } from "../parts/search.js";
import { amountText, capital, percent } from "../parts/words.js";

export const HATCHED_ENTRY = { label: "Not reported", shape: "hatched" };

// What had the focus when a country was looked up. A redraw replaces the element itself.
let opener = {};

export function lookUp(trade, code) {
  const focused = document.activeElement;
  if (!focused.closest("#country"))
    opener = { within: focused.closest("[id]")?.id, text: focused.textContent };
  choose({ country: trade.atlas.token(code) });
  goTo("country");
}

export function closeCountry() {
  choose({ country: null });
  const within = document.getElementById(opener.within);
  const buttons = [...(within?.querySelectorAll("button") ?? [])];
  const heir = buttons.find((node) => node.textContent === opener.text);
  (heir ?? within ?? document.getElementById("map")).focus();
}

export const countrySearch = (trade) =>
  searchBox("a country", (text) =>
    countrySuggestions(trade.atlas, text, (code) => lookUp(trade, code)),
  );

export const lookUpAction = (trade, code) => ({
  label: `Look up ${trade.name(code)}`,
  run: () => lookUp(trade, code),
});

export const countryButton = (trade, code) =>
  button(trade.name(code), () => lookUp(trade, code), { class: "name" });

export const countryButtons = (trade, codes) =>
  codes.map((code, place) => [place && ", ", countryButton(trade, code)]);

export const clusterTag = (view, cluster) =>
  cluster
    ? html("span.cluster", swatch({ colour: view.colourOf(cluster) }), cluster.name)
    : html("span.absent", "no cluster");

export const chooseCluster = (view, id) => choose({ cluster: view.cluster === id ? null : id });

const clusterEntry = (view, cluster) => ({
  key: cluster.id,
  label: cluster.name,
  colour: view.colourOf(cluster),
  isChosen: view.cluster === cluster.id,
  onclick: () => chooseCluster(view, cluster.id),
});

/** A legend that names the coloured clusters, and stands for all grey ones with one entry. */
export function clusterLegend(view, clusters) {
  const named = clusters.filter(({ id, is_main: isMain }) => isMain || id === view.cluster);
  return [
    named.map((cluster) => clusterEntry(view, cluster)),
    named.length < clusters.length && { label: "Smaller clusters", colour: view.colourOf(null) },
  ];
}

export const badge = (kind, text) => html("span.badge", { "data-kind": kind }, text);

export const verdictBadge = (verdict) => badge(verdict, capital(verdict.replace("_", " ")));

/** A link to another file of the site, which a forwarded page shows as plain text. */
export function siteLink(file, choices, ...contents) {
  const address = addressOf(choices);
  return file && isInSite()
    ? html("a", { href: file + (address === "#" ? "" : address) }, contents)
    : html("span", contents);
}

export const unknown = () => html("span.absent", "unknown");

export const countryColumn = (trade, label, code) => ({
  label,
  value: (row) => trade.name(code(row)),
  show: (row) => countryButton(trade, code(row)),
});

/** A country's cluster in a period, under the name that it had then. */
export const clusterColumn = (view, period, code) => ({
  label: `Cluster in ${period.year}`,
  value: (row) => period.clusterOf(code(row))?.name,
  show: (row) => clusterTag(view, period.clusterOf(code(row))),
});

export const shareColumn = (label, share) => ({
  label,
  kind: "number",
  value: share,
  show: (row) => (share(row) == null ? unknown() : percent(share(row))),
});

/** `unitOf(row)` gives the unit of `row[key]`, which a saved table has in a column of its own. */
export const amountColumn = (label, key, unitOf) => ({
  label,
  kind: "number",
  value: (row) => row[key],
  show: (row) => (row[key] == null ? unknown() : amountText(row[key], unitOf(row))),
  csv: [
    [label, (row) => row[key]],
    [`${label}, unit`, unitOf],
  ],
});

export const VERDICT_COLUMN = {
  label: "Why it moved",
  kind: "prose",
  value: ({ verdict }) => verdict,
  show: ({ verdict, reason }) => verdict && [verdictBadge(verdict), " ", reason],
  csv: [
    ["Verdict", ({ verdict }) => verdict],
    ["Reason", ({ reason }) => reason],
  ],
};

/** In a saved table, an unknown amount is blank, and what was not reported has its own column. */
export function quantityColumn(label, unit, quantity, share) {
  const value = (row) => quantity(row).value;
  const show = (row) => {
    const { text, caveat, amount } = quantity(row);
    const part = share && html("span.share", !caveat && share(row) && ` ${percent(share(row))}`);
    return [
      html("span", { class: amount ? null : "absent" }, text),
      part,
      caveat && html("small", caveat),
    ];
  };
  const csv = [
    [`${label} (${unit})`, value],
    [`${label}, not reported (${unit})`, (row) => quantity(row).missing],
    ...(share ? [[`${label}, share`, share]] : []),
  ];
  return { label, kind: "number", value, show, csv };
}

export const newsCard = (kicker, title, text, ...more) =>
  html("article.card", html("div.kicker", kicker), html("h3", title), html("p", text), more);

export const warning = ({ title, text }) => html("p.warning", html("b", `${title}. `), text);
