// Runs a page: reads its data, and redraws it whenever a choice, the width or the theme changes.

import { addressOf, rememberPlace } from "./address.js";
import { button, html, present } from "./dom.js";
import { paintFigures } from "./figure.js";
import { useTheme } from "./theme.js";
import { hideTooltip, listenForTooltips } from "./tooltip.js";
import { joinNumbersToUnits } from "./words.js";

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

export function goTo(id) {
  const node = document.getElementById(id);
  node?.scrollIntoView();
  node?.focus({ preventScroll: true });
  rememberPlace();
}

/** A menu that leads to each section of a long page. */
function contentsMenu(sections) {
  const titled = sections.filter((node) => node.querySelector("h2"));
  const entry = (node) =>
    button(node.querySelector("h2").textContent, () => {
      contents.open = false;
      goTo(node.id);
    });
  const contents = html(
    "details",
    { id: "contents" },
    html("summary", { id: "go-to" }, "Go to"),
    html("div", titled.map(entry)),
  );
  return titled.length > 2 && contents;
}

/** Where the reader left this address, or else the country that a link to it names. */
function returnToPlace() {
  if (history.state) scrollTo(0, history.state.scrolled);
  else goTo("country");
}

/**
 * `draw()` gives the `controls` of the toolbar and the `sections`, for the address as it is now,
 * and perhaps the `year` and the name of the `country` on show.
 */
export function runPage(search, draw) {
  const printing = matchMedia("print");
  const { title } = document;
  let width = innerWidth;

  function paint(isPrint) {
    useTheme({ isPrint });
    hideTooltip();
    const { controls = [], sections, year, country } = draw();
    document.title = present([country, title, year]).join(" · ");
    for (const link of document.querySelectorAll("a.in-year")) link.hash = addressOf({ year });
    document
      .getElementById("controls")
      .replaceChildren(...present([controls, contentsMenu(present(sections))]));
    document.getElementById("drawn").replaceChildren(...present(sections));
    paintFigures(isPrint);
    joinNumbersToUnits(document.querySelector("main"));
  }

  const redraw = () => keepingPlace(() => paint(printing.matches));
  for (const event of ["choice", "afterprint"]) addEventListener(event, redraw);
  for (const query of ["(prefers-color-scheme: dark)", "(forced-colors: active)"]) {
    matchMedia(query).addEventListener("change", redraw);
  }
  printing.addEventListener("change", redraw);
  addEventListener("beforeprint", () => paint(true));
  addEventListener("resize", () => {
    if (innerWidth !== width) redraw();
    width = innerWidth;
  });

  // The browser would restore the place before there is anything to scroll to.
  history.scrollRestoration = "manual";
  let resting;
  addEventListener("scroll", () => {
    clearTimeout(resting);
    resting = setTimeout(rememberPlace, 100);
  });
  // A link may leave the page before the scrolling has come to rest.
  addEventListener("click", rememberPlace, { capture: true });
  addEventListener("popstate", () => {
    redraw();
    returnToPlace();
  });

  document.getElementById("controls").after(search);
  listenForTooltips();
  paint(printing.matches);
  returnToPlace();
  document.body.setAttribute("aria-busy", "false");
}
