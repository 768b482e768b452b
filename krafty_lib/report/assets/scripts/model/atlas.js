// The countries: their names, and the land that stands for each.

import { keyed, rowsOf } from "../parts/lists.js";
import { wordsOf } from "../parts/words.js";

/** Equal for "St. Kitts & Nevis" and "Saint Kitts and Nevis", or "Vietnam" and "Viet Nam". */
function spelling(name) {
  const words = wordsOf(name);
  if (words.length === 1) return words; // AND and ST are ISO codes.
  return words
    .filter((word) => word !== "the" && word !== "and")
    .map((word) => (word === "st" ? "saint" : word));
}

/** 0 for the whole name, 1 for its start, 2 for the start of each word; otherwise undefined. */
function closeness(typed, name) {
  const [wanted, whole] = [typed.join(""), name.join("")];
  if (whole === wanted) return 0;
  if (whole.startsWith(wanted)) return 1;
  if (typed.every((start) => name.some((word) => word.startsWith(start)))) return 2;
}

export class Atlas {
  /** `merged` has a row for each member of a group of countries that trades as one. */
  constructor(areas, merged = []) {
    this.areas = keyed(rowsOf(areas), (area) => area.code);
    for (const area of this.areas.values()) {
      area.members = merged.filter((row) => row.country === area.code).map((row) => row.member);
      area.spellings = [area.name, ...area.other_names].map(spelling);
    }
  }

  name(code) {
    return this.areas.get(code).name;
  }

  /** What stands for a country in an address: its ISO code, unless a former state shares that. */
  token(code) {
    const { iso3 } = this.areas.get(code);
    return iso3 && this.withToken(iso3) === code ? iso3 : String(code);
  }

  withToken(token) {
    return token ? (this.areas.get(Number(token)) ?? this.search(token, 0)[0])?.code : undefined;
  }

  /** The countries that a name or a code may mean, the likeliest first. */
  search(text, furthest = 2) {
    const typed = spelling(text);
    if (!typed.length) return [];
    const found = [...this.areas.values()].map((area) => {
      const isCode = [area.iso3, String(area.code)].includes(typed.join(" ").toUpperCase());
      const [own, ...others] = area.spellings.map((name) => closeness(typed, name) ?? Infinity);
      // The start of a name in another language is a weaker sign than any part of the usual one.
      const rank = isCode
        ? 0
        : Math.min(own, ...others.map((other) => other && Math.max(other, 2)));
      return { area, rank, hasEnded: area.successors.length > 0 };
    });
    return found
      .filter(({ rank }) => rank <= furthest)
      .sort(
        (a, b) =>
          a.rank - b.rank || a.hasEnded - b.hasEnded || a.area.name.localeCompare(b.area.name),
      )
      .map(({ area }) => area);
  }

  /** The states that a country was part of, and the groups that it is merged into; nearest first. */
  wholes(code) {
    const holders = [...this.areas.values()].filter(
      (area) => area.members.includes(code) || area.successors.includes(code),
    );
    return holders.flatMap((area) => [area.code, ...this.wholes(area.code)]);
  }

  /** The states that followed one that has ended. */
  successors(code) {
    return this.areas.get(code).successors.filter((other) => this.areas.has(other));
  }

  existsIn(code, year) {
    return year <= (this.areas.get(code).last_year ?? year);
  }

  /** The M49 codes of today's places that stand for a country, a former state or a group. */
  territory(code, places) {
    const area = this.areas.get(code);
    if (!area) return [];
    if (places[area.m49]) return [area.m49];
    return [...area.members, ...area.successors].flatMap((part) => this.territory(part, places));
  }
}
