// Names, amounts and links as they stand in sentences and tables.

import { addressOf, choose } from "../parts/address.js";
import { button, html } from "../parts/dom.js";
import { swatch } from "../parts/figure.js";
import { isInSite } from "../parts/page.js";
import { percent, signed } from "../parts/wording.js";
import { NOT_REPORTED } from "../model/quantity.js";

export const VERDICTS = {
  confirmed: "Confirmed",
  uncertain: "Uncertain",
  reporting_gap: "Reporting gap",
};
export const HATCHED_ENTRY = { label: "Not reported", shape: "hatched" };

export function lookUp(trade, code) {
  choose({ country: trade.atlas.token(code) });
  const panel = document.getElementById("country");
  panel.scrollIntoView();
  panel.focus({ preventScroll: true });
}

export const lookUpAction = (trade, code) => ({
  label: `Look up ${trade.name(code)}`,
  run: () => lookUp(trade, code),
});

export const countryButton = (trade, code) =>
  button(trade.name(code), () => lookUp(trade, code), { class: "name" });

export const clusterTag = (cluster) =>
  cluster ? html("span.cluster", swatch(cluster), cluster.name) : html("span.absent", "no cluster");

export const chooseCluster = (view, id) => choose({ cluster: view.cluster === id ? null : id });

export const clusterEntry = (view, { id, name, colour }) => ({
  key: id,
  label: name,
  colour,
  isChosen: view.cluster === id,
  onclick: () => chooseCluster(view, id),
});

export const isFaded = (view, cluster) => view.cluster != null && view.cluster !== cluster?.id;

export const badge = (kind, text) => html("span.badge", { "data-kind": kind }, text);

/** A link to another file of the site, which a forwarded page shows as plain text. */
export function siteLink(file, choices, ...contents) {
  const address = addressOf(choices);
  return file && isInSite()
    ? html("a", { href: file + (address === "#" ? "" : address) }, contents)
    : html("span", contents);
}

export const shareText = (share) => (share == null ? NOT_REPORTED : percent(share));

export const countryColumn = (trade, label, code) => ({
  label,
  value: (row) => trade.name(code(row)),
  show: (row) => countryButton(trade, code(row)),
});

export const clusterColumn = (label, cluster) => ({
  label,
  value: (row) => cluster(row)?.name,
  show: (row) => clusterTag(cluster(row)),
});

export const shareColumn = (label, share) => ({
  label,
  kind: "number",
  value: share,
  show: (row) => shareText(share(row)),
});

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

export function changeColumn(trade, earlier, later) {
  const value = (row) => later(row).since(earlier(row));
  const show = (row) =>
    value(row) == null
      ? html("span.absent", "unknown")
      : signed(value(row), (size) => trade.amount(size));
  return {
    label: "Change",
    kind: "number",
    value,
    show,
    csv: [[`Change (${trade.item.unit})`, value]],
  };
}

export const newsCard = (kicker, title, text) =>
  html("article.card", html("div.kicker", kicker), html("h3", title), html("p", text));

export const tile = (title, figure, remark) =>
  html("div.tile", html("span", title), html("b", figure), html("small", remark));
