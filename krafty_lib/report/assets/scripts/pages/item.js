// An item's page: one year, or any two.

import { chosenOf } from "../parts/address.js";
import { menu, yearMenu } from "../parts/controls.js";
import { runPage } from "../parts/page.js";
import { countrySearch } from "../parts/search.js";
import { Comparison } from "../model/comparison.js";
import { Trade } from "../model/trade.js";
import { viewOf } from "../model/view.js";
import { lookUp } from "../sections/cells.js";
import { clusterSection } from "../sections/clusters.js";
import { countrySection } from "../sections/country.js";
import { flowSection } from "../sections/flows.js";
import { leadSection } from "../sections/lead.js";
import { mapSection } from "../sections/maps.js";
import { methodSection } from "../sections/method.js";
import { moveSection } from "../sections/moves.js";
import { shockSection } from "../sections/shocks.js";
import { trendSection } from "../sections/trends.js";

export function showItem(data, world) {
  const trade = new Trade(data);
  runPage(
    countrySearch(trade.atlas, (code) => lookUp(trade, code)),
    () => {
      const year = chosenOf("year", trade.years, trade.item.main_year);
      const others = trade.years.filter((other) => other !== year);
      const other = chosenOf("against", others);
      const periods = (other ? [Math.min(year, other), Math.max(year, other)] : [year]).map((one) =>
        trade.period(one),
      );
      const before = other
        ? periods[0]
        : trade.yearBefore(year) && trade.period(trade.yearBefore(year));
      const comparison = before && new Comparison(before, periods.at(-1));
      const view = viewOf({ trade, world, periods, comparison });
      return {
        controls: [
          yearMenu(trade.years, year, (one) => trade.yearLabel(one)),
          others.length &&
            menu(
              "against",
              "Compare with",
              [["", "none"], ...others.map((one) => [one, `${one}`])],
              other ?? "",
            ),
        ],
        sections: [
          leadSection,
          mapSection,
          countrySection,
          trendSection,
          flowSection,
          moveSection,
          clusterSection,
          shockSection,
          methodSection,
        ].map((draw) => draw(view)),
      };
    },
  );
}
