// Saves a chart as a file that can stand alone: with its title, explanation, legend and source.

import { box, canvas, label, symbol, textWidth, wrapped } from "../charts/marks.js";
import { download, present, svg } from "./dom.js";
import { theme, useTheme } from "./theme.js";
import { wordsOf } from "./words.js";

const SAVED_WIDTH = 1100;
const SAVED_MARGIN = 24;

const subject = () => document.body.dataset.subject;

export const fileName = (title, ending) =>
  `${wordsOf(`${subject()} ${title}`).join("-").slice(0, 120)}.${ending}`;

function standalone({ title, explanation, draw }) {
  const { chart, legend = [] } = draw(SAVED_WIDTH);
  const parts = [];
  let y = 0;
  const write = (text, size, attributes) => {
    for (const line of wrapped(text, SAVED_WIDTH * 0.92, size)) {
      parts.push(label(line, 0, y + size / 2, { "font-size": size, ...attributes }));
      y += 1.45 * size;
    }
  };
  write(subject(), 14, { fill: theme.soft });
  write(title, 20, { "font-weight": 700 });
  if (explanation) write(explanation, 13, { fill: theme.soft });
  chart.setAttribute("y", y + 8);
  y += Number(chart.getAttribute("height")) + 20;
  let x = 0;
  for (const entry of present(legend)) {
    const width = textWidth(entry.label) + 40;
    if (x + width > SAVED_WIDTH) [x, y] = [0, y + 21];
    parts.push(
      svg("g", { transform: `translate(${x} ${y})` }, symbol(entry), label(entry.label, 20, 7)),
    );
    x += width;
  }
  y += legend.length ? 30 : 0;
  write(document.body.dataset.credit, 11, { fill: theme.soft });
  const [width, height] = [SAVED_WIDTH + 2 * SAVED_MARGIN, y + 2 * SAVED_MARGIN];
  return canvas(
    width,
    height,
    svg("title", `${subject()}: ${title}`),
    box(0, 0, width, height + 1, { fill: theme.paper }),
    svg("g", { transform: `translate(${SAVED_MARGIN} ${SAVED_MARGIN})` }, chart, parts),
  );
}

function svgText(spec) {
  useTheme({ isLight: true });
  const text = new XMLSerializer().serializeToString(standalone(spec));
  useTheme();
  return text;
}

export const saveSvg = (spec) =>
  download(fileName(spec.title, "svg"), new Blob([svgText(spec)], { type: "image/svg+xml" }));

export async function savePng(spec) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svgText(spec))}`;
  await image.decode();
  const bitmap = new OffscreenCanvas(2 * image.width, 2 * image.height);
  bitmap.getContext("2d").drawImage(image, 0, 0, bitmap.width, bitmap.height);
  download(fileName(spec.title, "png"), await bitmap.convertToBlob());
}
