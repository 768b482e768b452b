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

/** Change some choices, and redraw. Null takes a choice back. */
export function choose(changes) {
  const address = addressWith(changes);
  if (address !== location.hash) history.pushState(null, "", address);
  dispatchEvent(new Event("choice"));
}

/** Note a choice that is already shown, without a step for Back. */
export const remember = (changes) => history.replaceState(null, "", addressWith(changes));
