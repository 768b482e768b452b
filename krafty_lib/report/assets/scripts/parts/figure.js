// The frame around a chart: its title, legend and buttons to save it.

import { canvas, symbol } from "../charts/marks.js";
import { button, html, present } from "./dom.js";
import { savePng, saveSvg } from "./saving.js";

const PAPER_WIDTH = 760;
const LEAST_WIDTH = 240;

// A chart is drawn to the width of its place, which is known only once that is on the page.
const unpainted = [];

export const swatch = (entry) =>
  html("span.swatch", { "aria-hidden": "true" }, canvas(14, 14, symbol(entry)));

function legendEntry(figureId, entry) {
  const contents = [swatch(entry), html("span", entry.label)];
  if (!entry.onclick) return html("li", contents);
  const attributes = {
    id: `${figureId}-entry-${entry.key}`,
    "aria-pressed": String(entry.isChosen),
  };
  return html("li", button(contents, entry.onclick, attributes));
}

export function saveButtons(spec) {
  const saver = (format, save) =>
    button(format, () => save(spec), { "aria-label": `Save as ${format}: ${spec.title}` });
  return html("div.save.control", saver("PNG", savePng), saver("SVG", saveSvg));
}

/**
 * A chart with its legend. `draw(width)` gives the `chart` and its `legend`: entries with a `label`,
 * a `colour` or `shape`, and for those that can be chosen a `key`, `onclick` and `isChosen`.
 */
export function plot(spec) {
  const area = html("div.plot", { role: "img", "aria-label": spec.title });
  const entries = html("ul.legend");
  unpainted.push({ area, entries, spec });
  return [area, entries];
}

/** A plot under its title and explanation. */
export const figure = (spec) =>
  html(
    "figure",
    { id: spec.id },
    html("figcaption.caption", html("h3", spec.title), saveButtons(spec)),
    spec.explanation && html("p.note", spec.explanation),
    plot(spec),
  );

/** Paper has fixed widths: a browser counts its pages before it lays them out, and cuts any more. */
export function paintFigures(isPrint) {
  const figures = unpainted.splice(0);
  const widths = figures.map(({ area }) =>
    isPrint ? (area.closest(".card") ? LEAST_WIDTH : PAPER_WIDTH) : area.clientWidth,
  );
  figures.forEach(({ area, entries, spec }, place) => {
    const { chart, legend = [] } = spec.draw(Math.max(widths[place], LEAST_WIDTH));
    area.replaceChildren(chart);
    entries.replaceChildren(...present(legend).map((entry) => legendEntry(spec.id, entry)));
  });
}
