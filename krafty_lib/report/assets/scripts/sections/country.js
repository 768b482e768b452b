// One country: whether it moved, why, and its partners before and after.

import { lineChart } from "../charts/timeline.js";
import { choose } from "../parts/address.js";
import { button, html, note } from "../parts/dom.js";
import { figure } from "../parts/figure.js";
import { distinct, grouped, largestFirst } from "../parts/lists.js";
import { table } from "../parts/table.js";
import { theme } from "../parts/theme.js";
import { withTooltip } from "../parts/tooltip.js";
import { capital, compact, listed, percent, yearSpan } from "../parts/wording.js";
import { SIDES } from "../model/period.js";
import {
  HATCHED_ENTRY,
  VERDICTS,
  badge,
  clusterTag,
  countryButton,
  quantityColumn,
  siteLink,
} from "./cells.js";
import { tradeLines } from "./maps.js";
import { shockBadge, shocksIn } from "./shocks.js";
import { countryPoints, lineLegend, timeAxis } from "./trends.js";

/** `about(period)` may give a sentence as a function of when; periods with the same one share it. */
function periodWarnings(periods, about) {
  const alike = grouped(periods.filter(about), (period) => about(period)(""));
  return [...alike.values()].map((some) =>
    html("p.warning", about(some[0])(listed(some.map(({ label }) => label)))),
  );
}

function standInNote({ trade, country }, period) {
  const whole = period.standIn(country);
  const isGroup = trade.atlas.areas.get(whole).members.length > 0;
  const relation = isGroup ? "the group that it is merged into" : "its predecessor";
  return (
    whole !== country &&
    ((when) => `The figures for ${when} are those of ${trade.name(whole)}, ${relation}.`)
  );
}

function whereItIs({ now, comparison, country, clusterIn }) {
  const to = clusterIn(now, now.standIn(country));
  const from = comparison && clusterIn(comparison.before, comparison.before.standIn(country));
  const absence = (period) =>
    period.silentSides(period.standIn(country)).length
      ? "Its trade is not reported"
      : "No trade is recorded";
  if (!from && !to) return [`${absence(now)} for ${now.year}.`];
  if (!comparison) return ["In ", clusterTag(to), ` in ${now.year}.`];
  const years = [comparison.before.year, now.year];
  if (!from)
    return [
      "In ",
      clusterTag(to),
      ` in ${years[1]}. ${absence(comparison.before)} for ${years[0]}.`,
    ];
  if (!to) return ["In ", clusterTag(from), ` in ${years[0]}. ${absence(now)} for ${years[1]}.`];
  if (from.id === to.id)
    return [html("b", "Did not move"), `: in ${listed(years)} it was in `, clusterTag(to), "."];
  return [
    html("b", "Moved"),
    " from ",
    clusterTag(from),
    ` in ${years[0]} to `,
    clusterTag(to),
    ` in ${years[1]}.`,
  ];
}

const verdictLine = ({ verdict, reason }, prefix) =>
  html("p", prefix, badge(verdict, VERDICTS[verdict]), " ", reason);

/** The verdict on these two years, or where there is none, on each step between them. */
function reasons({ trade, now, comparison, country }) {
  if (!comparison) return null;
  const code = now.standIn(country);
  if (comparison.isJudged) {
    const move = comparison.countries.find((row) => row.country === code);
    return move?.verdict ? verdictLine(move) : move?.trade_change && html("p", move.trade_change);
  }
  const steps = trade.years.filter((year) => year > comparison.before.year && year <= now.year);
  const moves = steps
    .flatMap((year) => trade.moves.get(year) ?? [])
    .filter((move) => move.country_code === code && move.verdict);
  const hasMoved = comparison.moves.some((move) => move.country === code);
  if (hasMoved && !moves.length)
    return html("p", "It moved in no single year: the clusters changed around it.");
  return moves.map((move) =>
    verdictLine(move, [
      `In ${move.year} it ${move.change === "left" ? "left" : "joined "}`,
      move.change !== "left" && clusterTag(trade.period(move.year).clusterOf(code)),
      ". ",
    ]),
  );
}

function silenceNote({ trade, country }, period) {
  const code = period.standIn(country);
  const sides = listed(period.silentSides(code).map((side) => `${side}s`));
  const isSuspect = period.silentSides(code).some((side) => period.isSuspect(code, side));
  const doubt = isSuspect ? " The source has figures, but they are probably wrong." : "";
  const carried = period.isCarried(code)
    ? ` Its cluster is found from its last known ${sides}.`
    : "";
  return (
    sides &&
    ((when) =>
      `${trade.name(code)}: its own ${sides} are not reported for ${when}.${doubt}${carried}`)
  );
}

/** Whose figures these periods show, so that a saved table or chart is true without the page. */
const whose = ({ trade, country }, periods) =>
  listed(distinct(periods.map((period) => trade.name(period.standIn(country)))));

