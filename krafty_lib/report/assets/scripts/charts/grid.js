// A table of shaded cells, with named rows and columns.

import { svg } from "../parts/dom.js";
import { theme } from "../parts/theme.js";
import { withTooltip } from "../parts/tooltip.js";
import { box, canvas, hatching, label, textWidth, wrapped } from "./marks.js";

export const NARROWEST_CELL = 15;

/**
 * `rows` and `columns` have a `name` and may have a `colour`. `cell(row, column)` gives a `value`,
 * `details`, and perhaps `isHatched` and a `text`.
 */
export function gridChart({ rows, columns, cell }, width) {
  const rowNames = rows.map(({ name }) => wrapped(name, Math.min(width * 0.36, 220), 11));
  const left = Math.max(...rowNames.flat().map((line) => textWidth(line, 11))) + 14;
  const top = Math.max(...columns.map(({ name }) => textWidth(name, 11))) + 14;
  const across = Math.min((width - left) / columns.length, 44);
  const down = Math.max(18, 12 * Math.max(...rowNames.map((lines) => lines.length)) + 2);
  const cells = rows.map((row) => columns.map((column) => cell(row, column)));
  const most = Math.max(...cells.flat().map(({ value }) => value));
  const stripes = hatching();

  const shaded = cells.map((line, r) =>
    line.map(({ value, isHatched, text, details }, c) => {
      const [x, y] = [left + c * across, top + r * down];
      const shade = 0.1 + 0.9 * Math.sqrt(value / most);
      const square = (look) => box(x, y, across - 1, down - 1, look);
      if (!value) return square({ fill: theme.blank, opacity: 0.5 });
      const node = svg(
        "g",
        square(
          isHatched ? { fill: stripes.fill } : { fill: theme.accent, opacity: shade.toFixed(2) },
        ),
        text &&
          label(text, x + across / 2, y + down / 2, {
            "text-anchor": "middle",
            "font-size": 11,
            fill: shade > 0.6 ? theme.paper : theme.ink,
          }),
      );
      return withTooltip(node, details);
    }),
  );
  const rowLabels = rows.map(({ colour }, r) => [
    colour && box(left - 7, top + r * down, 5, down - 1, { fill: colour }),
    rowNames[r].map((line, n, lines) =>
      label(line, left - 11, top + (r + 0.5) * down + 12 * (n - (lines.length - 1) / 2), {
        "text-anchor": "end",
        "font-size": 11,
      }),
    ),
  ]);
  const columnLabels = columns.map(({ name, colour }, c) => [
    colour && box(left + c * across, top - 7, across - 1, 5, { fill: colour }),
    label(name, 11 - top, left + (c + 0.5) * across, { transform: "rotate(-90)", "font-size": 11 }),
  ]);
  return canvas(
    width,
    top + rows.length * down,
    stripes.definition,
    shaded,
    rowLabels,
    columnLabels,
  );
}
