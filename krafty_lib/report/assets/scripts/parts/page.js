// Runs a page: reads its data, and redraws it whenever a choice, the width or the theme changes.

import { html, present } from "./dom.js";
import { paintFigures } from "./figure.js";
import { useTheme } from "./theme.js";
import { hideTooltip, listenForTooltips } from "./tooltip.js";

const PAPER_WIDTH = 760;

/** The page's blocks of data, which are JSON, compressed and in base64, as one object. */
export async function readData() {
  const blocks = [...document.querySelectorAll("script.data")].map((block) => {
    const bytes = Uint8Array.from(atob(block.textContent), (letter) => letter.charCodeAt(0));
    return new Response(
      new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")),
    ).json();
  });
  return Object.assign({}, ...(await Promise.all(blocks)));
}

/** Links to other files show only once the site's icon has loaded: a forwarded page has none. */
export async function findSite() {
  const { icon } = document.body.dataset;
  const hasLoaded = new Promise((resolve) => {
    const [onload, onerror] = [() => resolve(true), () => resolve(false)];
    if (icon) html("img", { src: icon, onload, onerror });
    else resolve(false);
  });
  document.body.classList.toggle("in-site", await hasLoaded);
}

export const isInSite = () => document.body.classList.contains("in-site");

/** Keeps the focus, and the section in view where it is, while `change` replaces both. */
function keepingPlace(change) {
  const focused = document.activeElement.id;
  const top = (node) => node.getBoundingClientRect().top;
  const anchor = [...document.querySelectorAll("#drawn > section")].findLast(
    (node) => top(node) < innerHeight / 3,
  );
  const before = anchor && top(anchor);
  const scrolled = scrollY;
  change();
  const heir = anchor && document.getElementById(anchor.id);
  scrollTo(0, heir && scrolled ? scrollY + top(heir) - before : scrolled);
  document.getElementById(focused)?.focus({ preventScroll: true });
}

/** A menu that leads to each section of a long page. */
function contentsMenu(sections) {
  const titled = sections.filter((node) => node.querySelector("h2"));
  const onchange = ({ target }) => {
    document.getElementById(target.value).scrollIntoView();
    target.value = "";
  };
  const options = titled.map((node) =>
    html("option", { value: node.id }, node.querySelector("h2").textContent),
  );
  return (
    titled.length > 2 &&
    html(
      "select",
      { id: "contents", "aria-label": "Go to a section", onchange },
      html("option", { value: "", hidden: "" }, "Go to …"),
      options,
    )
  );
}

/** `draw()` gives the `controls` of the toolbar and the `sections`, for the address as it is now. */
export function runPage(search, draw) {
  const printing = matchMedia("print");
  let width = innerWidth;

  function paint(isPrint) {
    useTheme({ isPrint });
    hideTooltip();
    const { controls = [], sections } = draw();
    document
      .getElementById("controls")
      .replaceChildren(...present([controls, contentsMenu(present(sections))]));
    document.getElementById("drawn").replaceChildren(...present(sections));
    paintFigures(isPrint ? PAPER_WIDTH : undefined);
  }

  const redraw = () => keepingPlace(() => paint(printing.matches));
  for (const event of ["choice", "popstate", "afterprint"]) addEventListener(event, redraw);
  for (const query of ["(prefers-color-scheme: dark)", "(forced-colors: active)"]) {
    matchMedia(query).addEventListener("change", redraw);
  }
  printing.addEventListener("change", redraw);
  addEventListener("beforeprint", () => paint(true));
  addEventListener("resize", () => {
    if (innerWidth !== width) redraw();
    width = innerWidth;
  });

  document.getElementById("controls").after(search);
  listenForTooltips();
  paint(printing.matches);
  document.body.setAttribute("aria-busy", "false");
}
