// Charts of points: countries in a plane, and a scree.

import { svg } from "../parts/dom.js";
import { theme } from "../parts/theme.js";
import { withTooltip } from "../parts/tooltip.js";
import { box, canvas, label, namePlacer, rule, tenths, textWidth } from "./marks.js";

const MOST_POINTS_NAMED = 16;

/** `points`, the most important first, have `x`, `y`, a `size` up to 1, a `name` and a look. */
export function scatterChart(points, width) {
  const height = Math.min(width * 0.8, 420);
  const scale = (axis, length) => {
    const values = points.map((point) => point[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return (point) => tenths(30 + ((length - 60) * (point[axis] - least)) / (most - least || 1));
  };
  const [x, y] = [scale("x", width), scale("y", height)];
  const dots = points.map((point) => {
    const look = {
      fill: point.colour,
      stroke: point.isChosen ? theme.ink : theme.paper,
      opacity: point.isFaded ? 0.15 : 0.9,
    };
    const dot = svg("circle", {
      cx: x(point),
      cy: y(point),
      r: tenths(3 + 12 * Math.sqrt(point.size)),
      ...look,
    });
    return withTooltip(dot, point.details, point.action);
  });
  const write = namePlacer();
  const named = [
    ...points.filter(({ isChosen }) => isChosen),
    ...points.slice(0, MOST_POINTS_NAMED),
  ];
  const names = named.map((point) => {
    const margin = textWidth(point.name, 11) / 2 + 2;
    return write(point.name, Math.min(Math.max(x(point), margin), width - margin), y(point) - 12);
  });
  return canvas(
    width,
    height,
    box(0.5, 0.5, width - 1, height - 2, { fill: "none", stroke: theme.rule }),
    dots,
    names,
  );
}

/** A panel on a log scale for each of `screes`: a `name`, falling `values` and an `elbow`. */
export function screeChart(screes, width) {
  const [tall, base] = [200, 170];
  const panels = screes.map(({ name, values, elbow }, place) => {
    const x = (rank) => tenths(8 + ((width - 16) * (rank - 1)) / (values.length - 1 || 1));
    const [top, floor] = [values[0], values.at(-1)].map(Math.log);
    const y = (value) =>
      tenths(base - 8 - ((tall - 70) * (Math.log(value) - floor)) / (top - floor || 1));
    const dots = values.map((value, n) => {
      const dot = svg("circle", {
        cx: x(n + 1),
        cy: y(value),
        r: 3.5,
        fill: n < elbow ? theme.accent : theme.other,
      });
      return withTooltip(dot, () => [
        `Pattern ${n + 1}`,
        `Strength (singular value): ${value.toPrecision(3)}`,
      ]);
    });
    return svg(
      "g",
      { transform: `translate(0 ${place * tall})` },
      label(name, 0, 10, { "font-weight": 700 }),
      rule(0, base, width, base),
      elbow &&
        rule(x(elbow), 26, x(elbow), base, { stroke: theme.soft, "stroke-dasharray": "3 3" }),
      elbow &&
        label(`elbow at ${elbow}`, Math.min(Math.max(x(elbow), 36), width - 36), base + 13, {
          "text-anchor": "middle",
        }),
      dots,
    );
  });
  return canvas(width, tall * screes.length, panels);
}