function partnerTable(view, periods, side) {
  const { trade, country } = view;
  const own = (period) => period.standIn(country);
  const total = (period) => period.total(own(period), side);
  const between = (period, partner) =>
    partner == null ? total(period) : period.between(own(period), side, partner);
  const partners = distinct(periods.flatMap((period) => period.partners(own(period), side)));
  const size = (partner) => Math.max(...periods.map((period) => between(period, partner).whole));
  const everyone = `All ${side === "export" ? "buyers" : "suppliers"}`;
  // Shares of a total that is short would overstate every partner that did report.
  const shareIn = (period) =>
    !total(period).isShort &&
    ((partner) =>
      partner == null ? null : between(period, partner).amount / total(period).amount);
  return table({
    id: `${side}-partners`,
    title: `${capital(side)}s of ${whose(view, periods)}, ${listed(periods.map(({ label }) => label))}`,
    rows: partners.length ? [null, ...largestFirst(partners, size)] : [],
    most: 7,
    mostPrinted: 16,
    empty: periods.some((period) => total(period).isUnknown) ? "Not reported." : "None recorded.",
    columns: [
      {
        label: side === "export" ? "To" : "From",
        value: (partner) => (partner == null ? everyone : trade.name(partner)),
        show: (partner) => (partner == null ? html("b", everyone) : countryButton(trade, partner)),
      },
      periods.map((period) =>
        quantityColumn(
          period.label,
          trade.item.unit,
          (partner) => between(period, partner),
          shareIn(period),
        ),
      ),
    ],
  });
}

/** The country's cluster in every year; on an item's page, each leads to its year. */
function yearChips({ trade, now, country, isFixed }) {
  const chips = trade.years.map((year) => {
    const period = trade.period(year);
    const code = period.standIn(country);
    const cluster = period.clusterOf(code);
    const where =
      cluster?.name ?? (period.silentSides(code).length ? "Not reported" : "No recorded trade");
    const chip = button(`${year}`, () => choose({ year }), {
      id: `chip-${year}`,
      class: "chip",
      style: `--colour: ${cluster?.colour ?? "transparent"}`,
      "aria-label": `${year}: ${where}`,
      "aria-pressed": String(year === now.year),
    });
    return withTooltip(chip, () => [`${year}`, where]);
  });
  return !isFixed && [html("h3", "Its cluster, year by year"), html("div.chips", chips)];
}

function countryTrend(view) {
  const { trade, country } = view;
  const details = (year) => {
    const period = trade.period(year);
    return [
      `${trade.name(period.standIn(country))}, ${year}`,
      tradeLines(period, period.standIn(country)),
    ];
  };
  const draw = (width) => {
    const colours = { export: theme.accent, import: trade.palette[1] };
    const series = SIDES.map((side) => ({
      name: `${capital(side)}s`,
      colour: colours[side],
      points: countryPoints(trade, country, side).map((point) => ({
        ...point,
        whole: point.total.whole,
      })),
    }));
    return {
      chart: lineChart({ ...timeAxis(view), series, details, format: compact }, width),
      legend: [
        lineLegend(trade),
        trade.hasGaps && { ...HATCHED_ENTRY, label: "Last known size of what is not reported" },
      ],
    };
  };
  const periods = trade.sourceYears.map((year) => trade.period(year));
  const title = `Trade of ${whose(view, periods)} (${trade.item.unit}), ${yearSpan(trade.sourceYears)}`;
  return periods.length > 1 && figure({ id: "country-trend", title, draw });
}

export function countrySection(view) {
  const { trade, now, comparison, country } = view;
  if (country == null) return null;
  const periods = comparison ? [comparison.before, now] : [now];
  const member = now.members.get(now.standIn(country));
  const { members } = trade.atlas.areas.get(country);
  const shocks = shocksIn(view).filter(
    (shock) => shock.country === trade.period(shock.year).standIn(country),
  );
  const hasTrade = trade.sourceYears.some((year) =>
    trade.period(year).size(trade.period(year).standIn(country)),
  );
  return html(
    "section.panel",
    { id: "country", tabindex: -1 },
    html(
      "div.caption",
      html("h2", trade.name(country)),
      trade.links.briefs &&
        html(
          "span.site.control",
          siteLink(trade.links.briefs, { country: trade.atlas.token(country) }, "All its trade"),
        ),
      button("Close", () => choose({ country: null }), { class: "control" }),
    ),
    members.length &&
      note(
        `As one trader in every year: ${listed(members.map((code) => trade.name(code)).sort())}.`,
      ),
    periodWarnings(periods, (period) => standInNote(view, period)),
    html("p.verdict", whereItIs(view)),
    reasons(view),
    shocks.map((shock) => html("p", shockBadge(shock), ` ${shock.year}: ${shock.description}`)),
    periodWarnings(periods, (period) => silenceNote(view, period)),
    member &&
      note(
        `Confidence in its ${now.year} cluster: ${percent(member.confidence)}. A low figure means that it fits badly or may soon move.`,
      ),
    hasTrade && [
      html(
        "div.pair",
        largestFirst(SIDES, (side) => now.total(now.standIn(country), side).whole).map((side) =>
          partnerTable(view, periods, side),
        ),
      ),
      yearChips(view),
      countryTrend(view),
    ],
  );
}
