// A few amounts as bars, one under the other.

import { svg } from "../parts/dom.js";
import { theme } from "../parts/theme.js";
import { withTooltip } from "../parts/tooltip.js";
import { box, canvas, hatching, label, wrapped } from "./marks.js";

const RANKED_BAR_HEIGHT = 12;

/** `bars` have a `name` and a `quantity`, whose unreported part is hatched; `most` fills the width. */
export function rankedBars(bars, most, width) {
  const scale = width / (most || 1);
  const stripes = hatching();
  let y = 0;
  const rows = bars.map(({ name, quantity }) => {
    const lines = wrapped(`${name}: ${quantity.text}`, width, 13).map((line) =>
      label(line, 0, (y += 17) - 7, { "font-size": 13 }),
    );
    const top = y + 2;
    y += RANKED_BAR_HEIGHT + 10;
    const seen = scale * quantity.amount;
    const row = svg(
      "g",
      lines,
      box(0, top, seen && Math.max(seen, 1), RANKED_BAR_HEIGHT, { fill: theme.accent }),
      box(seen, top, scale * quantity.missing, RANKED_BAR_HEIGHT, { fill: stripes.fill }),
    );
    return withTooltip(row, () => [name, quantity.fullText]);
  });
  return canvas(width, y, stripes.definition, rows);
}
