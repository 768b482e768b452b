// Numbers and names as findings/wording.py writes them; a browser test holds the two equal.

const SCALES = [
  [1e12, " trillion"],
  [1e9, " billion"],
  [1e6, " million"],
  [1, ""],
];
const digits = (options) =>
  new Intl.NumberFormat("en", { roundingMode: "halfEven", ...options }).format;
const threeDigits = digits({ maximumSignificantDigits: 3 });
const wholePercent = digits({ maximumFractionDigits: 0 });
const tenthPercent = digits({ minimumFractionDigits: 1, maximumFractionDigits: 1 });

export const compact = digits({ notation: "compact", maximumSignificantDigits: 3 });

export function amountText(value, unit) {
  const rounded = Number(threeDigits(value).replaceAll(",", ""));
  const [scale, word] = SCALES.find(([least]) => rounded >= least) ?? SCALES.at(-1);
  const number = threeDigits(rounded / scale) + word;
  return unit === "USD" ? `$${number}` : `${number} ${unit}`;
}

export function percent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  if (share >= 0.995 && share < 0.99999) return ">99%";
  return `${(share > 0 && share < 0.0995 ? tenthPercent : wholePercent)(100 * share)}%`;
}

export const signed = (value, text) =>
  (value > 0 ? "+" : value < 0 ? "−" : "") + text(Math.abs(value));

/** A rise or fall, as a share of what was before. */
export const growth = (change) => signed(change, (size) => `${wholePercent(100 * size)}%`);

export const counted = (n, one, many = `${one}s`) =>
  `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

export const yearSpan = (years) =>
  years.length > 1 ? `${years[0]} to ${years.at(-1)}` : `${years[0]}`;

export const labelOfYear = (year, provisionalYears) =>
  provisionalYears.includes(year) ? `${year} (provisional)` : `${year}`;

export const countries = (n) => counted(n, "country", "countries");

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
