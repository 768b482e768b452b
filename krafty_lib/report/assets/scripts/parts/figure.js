// The frame around a chart: its title, legend and buttons to save it.

import { canvas, symbol } from "../charts/marks.js";
import { button, html, present } from "./dom.js";
import { savePng, saveSvg } from "./saving.js";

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

/**
 * `draw(width)` gives the `chart` and its `legend`: entries with a `label`, a `colour` or `shape`,
 * and for those that can be chosen a `key`, `onclick` and `isChosen`.
 */
export function figure(spec) {
  const { id, title, controls, explanation } = spec;
  const plot = html("div.plot", { role: "img", "aria-label": title });
  const entries = html("ul.legend");
  unpainted.push({ plot, entries, spec });
  const saver = (format, save) =>
    button(format, () => save(spec), { "aria-label": `Save as ${format}: ${title}` });
  return html(
    "figure",
    { id },
    html(
      "figcaption.caption",
      html("h3", title),
      controls,
      html("div.save.control", saver("PNG", savePng), saver("SVG", saveSvg)),
    ),
    explanation && html("p.note", explanation),
    plot,
    entries,
  );
}

/** `width` stands in for each figure's own where the page is not laid out yet, as for printing. */
export function paintFigures(width) {
  const figures = unpainted.splice(0);
  const widths = figures.map(({ plot }) => width ?? plot.clientWidth);
  figures.forEach(({ plot, entries, spec }, place) => {
    const { chart, legend = [] } = spec.draw(Math.max(widths[place], 280));
    plot.replaceChildren(chart);
    entries.replaceChildren(...present(legend).map((entry) => legendEntry(spec.id, entry)));
  });
}
