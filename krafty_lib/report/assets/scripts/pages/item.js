// An item's page: one year, or any two.

import { chosenOf } from "../parts/address.js";
import { fold, menu, yearMenu } from "../parts/controls.js";
import { section } from "../parts/dom.js";
import { runPage } from "../parts/page.js";
import { yearSpan } from "../parts/words.js";
import { Trade } from "../model/trade.js";
import { viewOf } from "../model/view.js";
import { countrySearch } from "../sections/cells.js";
import { clusterContents } from "../sections/clusters.js";
import { countrySection } from "../sections/country.js";
import { exposureSection } from "../sections/exposure.js";
import { flowContents } from "../sections/flows.js";
import { leadSection } from "../sections/lead.js";
import { mapSection } from "../sections/maps.js";
import { methodContents } from "../sections/method.js";
import { moveContents } from "../sections/moves.js";
import { shockTable } from "../sections/shocks.js";
import { trendContents } from "../sections/trends.js";

function itemSections(view) {
  const { trade, now, before } = view;
  return [
    leadSection(view),
    mapSection(view),
    countrySection(view),
    trade.sourceYears.length > 1 && section("trends", "Trade over time", trendContents(view)),
    section("flows", "Who sells to whom", flowContents(view)),
    now.routes.length && exposureSection(view),
    before && section("moves", "Who moved", moveContents(view)),
    section("clusters", `The clusters of ${now.year}`, clusterContents(view)),
    trade.shocks.length &&
      fold("shocks", "The shocks of all years", () =>
        shockTable(trade, yearSpan(trade.years), trade.shocks),
      ),
    fold("method", "How the clusters were found", () => methodContents(view)),
  ];
}

export function showItem(data, world) {
  const trade = new Trade(data);
  runPage(countrySearch(trade), () => {
    const year = chosenOf("year", trade.years, trade.item.main_year);
    const others = trade.years.filter((other) => other !== year);
    const other = chosenOf("against", others);
    const years = other ? [Math.min(year, other), Math.max(year, other)] : [year];
    const periods = years.map((one) => trade.period(one));
    const previous = trade.yearBefore(years.at(-1));
    const before = other ? periods[0] : previous && trade.period(previous);
    // The warehouse stores its verdicts on successive years only.
    const moves = before?.year === previous ? (trade.moves.get(years.at(-1)) ?? []) : null;
    const view = viewOf({ trade, world, periods, before, moves });
    const coverage = periods.map(({ facts }) => facts.coverage);
    document.getElementById("coverage").textContent = coverage.join(" ");
    const choices = [["", "none"], ...others.map((one) => [one, `${one}`])];
    return {
      year,
      country: view.country && trade.name(view.country),
      controls: [
        yearMenu(trade.years, year, (one) => trade.yearLabel(one)),
        others.length && menu("against", "Compare with", choices, other ?? ""),
      ],
      sections: itemSections(view),
    };
  });
}
