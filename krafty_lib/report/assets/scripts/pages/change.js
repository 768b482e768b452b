// A change report: two years or periods, with the warehouse's verdicts. Its findings are in the HTML.

import { html } from "../parts/dom.js";
import { rowsOf } from "../parts/lists.js";
import { runPage } from "../parts/page.js";
import { countrySearch } from "../parts/search.js";
import { Comparison } from "../model/comparison.js";
import { Trade } from "../model/trade.js";
import { viewOf } from "../model/view.js";
import { lookUp } from "../sections/cells.js";
import { clusterSection } from "../sections/clusters.js";
import { countrySection } from "../sections/country.js";
import { flowSection } from "../sections/flows.js";
import { warnings } from "../sections/lead.js";
import { mapSection } from "../sections/maps.js";
import { crossYearSection } from "../sections/method.js";
import { moveSection } from "../sections/moves.js";
import { shockSection } from "../sections/shocks.js";
import { trendSection } from "../sections/trends.js";

export function showChange(data, world) {
  const trade = new Trade(data);
  const periods = data.periods.map(([first, last]) => trade.period(first, last));
  const comparison = new Comparison(...periods, {
    moves: data.compared_moves,
    events: data.compared_events,
  });
  runPage(
    countrySearch(trade.atlas, (code) => lookUp(trade, code)),
    () => {
      const view = viewOf({ trade, world, periods, comparison, isFixed: true });
      const sections = [
        mapSection,
        countrySection,
        moveSection,
        flowSection,
        trendSection,
        shockSection,
        clusterSection,
      ].map((draw) => draw(view));
      return {
        sections: [
          html("section", { id: "lead" }, warnings(view)),
          sections,
          crossYearSection(view, rowsOf(data.cross_years)),
        ],
      };
    },
  );
}
