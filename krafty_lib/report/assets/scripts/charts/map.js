// The world, coloured by country. scripts/make_outlines.py projects the outlines.

import { svg } from "../parts/dom.js";
import { largestFirst } from "../parts/lists.js";
import { theme } from "../parts/theme.js";
import { withTooltip } from "../parts/tooltip.js";
import { canvas, hatching, namePlacer, textWidth } from "./marks.js";

const TALLEST_MAP = 620;

/** Names for the countries that have room for one, clear of each other. */
function placeNames(world, painted, project, scale, [width, height]) {
  const write = namePlacer();
  const room = ([m49, look]) => (look.isChosen ? Infinity : 0) + world.places[m49].room;
  return largestFirst(painted, room).map(([m49, { name, isChosen, isFaded }]) => {
    const place = world.places[m49];
    const [x, centre] = project(place.centre);
    const y = place.is_dot ? centre - 12 : centre;
    const half = textWidth(name, 11) / 2;
    const fits = isChosen || (!isFaded && place.room * scale > Math.max(6, half * 0.4));
    const isInside = x > half && x < width - half && y > 8 && y < height - 8;
    return fits && isInside && write(name, x, y, { "font-weight": isChosen ? 700 : null });
  });
}

/**
 * `painted` has, by M49 code, a place's `name`, `colour`, `isHatched`, `isFaded`, `isChosen`, and
 * `details` and `action` for its tooltip.
 */
export function mapChart(world, zoom, painted, width) {
  const [left, top, across, down] = world.zooms[zoom];
  const height = Math.min((width * down) / across, TALLEST_MAP);
  const scale = height / down;
  const shift = [width / 2 - (left + across / 2) * scale, -top * scale];
  const project = ([x, y]) => [x * scale + shift[0], y * scale + shift[1]];
  const stripes = hatching(scale);
  const radius = (zoom === "World" ? Math.max(2, width / 320) : 5) / scale;

  const [lands, dots, outlines] = [[], [], []];
  for (const [m49, { path, centre, is_dot: isDot }] of Object.entries(world.places)) {
    const [cx, cy] = centre;
    const look = painted.get(m49);
    const shapes = [];
    if (path) shapes.push([lands, (attributes) => svg("path", { d: path, ...attributes })]);
    if (isDot && look)
      shapes.push([dots, (attributes) => svg("circle", { cx, cy, r: radius, ...attributes })]);
    for (const [layer, shape] of shapes) {
      const node = svg(
        "g",
        { "data-country": look?.name, opacity: look?.isFaded ? 0.18 : null },
        shape({ fill: look?.colour ?? theme.blank }),
        look?.isHatched && shape({ fill: stripes.fill, class: "hatched" }),
      );
      layer.push(look ? withTooltip(node, look.details, look.action) : node);
      if (look?.isChosen)
        outlines.push(
          shape({
            fill: "none",
            stroke: theme.ink,
            "stroke-width": 2 / scale,
            "pointer-events": "none",
          }),
        );
    }
  }
  const transform = `translate(${shift.join(" ")}) scale(${scale})`;
  const borders = {
    stroke: theme.paper,
    "stroke-width": 0.6 / scale,
    "stroke-linejoin": "round",
    "fill-rule": "evenodd",
  };
  return canvas(
    width,
    height,
    stripes.definition,
    svg("g", { transform, ...borders }, lands, dots, outlines),
    placeNames(world, painted, project, scale, [width, height]),
  );
}
