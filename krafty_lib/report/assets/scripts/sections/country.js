// One country: whether it moved and why, its partners, and its past.

import { lineChart } from "../charts/timeline.js";
import { choose } from "../parts/address.js";
import { button, html, note } from "../parts/dom.js";
import { figure } from "../parts/figure.js";
import { distinct, largestFirst } from "../parts/lists.js";
import { table } from "../parts/table.js";
import { withTooltip } from "../parts/tooltip.js";
import { capital, listed, percent, yearSpan } from "../parts/words.js";
import { SIDES } from "../model/period.js";
import {
  HATCHED_ENTRY,
  VERDICT_COLUMN,
  closeCountry,
  clusterTag,
  countryButton,
  countryButtons,
  quantityColumn,
  siteLink,
  verdictBadge,
} from "./cells.js";
import { tradeLines } from "./maps.js";
import { moveSentence } from "./moves.js";
import { shockBadge, shocksIn } from "./shocks.js";
import { countryPoints, lineLegend, timeAxis } from "./trends.js";

const ownCluster = (period, country) => period.clusterOf(period.standIn(country));

const absence = (period, country) =>
  period.silences.has(period.standIn(country)) ? "Not reported" : "No recorded trade";

function whereItIs(view, periods) {
  const { now, before, moves, country } = view;
  const [from, to] = [before && ownCluster(before, country), ownCluster(now, country)];
  const place = (period) =>
    ownCluster(period, country)
      ? [`In ${period.year}: `, clusterTag(view, ownCluster(period, country)), ". "]
      : `${absence(period, country)} in ${period.year}. `;
  const move = moves?.find((row) => row.country === now.standIn(country) && row.verdict);
  const hasMoved = from && to && from.id !== to.id;
  return [
    html(
      "p.verdict",
      from && to && html("b", hasMoved ? "Moved. " : "Stayed in its cluster. "),
      hasMoved
        ? moveSentence(view, country)
        : (from && from.name === to?.name ? [now] : periods).map(place),
    ),
    hasMoved && move && html("p", verdictBadge(move.verdict), " ", move.reason),
  ];
}

/** What a reader must know about whose figures these are. */
function caveats({ trade, country }, periods) {
  const { members, last_year: lastYear } = trade.atlas.areas.get(country);
  const successors = trade.atlas.successors(country);
  const ofPeriod = (period) => {
    const code = period.standIn(country);
    const isGroup = trade.atlas.areas.get(code).members.length > 0;
    const relation = isGroup ? "the group that it is merged into" : "its predecessor";
    return [
      code !== country &&
        `The figures for ${period.label} are those of ${trade.listed([code])}, ${relation}.`,
      ...(period.silences.get(code) ?? []).map(
        ({ side, is_suspect: isSuspect }) =>
          `Its own ${side}s are not reported for ${period.year}${isSuspect ? ": the source's figures are probably wrong" : ""}.`,
      ),
    ];
  };
  const told = periods.flatMap(ofPeriod).filter(Boolean);
  return [
    members.length && note(`As one trader in every year: ${trade.listed(members)}.`),
    lastYear &&
      html(
        "p.warning.successors",
        `Its figures end in ${lastYear}. `,
        successors.length && ["After that, see ", countryButtons(trade, successors), "."],
      ),
    told.length && html("p.warning", told.join(" ")),
  ];
}

/** Whose figures these periods show, so that a saved table or chart is true without the page. */
const whose = ({ trade, country }, periods) =>
  trade.listed(distinct(periods.map((period) => period.standIn(country))));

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
      partner == null ? null : between(period, partner).amount / total(period).amount || 0);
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

/** The country's cluster in every year, and each year in which that changed. */
function clusterHistory(view) {
  const { trade, now, country, isFixed } = view;
  const years = trade.years
    .filter((year) => trade.atlas.existsIn(country, year))
    .map((year) => {
      const period = trade.period(year);
      const cluster = ownCluster(period, country);
      const move = trade.moves.get(year)?.find((row) => row.country === period.standIn(country));
      return { ...move, year, cluster, name: cluster?.name ?? absence(period, country) };
    });
  const chip = ({ year, cluster, name }) =>
    withTooltip(
      button(`${year}`, () => choose({ year }), {
        id: `chip-${year}`,
        class: "chip",
        style: `--colour: ${cluster ? view.colourOf(cluster) : "transparent"}`,
        "aria-label": `${year}: ${name}`,
        "aria-pressed": String(year === now.year),
      }),
      () => [`${year}`, name],
    );
  const changes = years.filter((row, n) => !n || row.cluster?.id !== years[n - 1].cluster?.id);
  return [
    table({
      id: "history",
      title: `The clusters of ${trade.listed([country])}, each as named when it joined`,
      rows: changes.toReversed(),
      most: 6,
      columns: [
        { label: "From", value: ({ year }) => year },
        {
          label: "Cluster",
          value: ({ name }) => name,
          show: ({ cluster, name }) => (cluster ? clusterTag(view, cluster) : name),
        },
        VERDICT_COLUMN,
      ],
    }),
    !isFixed && html("div.chips.control", years.map(chip)),
  ];
}

function countryTrend(view, periods) {
  const { trade, country } = view;
  const details = (year) => {
    const period = trade.period(year);
    const code = period.standIn(country);
    return [`${trade.name(code)}, ${year}`, tradeLines(period, code)];
  };
  const series = SIDES.map((side, place) => ({
    name: `${capital(side)}s`,
    colour: trade.palette[place],
    points: countryPoints(trade, country, side).map((point) => ({
      ...point,
      whole: point.total.whole,
    })),
  }));
  const years = periods.map(({ year }) => year);
  return figure({
    id: "country-trend",
    title: `Trade of ${whose(view, periods)}, ${yearSpan(years)}`,
    draw: (width) => ({
      chart: lineChart({ ...timeAxis(view, false, years), series, details }, width),
      legend: [
        lineLegend(trade),
        trade.hasGaps && { ...HATCHED_ENTRY, label: "Last known size of what is not reported" },
      ],
    }),
  });
}

export function countrySection(view) {
  const { trade, now, before, country } = view;
  if (country == null) return null;
  const exists = ({ year }) => trade.atlas.existsIn(country, year);
  const periods = [before, now].filter((period) => period && exists(period));
  const life = trade.sourceYears.map((year) => trade.period(year)).filter(exists);
  const member = now.members.get(now.standIn(country));
  const shocks = shocksIn(view).filter(
    (shock) => shock.country === trade.period(shock.year).standIn(country),
  );
  const brief = { country: trade.atlas.token(country), year: now.year };
  return html(
    "section.panel",
    { id: "country", tabindex: -1 },
    html(
      "div.caption",
      html("h2", trade.name(country)),
      trade.links.briefs &&
        html("span.site.control", siteLink(trade.links.briefs, brief, "All its trade")),
      button("Close", closeCountry, { id: "close", class: "control" }),
    ),
    caveats(view, periods),
    whereItIs(view, periods),
    shocks.map((shock) => html("p", shockBadge(shock), ` ${shock.year}: ${shock.text}`)),
    member && note(`Confidence in its ${now.year} cluster: ${percent(member.confidence)}.`),
    life.some((period) => period.size(period.standIn(country))) && [
      periods.length &&
        html(
          "div.pair",
          largestFirst(SIDES, (side) => now.total(now.standIn(country), side).whole).map((side) =>
            partnerTable(view, periods, side),
          ),
        ),
      life.length > 1 && countryTrend(view, life),
      clusterHistory(view),
    ],
  );
}
