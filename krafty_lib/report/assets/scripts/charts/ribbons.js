// Two columns of bars joined by ribbons: trade from sellers to buyers, or countries from year to year.

import { svg } from "../parts/dom.js";
import { sum } from "../parts/lists.js";
import { theme } from "../parts/theme.js";
import { withTooltip } from "../parts/tooltip.js";
import { box, canvas, hatching, label, tenths, textWidth, wrapped } from "./marks.js";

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

function sideNames(column, { lines, size }, places, isLeft) {
  return column.bars.map((bar, place) => {
    const { x, y, height } = places.get(bar);
    const top = y + (height - (lines[place].length - 1) * LINE_HEIGHT) / 2;
    const look = {
      "text-anchor": isLeft ? "end" : null,
      "font-size": size,
      "font-weight": bar.isChosen ? 700 : null,
    };
    return lines[place].map((line, n) =>
      label(line, x + (isLeft ? -6 : BAR_WIDTH + 6), top + n * LINE_HEIGHT, look),
    );
  });
}

/** Each bar lies in a slot that is tall enough for its name too, so that the two stay level. */
function layOut(columns, names, xOf) {
  const mostBars = Math.max(...columns.map(({ bars }) => bars.length));
  const most = Math.max(...columns.map(({ bars }) => sum(bars, ({ value }) => value)));
  const scale = Math.min(60 + 26 * mostBars, 380) / most;
  const slots = columns.map((column) =>
    column.bars.map(({ value }, n) =>
      Math.max(scale * value, LINE_HEIGHT * (names.get(column)?.lines[n].length ?? 0)),
    ),
  );
  const height = Math.max(...slots.map((column) => sum(column) + BAR_GAP * column.length));
  const places = new Map();
  columns.forEach(({ bars }, place) => {
    const gap = (height - sum(slots[place])) / bars.length;
    let top = HEADING_HEIGHT + gap / 2;
    bars.forEach((bar, n) => {
      const y = top + (slots[place][n] - scale * bar.value) / 2;
      places.set(bar, { x: xOf(place), y, height: scale * bar.value, from: y, to: y });
      top += slots[place][n] + gap;
    });
  });
  return { places, scale, height: HEADING_HEIGHT + height };
}

/**
 * Both `columns` have a `title` and `bars`, and `links` go `from` a bar of one `to` one of the other.
 * Both have a `value`, `colour`, `isHatched`, `isFaded` and `details`; bars a `name` and `action`.
 */
export function ribbonChart({ columns, links, hasNames = true }, width) {
  const names = new Map(
    hasNames
      ? columns.map((column) => [column, nameLines(column, Math.min(width * 0.27, 260))])
      : [],
  );
  const [left, right] = columns.map((column) => Math.max(names.get(column)?.width ?? 0, 24));
  const xOf = (place) => (place ? width - right - BAR_WIDTH : left);
  const { places, scale, height } = layOut(columns, names, xOf);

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
  const headings = columns.map(({ title }, place) =>
    label(title, xOf(place) + BAR_WIDTH / 2, 10, { "text-anchor": "middle", fill: theme.soft }),
  );
  const sides = [...names].map(([column, lines], place) =>
    sideNames(column, lines, places, place === 0),
  );
  return canvas(width, height, stripes.definition, ribbons, bars, headings, sides);
}
