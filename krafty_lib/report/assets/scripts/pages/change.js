// A change report. Its title, findings and first chart are in the HTML; this draws what follows.

import { fold } from "../parts/controls.js";
import { html, note, section } from "../parts/dom.js";
import { saveButtons } from "../parts/figure.js";
import { rowsOf } from "../parts/lists.js";
import { runPage } from "../parts/page.js";
import { Period } from "../model/period.js";
import { Trade } from "../model/trade.js";
import { viewOf } from "../model/view.js";
import { countrySearch } from "../sections/cells.js";
import { clusterContents } from "../sections/clusters.js";
import { countrySection } from "../sections/country.js";
import { flowContents } from "../sections/flows.js";
import { mapSection } from "../sections/maps.js";
import { jointContents } from "../sections/method.js";
import { moveCards, moveContents } from "../sections/moves.js";
import { shockCard, shockTable, shocksIn } from "../sections/shocks.js";
import { trendContents } from "../sections/trends.js";

function offerToSaveFirstChart() {
  const figure = document.getElementById("first-chart");
  const draw = () => ({ chart: figure.querySelector("svg").cloneNode(true) });
  const [title, explanation] = ["h3", ".note"].map(
    (part) => figure.querySelector(part).textContent,
  );
  figure.querySelector("figcaption").append(saveButtons({ title, explanation, draw }));
}

/** A year as the item's page has it, or several with the means that the warehouse compared. */
function periodOf(trade, { first, last, label, end, gaps }, compared) {
  if (first === last) return trade.period(last);
  const routes = compared
    .map((row) => ({ ...row, amount: row[`${end}_amount`], missing: row[`${end}_missing`] }))
    .filter(({ amount, missing }) => amount || missing);
  return new Period(trade, last, { first, label, routes, gaps: rowsOf(gaps) });
}

export function showChange(data, world) {
  const trade = new Trade(data);
  const { change } = data;
  const [routes, moves, joint] = ["routes", "moves", "joint"].map((name) => rowsOf(change[name]));
  const periods = change.periods.map((period) => periodOf(trade, period, routes));
  const span = periods.map(({ label }) => label).join(" to ");
  if (document.getElementById("first-chart")) offerToSaveFirstChart();

  runPage(countrySearch(trade), () => {
    const view = viewOf({ trade, world, periods, before: periods[0], moves, isFixed: true });
    const cards = change.shocks.map((shock) => shockCard(trade, shock));
    return {
      country: view.country && trade.name(view.country),
      sections: [
        section(
          "shocks",
          "The largest shocks",
          cards.length ? html("div.cards", cards) : note("There was none."),
        ),
        section(
          "lasting",
          change.lasting_title,
          change.lasting.length
            ? moveCards(view, change.lasting)
            : note("No country changed cluster by a lasting change in its own trade."),
        ),
        mapSection(view),
        countrySection(view),
        fold("flows", "Every trader and route", () => flowContents(view, routes)),
        fold("trends", "Trade over time", () => trendContents(view)),
        fold("all-shocks", "Every shock", () => shockTable(trade, span, shocksIn(view))),
        fold("moves", "Every move, the doubtful ones too", () => moveContents(view)),
        fold("clusters", "The clusters and their members", () => clusterContents(view)),
        joint.length &&
          fold("joint", "Both years clustered together", () => jointContents(view, joint)),
      ],
    };
  });
}
