// Draws each [data-chart] element from the page's data, and keeps the charts' highlights in step.
// Names reach the page only as text: through textContent, or in HTML that Jinja has escaped.
const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
const state = { year: null, focus: null, found: null };
const views = new Map();
let page;

async function unpack() {
  const bytes = Uint8Array.from(atob($("#data").textContent), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  page = await new Response(stream).json();
}

function debounce(milliseconds, action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

const coloured = (row) => ({ ...row, ...page.colours[row.group] });
const percent = (share) => (share < 0.0001 ? "under 0.01%" : `${+(100 * share).toPrecision(2)}%`);

function members(year) {
  return page.years[year].members.map((member) => {
    const place = page.places[member.code];
    const cluster = `Cluster ${member.cluster}: ${page.years[year].clusters[member.cluster]}`;
    const details = `${cluster}\n${member.details}`;
    return coloured({ ...member, ...place, details, tip: `${place.name}\n${details}` });
  });
}

// What each chart needs: [its data sets, its signals].
const inputs = {
  map(year) {
    const all = members(year);
    // An ended state goes first, so that a successor with trade of its own is drawn over it.
    const painted = all.toSorted((a, b) => b.hasEnded - a.hasEnded)
      .flatMap((member) => member.shapes.map((shape) => ({ ...member, shape })));
    const region = page.regions[$("#region").value];
    return [{ outlines: page.outlines, painted, members: all }, { region }];
  },
  alluvial(year, { isPair }) {
    const { columns, mostCountries, nodes, ribbons } = page.alluvial;
    const data = { nodes: nodes.map(coloured), ribbons: ribbons.map(coloured) };
    return [data, { columns, mostCountries, year, isPair: isPair !== undefined }];
  },
  scree(year, { matrix }) {
    const { values, elbow } = page.years[year].screes[matrix];
    return [{ values: values.map((value, index) => ({ rank: index + 1, value })) }, { elbow }];
  },
  matrix(year) {
    const { exporters, importers, cells } = page.years[year].matrix;
    const byCode = new Map(members(year).map((member) => [member.code, member]));
    const axis = (codes) => codes.map((code) => byCode.get(code)).map((member, place, all) => (
      { ...member, place, opensBlock: member.cluster !== all[place - 1]?.cluster }));
    const [rows, columns] = [axis(exporters), axis(importers)];
    const routes = cells.map(([row, column, share]) => (
      { row, column, share, tip: `${rows[row].name} → ${columns[column].name}\n${percent(share)} of world trade` }));
    return [{ exporters: rows, importers: columns, cells: routes }, {}];
  },
  fastmap: (year) => [{ members: members(year) }, {}],
  shares: (year, { side }) => [{ shifts: page.shifts[side] }, {}],
};

function showTooltip(handler, event, item, text) {
  const tooltip = $("#tooltip");
  tooltip.hidden = !text;
  if (!text) return;
  tooltip.textContent = text;
  const below = event.clientY + 16 + tooltip.offsetHeight < innerHeight;
  tooltip.style.left = `${Math.max(4, Math.min(event.clientX + 14, innerWidth - 310))}px`;
  tooltip.style.top = `${event.clientY + (below ? 16 : -10 - tooltip.offsetHeight)}px`;
}

async function draw(element) {
  const { chart, year = state.year } = element.dataset;
  const spec = structuredClone(page.specs[chart]);
  const [data, signals] = inputs[chart](+year, element.dataset);
  for (const set of spec.data) if (set.name in data) set.values = structuredClone(data[set.name]);
  for (const signal of spec.signals) if (signal.name in signals) signal.value = signals[signal.name];
  spec.width = element.clientWidth - (spec.padding?.left ?? 0) - (spec.padding?.right ?? 0);
  // Hold the height, or the page would jump while the chart is redrawn.
  element.style.minHeight = `${element.clientHeight}px`;
  spec.signals.push({ name: "focus", value: state.focus }, { name: "found", value: state.found });
  const { view } = await vegaEmbed(element, spec, {
    mode: "vega", renderer: "svg", config: page.specs.theme, tooltip: showTooltip, actions: false, defaultStyle: false,
  });
  element.style.removeProperty("min-height");
  view.addEventListener("click", (event, item) => {
    element.dispatchEvent(new CustomEvent("pick", { bubbles: true, detail: item?.datum ?? {} }));
  });
  views.get(element)?.finalize();
  views.set(element, view);
}

async function drawAll(selector = "[data-chart]") {
  for (const [element, view] of views) {
    if (!element.isConnected && views.delete(element)) view.finalize();
  }
  document.body.ariaBusy = true;
  await Promise.all($$(selector).map(draw));
  document.body.ariaBusy = false;
}

function setHighlight(change) {
  Object.assign(state, change);
  for (const button of $$("[data-focus]")) button.ariaPressed = +button.dataset.focus === state.focus;
  views.forEach((view) => view.signal("focus", state.focus).signal("found", state.found).runAsync());
}

document.addEventListener("click", ({ target }) => {
  const group = target.closest("[data-focus]")?.dataset.focus;
  if (group) setHighlight({ focus: +group === state.focus ? null : +group });
});
document.addEventListener("scroll", () => ($("#tooltip").hidden = true), true);
$("#region").addEventListener("change", () => drawAll("[data-chart=map]"));

// A phone fires resize whenever its address bar slides, so only a new width counts.
let drawnWidth = innerWidth;
addEventListener("resize", debounce(150, () => {
  if (innerWidth !== drawnWidth) drawAll();
  drawnWidth = innerWidth;
}));
