// Text. The warehouse words every amount and share, and a page only looks the wording up.

let phrases;

export const usePhrases = (data) => (phrases = data);

/** The text of the last step that starts at or below a value; see sql/report/words/. */
function phraseFor({ least, text }, value) {
  let [low, high] = [0, least.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (least[middle] <= value) low = middle;
    else high = middle;
  }
  return text[low];
}

export const amountText = (value, unit) => phraseFor(phrases[`amounts in ${unit}`], value);

export const percent = (share) => phraseFor(phrases.shares, share);

/** Keeps each number under `root` on one line with its scale and unit. */
export function joinNumbersToUnits(root) {
  const units = Object.keys(phrases).flatMap((key) => key.split("amounts in ").slice(1));
  const words = [...units, "million", "billion", "trillion"].filter((word) => /^\w+$/.test(word));
  const space = new RegExp(`(?<=\\d|illion) (?=(?:${words.join("|")})\\b)`, "g");
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) texts.currentNode.data = texts.currentNode.data.replace(space, "\u00a0");
}

export const counted = (n, one, many = `${one}s`) => `${n} ${n === 1 ? one : many}`;

export const countries = (n) => counted(n, "country", "countries");

export const yearSpan = (years) =>
  years.length > 1 ? `${years[0]} to ${years.at(-1)}` : `${years[0]}`;

export const capital = (text) => text[0].toUpperCase() + text.slice(1);

export function listed(words, most = Infinity) {
  const parts =
    words.length > most + 1 ? [...words.slice(0, most), `${words.length - most} others`] : words;
  return [parts.slice(0, -1).join(", "), parts.at(-1)].filter(Boolean).join(" and ");
}

/** A name's words, without case, accents or punctuation. */
export const wordsOf = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];
