// Amounts over the years, as lines or as stacked bars.

import { svg } from "../parts/dom.js";
import { sum } from "../parts/lists.js";
import { theme } from "../parts/theme.js";
import { withTooltip } from "../parts/tooltip.js";
import {
  box,
  canvas,
  diamond,
  hatching,
  label,
  rule,
  spread,
  tenths,
  textWidth,
  ticks,
} from "./marks.js";

/** The scales and axes. `format` writes a tick, and the years in `marked` get a band. */
function timeFrame(spec, most, width, rightMargin) {
  const { years, marked = [], format, details, action, isSmall } = spec;
  const height = isSmall ? 120 : width < 500 ? 250 : 320;
  const levels = ticks(most, isSmall ? 2 : 5);
  const [left, bottom] = [
    Math.max(...levels.map((level) => textWidth(format(level)))) + 10,
    height - 24,
  ];
  const step = (width - left - rightMargin) / (years.at(-1) - years[0] + 1);
  const x = (year) => tenths(left + (year - years[0] + 0.5) * step);
  const y = (value) => tenths(bottom - ((bottom - 12) * value) / levels.at(-1));
  const every = [1, 2, 5, 10, 20].find((n) => n * step >= 38) ?? 50;
  const column = (year, fill) => box(x(year) - step / 2, 4, step, bottom - 4, { fill });
  const axes = [
    marked.map((year) => column(year, theme.blank)),
    levels.map((level) => [
      rule(left, y(level), width - rightMargin, y(level)),
      label(format(level), left - 6, y(level), { "text-anchor": "end", fill: theme.soft }),
    ]),
    years
      .filter((year) => year % every === 0 || years.length < 3)
      .map((year) =>
        label(`${year}`, x(year), bottom + 14, { "text-anchor": "middle", fill: theme.soft }),
      ),
  ];
  const targets = years.map((year) =>
    withTooltip(column(year, "transparent"), () => details(year), action?.(year)),
  );
  return { x, y, step, height, bottom, axes, targets };
}

/** Why a line stops short of its name. */
const endRemark = ({ year, value }, lastYear) =>
  year < lastYear ? `until ${year}` : value == null && "not reported";

/**
 * Each of `series` has a `name`, a `colour`, and `points` for the years in which it exists,
 * with a `year`, a `value` (null if it is
 * unknown), `isShort`, perhaps the `whole` that it is short of, and that year's `shock`, in words.
 */
export function lineChart(spec, width) {
  const { series } = spec;
  const most = Math.max(
    0,
    ...series.flatMap(({ points }) => points.map(({ value, whole }) => whole ?? value ?? 0)),
  );
  const margin = Math.min(
    width / 3,
    Math.max(52, ...series.map(({ name }) => textWidth(name))) + 22,
  );
  const { x, y, height, bottom, axes, targets } = timeFrame(spec, most, width, margin);
  const stripes = hatching();

  // A line doesn't cross a year without any trade, but a table may have only every fifth year.
  const usualStep = Math.min(...spec.years.slice(1).map((year, place) => year - spec.years[place]));

  const lines = series.map(({ colour, points, isChosen }) => {
    const stroke = {
      stroke: colour,
      "stroke-width": isChosen ? 3.5 : 2,
      "stroke-linecap": "round",
    };
    return points.map((point, place) => {
      const unseen = (fill) =>
        box(x(point.year) - 4, y(point.whole), 8, y(point.value ?? 0) - y(point.whole), {
          fill,
          opacity: 0.6,
        });
      const shortfall = point.isShort && point.whole && [unseen(colour), unseen(stripes.fill)];
      if (point.value == null) return shortfall;
      const last = points[place - 1];
      const isJoined = last?.value != null && point.year - last.year <= usualStep;
      const dashes = isJoined && (point.isShort || last.isShort) ? "2 5" : null;
      const dot = {
        cx: x(point.year),
        cy: y(point.value),
        r: point.isShort ? 3 : 1,
        fill: theme.paper,
        ...stroke,
      };
      return [
        shortfall,
        isJoined &&
          rule(x(last.year), y(last.value), dot.cx, dot.cy, {
            ...stroke,
            "stroke-dasharray": dashes,
          }),
        (point.isShort || !isJoined) && svg("circle", dot),
      ];
    });
  });
  const shocks = series.flatMap(({ colour, points }) =>
    points
      .filter(({ shock, value }) => shock && value != null)
      .map(({ year, value, shock }) =>
        withTooltip(diamond(x(year), y(value), { fill: colour, class: "shock" }), () => [
          `Shock in ${year}`,
          shock,
        ]),
      ),
  );

  const ends = series
    .filter(({ points }) => points.length)
    .map((one) => ({
      ...one,
      end: y(one.points.findLast(({ value }) => value != null)?.value ?? 0),
      remark: endRemark(one.points.at(-1), spec.years.at(-1)),
    }))
    .sort((a, b) => a.end - b.end);
  const heights = spread(
    ends.map(({ end }) => end),
    ends.map(({ remark }) => (remark ? 32 : 14)),
    10,
    bottom,
  );
  const names = ends.map(({ name, colour, remark }, place) => [
    svg("circle", { cx: width - margin + 7, cy: heights[place], r: 4, fill: colour }),
    label(name, width - margin + 15, heights[place]),
    remark &&
      label(remark, width - margin + 15, heights[place] + 12, {
        fill: theme.soft,
        "font-size": 10,
      }),
  ]);
  return canvas(width, height, stripes.definition, axes, lines, targets, shocks, names);
}

/** `stacks(year)` gives that year's parts from the bottom up: `value`, `colour` or `isHatched`. */
export function barChart(spec, width) {
  const stacks = spec.years.map(spec.stacks);
  const most = Math.max(...stacks.map((parts) => sum(parts, ({ value }) => value)));
  const { x, y, step, height, axes, targets } = timeFrame(spec, most, width, 14);
  const stripes = hatching();
  const thickness = Math.min(0.82 * step, 70);
  const bars = stacks.map((parts, place) => {
    let level = 0;
    return parts.map(({ value, colour, isHatched }) => {
      level += value;
      const look = { fill: isHatched ? stripes.fill : colour };
      return (
        value &&
        box(
          x(spec.years[place]) - thickness / 2,
          y(level),
          thickness,
          y(level - value) - y(level),
          look,
        )
      );
    });
  });
  return canvas(width, height, stripes.definition, axes, bars, targets);
}

/** A line without axes, for a table's cell. Null leaves a gap. */
export function sparkline(values) {
  const most = Math.max(...values) || 1;
  const steps = values.map((value, place) => {
    const point = `${tenths(2 + (76 * place) / (values.length - 1 || 1))} ${tenths(20 - (18 * value) / most)}`;
    return value == null ? "" : `${values[place - 1] == null ? `M${point}` : ""}L${point}`;
  });
  const stroke = {
    stroke: theme.accent,
    "stroke-width": 1.5,
    "stroke-linecap": "round",
    "stroke-linejoin": "round",
  };
  return canvas(80, 22, svg("path", { d: steps.join(""), fill: "none", ...stroke }));
}
