// What a page opens with: a few figures, and what to know before quoting them.

import { html } from "../parts/dom.js";
import { capital, countries, growth, listed, percent } from "../parts/wording.js";
import { SIDES } from "../model/period.js";
import { tile } from "./cells.js";
import { shockCards } from "./shocks.js";

// A silent country is named at the top of the page from this share of trade.
const NAMED_SILENT_SHARE = 0.01;
const STANDING_IN = "Partners' reports stand in where there are any.";
const UNSEEN =
  "So partners' totals are short, and other countries' shares look larger than they were.";

const warning = (title, text) => html("p.warning", html("b", `${title}. `), text);

function totalTile({ trade, now, comparison }) {
  const { before } = comparison ?? {};
  const rise = before && now.world.since(before.world);
  const change =
    before &&
    (rise == null
      ? `${before.world.text} in ${before.label}`
      : `${growth(rise / before.world.amount)} on ${before.label}`);
  const title = capital(
    `${now.world.isShort ? "recorded " : ""}${trade.scope} trade, ${now.label}`,
  );
  return tile(title, trade.amount(now.world.amount), now.world.caveat || change);
}

function leaderTile({ trade, now }, side) {
  const [code] = now.traders(side);
  const total = now.total(code, side);
  const share = !total.isShort && `${total.text}, ${percent(now.share(total))} of recorded trade`;
  return tile(
    `Largest ${side}er${total.isUnknown ? " when last known" : ""}`,
    trade.name(code),
    share || total.fullText,
  );
}

function clusterTile({ now, comparison }) {
  const moved = comparison && `; ${comparison.moves.length} moved since ${comparison.before.year}`;
  return tile(
    "Clusters",
    `${now.clusters.length}`,
    `of ${countries(now.members.size)}${moved || ""}`,
  );
}

export function warnings({ trade, periods }) {
  return periods.map((period) => {
    const isLarge = (code) =>
      period
        .silentSides(code)
        .some((side) => period.total(code, side).whole >= NAMED_SILENT_SHARE * period.world.whole);
    const silent = period.silent.filter(isLarge).map((code) => trade.name(code));
    const revised = (trade.revisions.get(period.year) ?? []).map(({ country }) =>
      trade.name(country),
    );
    return [
      silent.length &&
        warning(
          `Not reported for ${period.label}`,
          `${listed(silent, 5)} gave no usable figures. ${trade.item.reporting_sides.length > 1 ? STANDING_IN : UNSEEN}`,
        ),
      trade.item.provisional_years.includes(period.year) &&
        warning(`${period.year} is provisional`, "Many countries have yet to report."),
      revised.length &&
        warning(
          "Revised",
          `The latest release changed the ${period.year} cluster of ${countries(revised.length)}: ${listed(revised, 8)}.`,
        ),
    ];
  });
}

export function leadSection(view) {
  const tiles = [
    totalTile(view),
    view.now.routes.length && SIDES.map((side) => leaderTile(view, side)),
    clusterTile(view),
  ];
  return html(
    "section",
    { id: "lead" },
    html("div.tiles", tiles),
    warnings(view),
    shockCards(view),
  );
}
