// What an item's page opens with: a few figures, and what to know before quoting them.

import { html } from "../parts/dom.js";
import { capital, countries, percent } from "../parts/words.js";
import { SIDES } from "../model/period.js";
import { warning } from "./cells.js";
import { shockCards } from "./shocks.js";

const tile = (title, figure, remark) =>
  html("div.tile", html("span", title), html("b", figure), html("small", remark));

function totalTile({ trade, now, before }) {
  const title = `${now.world.isShort ? "recorded " : ""}${trade.scope} trade, ${now.label}`;
  const remark = now.world.caveat || (before && `${before.world.text} in ${before.label}`);
  return tile(capital(title), trade.amount(now.world.amount), remark);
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

export function leadSection(view) {
  const { trade, now, periods } = view;
  return html(
    "section",
    { id: "lead" },
    html(
      "div.tiles",
      totalTile(view),
      now.routes.length && SIDES.map((side) => leaderTile(view, side)),
      tile("Clusters", `${now.clusters.length}`, `of ${countries(now.members.size)}`),
    ),
    periods.map(({ year }) => trade.warnings.get(year)?.map(warning)),
    shockCards(view, 3),
  );
}
