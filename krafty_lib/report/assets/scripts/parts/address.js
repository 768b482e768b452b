// What the reader has chosen lives in the address, so that reload, Back and a link keep it.

// `#2010` is short for `#year=2010`.
const allChoices = () => new URLSearchParams(location.hash.slice(1).replace(/^\d{4}$/, "year=$&"));

export const chosen = (name) => allChoices().get(name);

/** The chosen one of these values, or else the default. */
export const chosenOf = (name, values, otherwise) =>
  values.find((value) => String(value) === chosen(name)) ?? otherwise;

export function addressOf(choices) {
  const given = Object.entries(choices).filter(([, value]) => value != null && value !== "");
  return `#${new URLSearchParams(given)}`;
}

const addressWith = (changes) => addressOf({ ...Object.fromEntries(allChoices()), ...changes });

/** Note how far the page is scrolled, for reload and Back to return to. */
export const rememberPlace = () => history.replaceState({ scrolled: scrollY }, "");

/** Change some choices, and redraw. Null takes a choice back. */
export function choose(changes) {
  const address = addressWith(changes);
  rememberPlace();
  if (address !== location.hash) history.pushState(history.state, "", address);
  dispatchEvent(new Event("choice"));
}

/** The same without a step for Back, as for sorting a table. */
export function adjust(changes) {
  history.replaceState(history.state, "", addressWith(changes));
  dispatchEvent(new Event("choice"));
}
