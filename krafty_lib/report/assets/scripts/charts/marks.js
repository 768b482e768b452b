// What every chart draws with.

import { svg } from "../parts/dom.js";
import { theme } from "../parts/theme.js";

const FONT = "-apple-system, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif";
const ruler = document.createElement("canvas").getContext("2d");
let nPatterns = 0;

export const tenths = (value) => Math.round(10 * value) / 10;

export function textWidth(text, size = 12) {
  ruler.font = `${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

export function wrapped(text, width, size = 12) {
  const lines = [];
  for (const word of text.split(" ")) {
    if (lines.length && textWidth(`${lines.at(-1)} ${word}`, size) <= width)
      lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines;
}

/** Text whose middle is at `y`. */
export const label = (text, x, y, attributes = {}) =>
  svg("text", { x: tenths(x), y: tenths(y), dy: "0.35em", fill: theme.ink, ...attributes }, text);

/** Text that stays legible on any colour. */
const haloed = (text, x, y, attributes = {}) =>
  svg(
    "g",
    { "pointer-events": "none" },
    label(text, x, y, {
      ...attributes,
      stroke: theme.paper,
      "stroke-width": 3,
      "stroke-linejoin": "round",
      opacity: 0.8,
      "aria-hidden": "true",
    }),
    label(text, x, y, attributes),
  );

/** Gives a function that writes a name at a spot, unless an earlier name is in the way. */
export function namePlacer() {
  const taken = [];
  return (name, x, y, attributes) => {
    const half = textWidth(name, 11) / 2;
    const isInTheWay = (other) =>
      Math.abs(other.x - x) <= other.half + half + 3 && Math.abs(other.y - y) <= 13;
    if (taken.some((other) => other.name === name || isInTheWay(other))) return null;
    taken.push({ name, x, y, half });
    return haloed(name, x, y, { "text-anchor": "middle", "font-size": 11, ...attributes });
  };
}

export const box = (x, y, width, height, attributes) =>
  svg("rect", {
    x: tenths(x),
    y: tenths(y),
    width: tenths(width),
    height: tenths(height),
    ...attributes,
  });

export const rule = (x1, y1, x2, y2, attributes = {}) =>
  svg("line", { x1, y1, x2, y2, stroke: theme.rule, ...attributes });

export const diamond = (x, y, attributes = {}) =>
  svg("path", {
    d: `M${tenths(x)} ${tenths(y - 6)}l6 6-6 6-6-6z`,
    stroke: theme.paper,
    ...attributes,
  });

export const canvas = (width, height, ...contents) =>
  svg(
    "svg",
    {
      width,
      height: Math.ceil(height),
      viewBox: `0 0 ${width} ${Math.ceil(height)}`,
      "font-family": FONT,
      "font-size": 12,
    },
    contents,
  );

/** The stripes that mean "not reported": a definition to include, and the fill that uses it. */
export function hatching(scale = 1) {
  const id = `hatching-${nPatterns++}`;
  const pattern = svg(
    "pattern",
    {
      id,
      width: 6,
      height: 6,
      patternUnits: "userSpaceOnUse",
      patternTransform: `rotate(45) scale(${1 / scale})`,
    },
    // One stripe shows on a light colour, and the other on a dark one.
    box(0, 0, 1.2, 6, { fill: theme.ink, opacity: 0.7 }),
    box(1.2, 0, 1.6, 6, { fill: theme.paper, opacity: 0.8 }),
  );
  return { definition: svg("defs", pattern), fill: `url(#${id})` };
}

/** Round values from zero to at least `most`, in no more than `nSteps`. */
export function ticks(most, nSteps) {
  const rough = (most || 1) / nSteps;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  return Array.from(
    { length: Math.ceil((most || 1) / step - 1e-6) + 1 },
    (_, place) => place * step,
  );
}

/** Positions in rising order, moved apart until labels of these heights don't overlap. */
export function spread(positions, heights, least, most) {
  const placed = [];
  const gap = (place) => (heights[place] + heights[place + 1]) / 2;
  positions.forEach((y, place) =>
    placed.push(Math.max(y, place ? placed[place - 1] + gap(place - 1) : least)),
  );
  for (let place = placed.length - 1; place >= 0; place--) {
    placed[place] = Math.min(
      placed[place],
      place + 1 < placed.length ? placed[place + 1] - gap(place) : most,
    );
  }
  return placed;
}

/** The 14-pixel symbol of a legend's entry. */
export function symbol({ colour = theme.blank, shape }) {
  if (shape === "diamond") return diamond(7, 7, { fill: theme.ink });
  if (shape === "ring")
    return svg("circle", {
      cx: 7,
      cy: 7,
      r: 3.5,
      fill: theme.paper,
      stroke: theme.ink,
      "stroke-width": 1.5,
    });
  const stripes = shape === "hatched" && hatching();
  const square = (fill) => box(0, 0, 14, 14, { rx: 3, fill });
  return svg("g", square(colour), stripes && [stripes.definition, square(stripes.fill)]);
}
