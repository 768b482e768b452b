// Columns of bars joined by ribbons: trade from sellers to buyers, or countries from year to year.

import { svg } from "../parts/dom.js";
import { sum } from "../parts/lists.js";
import { theme } from "../parts/theme.js";
import { withTooltip } from "../parts/tooltip.js";
import { box, canvas, hatching, label, spread, tenths, textWidth, wrapped } from "./marks.js";

const BAR_WIDTH = 12;
const BAR_GAP = 5;
const HEADING_HEIGHT = 26;
const LINE_HEIGHT = 13;
// The chosen name is bold, and so much wider.
const BOLD_WIDTH = 1.15;

/** The lines of each name beside a column, and the width that they need. */
function nameLines(column, room) {
  const size = room < 130 ? 11 : 12;
  const lines = column.bars.map(({ name }) => wrapped(name, room, size));
  const widest = Math.max(0, ...lines.flat().map((line) => textWidth(line, size)));
  return { lines, size, width: BOLD_WIDTH * widest + 10 };
}

const nameHeights = ({ lines }) => lines.map((name) => name.length * LINE_HEIGHT + 2);

function sideNames(column, names, places, height, isLeft) {
  const middles = column.bars.map((bar) => places.get(bar).y + places.get(bar).height / 2);
  const heights = nameHeights(names);
  const ys = spread(middles, heights, HEADING_HEIGHT + heights[0] / 2, height - heights.at(-1) / 2);
  return column.bars.map((bar, place) => {
    const x = places.get(bar).x + (isLeft ? -6 : BAR_WIDTH + 6);
    const look = {
      "text-anchor": isLeft ? "end" : null,
      "font-size": names.size,
      "font-weight": bar.isChosen ? 700 : null,
    };
    const lines = names.lines[place];
    return lines.map((line, n) =>
      label(line, x, ys[place] + (n - (lines.length - 1) / 2) * LINE_HEIGHT, look),
    );
  });
}

/**
 * `columns` have a `title` and `bars`, and `links` go `from` a bar `to` one in the next column.
 * Both have a `value`, `colour`, `isHatched`, `isFaded` and `details`; bars a `name` and `action`.
 */
export function ribbonChart({ columns, links, hasNames = true }, width) {
  const outer = [columns[0], columns.at(-1)];
  const names = outer.map((column) => nameLines(column, Math.min(width * 0.27, 230)));
  const [left, right] = hasNames ? names.map((side) => Math.max(side.width, 34)) : [14, 14];
  const mostBars = Math.max(...columns.map(({ bars }) => bars.length));
  const needed = hasNames ? Math.max(...names.map((side) => sum(nameHeights(side)))) : 0;
  const height = HEADING_HEIGHT + Math.max(Math.min(60 + 32 * mostBars, 500), 8 * mostBars, needed);
  const total = ({ bars }) => sum(bars, ({ value }) => value);
  const room = (column) => height - HEADING_HEIGHT - BAR_GAP * column.bars.length;
  const scale = Math.min(...columns.map((column) => room(column) / total(column)));
  const xOf = (place) =>
    left + (place * (width - left - right - BAR_WIDTH)) / (columns.length - 1 || 1);

  const places = new Map();
  columns.forEach((column, place) => {
    const gap = BAR_GAP + (room(column) - scale * total(column)) / column.bars.length;
    let y = HEADING_HEIGHT + gap / 2;
    for (const bar of column.bars) {
      places.set(bar, { x: xOf(place), y, height: scale * bar.value, from: y, to: y });
      y += scale * bar.value + gap;
    }
  });

  const stripes = hatching();
  const filled = (shape, { colour, isHatched }) => [
    shape({ fill: colour }),
    isHatched && shape({ fill: stripes.fill }),
  ];
  const byHeight = (a, b) =>
    places.get(a.from).y - places.get(b.from).y || places.get(a.to).y - places.get(b.to).y;
  const ribbons = [...links].sort(byHeight).map((link) => {
    const [start, end, thickness] = [
      places.get(link.from),
      places.get(link.to),
      scale * link.value,
    ];
    const [x0, x1, y0, y1] = [start.x + BAR_WIDTH, end.x, start.from, end.to].map(tenths);
    const [middle, depth] = [(x0 + x1) / 2, Math.max(tenths(thickness), 0.3)];
    start.from += thickness;
    end.to += thickness;
    const d = `M${x0} ${y0}C${middle} ${y0} ${middle} ${y1} ${x1} ${y1}v${depth}C${middle} ${y1 + depth} ${middle} ${y0 + depth} ${x0} ${y0 + depth}z`;
    const shapes = filled((look) => svg("path", { d, ...look }), link);
    return withTooltip(
      svg("g.ribbon", { opacity: link.isFaded ? 0.1 : 0.5 }, shapes),
      link.details,
    );
  });
  const bars = [...places].map(([bar, { x, y, height: tall }]) => {
    const outline = { stroke: bar.isChosen ? theme.ink : null, "stroke-width": 1.5 };
    const shapes = filled(
      (look) => box(x, y, BAR_WIDTH, Math.max(tall, 1.5), { ...look, ...outline }),
      bar,
    );
    return withTooltip(
      svg("g.bar", { opacity: bar.isFaded ? 0.25 : null }, shapes),
      bar.details,
      bar.action,
    );
  });
  const headings = columns.map(({ title, isChosen }, place) =>
    label(title, xOf(place) + BAR_WIDTH / 2, 10, {
      "text-anchor": "middle",
      "font-weight": isChosen ? 700 : null,
      fill: isChosen ? theme.ink : theme.soft,
    }),
  );
  const sides =
    hasNames &&
    outer.map((column, place) => sideNames(column, names[place], places, height, place === 0));
  return canvas(width, height, stripes.definition, ribbons, bars, headings, sides);
}
