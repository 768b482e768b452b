// The item page's year selector and country search.
const years = $$("#year option").map((option) => +option.value);
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

function showYear(year) {
  if (!years.includes(year) || year === state.year) return;
  Object.assign(state, { year, focus: null });
  $("#year").value = year;
  $("#slider").value = years.indexOf(year);
  $("#slider").ariaValueText = year;
  for (const slot of $$("[data-slot]")) slot.innerHTML = page.years[year].html[slot.dataset.slot];
  for (const label of $$("[data-year-label]")) label.textContent = page.years[year].label;
  describeCountry();
  drawAll();
}

function chooseYear(year) {
  showYear(year);
  history.replaceState(null, "", `#${year}`);
}

// An exact name or code beats the start of a word, which beats any other part; then the larger trader.
function search(text) {
  const query = fold(text);
  const size = new Map(page.years[state.year].members.map(({ code, share }) => [code, share]));
  const places = Object.values(page.places)
    .sort((a, b) => (size.get(b.code) ?? -1) - (size.get(a.code) ?? -1));
  const tests = [(name) => name === query, (name) => ` ${name}`.includes(` ${query}`), (name) => name.includes(query)];
  for (const test of query ? tests : []) {
    const place = places.find(({ aliases }) => aliases.map(fold).some(test));
    if (place) return place.code;
  }
  return null;
}

function historyButton(year, member) {
  const button = $("#history-year").content.firstElementChild.cloneNode(true);
  const [chip, label] = button.children;
  if (member) chip.classList.add(`c${member.group}`);
  chip.textContent = member?.cluster ?? "–";
  label.textContent = year;
  button.title = page.years[year].clusters[member?.cluster] ?? "No trade";
  button.ariaCurrent = year === state.year;
  button.addEventListener("click", () => chooseYear(year));
  return button;
}

function describeCountry() {
  const typed = $("#search").value.trim();
  const place = page.places[state.found];
  const isFound = ({ code }) => code === state.found;
  $("#country").hidden = !typed;
  $("#country h3").textContent = place ? `${place.name} in ${page.years[state.year].label}` : "No match";
  $("#country p").textContent = place
    ? members(state.year).find(isFound)?.details ?? "No trade is recorded in this year."
    : `No country that trades this item is called “${typed}”.`;
  const buttons = place ? years.map((year) => historyButton(year, page.years[year].members.find(isFound))) : [];
  $("#country .history").replaceChildren(...buttons);
}

function findCountry(code) {
  setHighlight({ found: code });
  describeCountry();
}

$("#year").addEventListener("change", ({ target }) => chooseYear(+target.value));
$("#slider").addEventListener("input", debounce(60, () => chooseYear(years[$("#slider").value])));
addEventListener("hashchange", () => showYear(+location.hash.slice(1)));
$("#search").addEventListener("input", ({ target }) => {
  findCountry(search(target.value));
  // A reader who is looking at a chart that traces the country stays there.
  const isWatching = $$("#years, #matrix, #fastmap").some((section) => {
    const { top, bottom } = section.getBoundingClientRect();
    return top < innerHeight / 2 && bottom > innerHeight / 2;
  });
  if (target.value && !isWatching) $("#country").scrollIntoView({ block: "nearest" });
});
document.addEventListener("pick", ({ detail }) => {
  if (detail.year) chooseYear(detail.year);
  if (!detail.code) return;
  $("#search").value = detail.code === state.found ? "" : detail.name;
  findCountry(search($("#search").value));
});

unpack().then(() => {
  const asked = +location.hash.slice(1);
  showYear(years.includes(asked) ? asked : +$("#year").value);
});
