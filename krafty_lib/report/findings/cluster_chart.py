"""The chart of distant years: the trade between the main clusters, before and after."""

from collections.abc import Sequence

from krafty_lib.report.findings.story import BarGroup, BarPair, Chart, StoryFacts
from krafty_lib.report.queries.change import OTHER_SIDE, Shift, country_shares, shares_by
from krafty_lib.text.words import listed

# So many rows fit a first screen.
MOST_GROUPS = 4
MOST_PARTS = 7


def cluster_chart(
    facts: StoryFacts, side: str, named: Sequence[int], changed: tuple[int | None, int | None]
) -> Chart:
    """The largest clusters on one side, and the partners with which their trade changed most.

    The `named` countries and the `changed` pair of exporting and importing clusters always show.
    """
    other, shares = OTHER_SIDE[side], country_shares(facts.routes, side)
    cluster_of = {route.country(side): route.cluster(side) for route in facts.routes}
    totals = shares_by(facts.routes, lambda route: route.cluster(side))
    pairs = shares_by(facts.routes, lambda route: (route.cluster(side), route.cluster(other)))
    told = changed if side == "export" else (changed[1], changed[0])
    needed = {told[0], *(cluster_of[code] for code in named)}
    shown = sorted(totals, key=lambda one: (one not in needed, -totals[one].size))
    shown = shown[: max(MOST_GROUPS, len(needed))]
    parts = [pair for pair in pairs if pair[0] in shown and pairs[pair].size]
    parts = sorted(parts, key=lambda pair: (pair != told, -abs(pairs[pair].change)))[:MOST_PARTS]
    way = "to" if side == "export" else "from"

    def group(cluster_id: int | None) -> BarGroup:
        countries = [
            _bars(facts, f"of which {facts.countries([code])}", shares[code])
            for code in named
            if cluster_of[code] == cluster_id
        ]
        partners = [
            _bars(
                facts,
                "within the cluster" if own == partner else f"{way} “{facts.cluster(partner)}”",
                pairs[own, partner],
            )
            for own, partner in sorted(parts, key=lambda pair: -pairs[pair].size)
            if own == cluster_id
        ]
        total = _bars(facts, facts.cluster(cluster_id), totals[cluster_id])
        return BarGroup(total, [*countries, *partners], cluster_id)

    groups = [group(one) for one in sorted(shown, key=lambda one: -totals[one].change)]
    title = f"{side.capitalize()}s of the main clusters, as shares of {facts.source.scope} trade"
    return Chart(title, _explanation(facts, named), groups)


def _explanation(facts: StoryFacts, named: Sequence[int]) -> str:
    told = [f"Clusters have their members and names of {facts.later.last} throughout."]
    if any(route.from_missing or route.to_missing for route in facts.routes):
        told.append("Unreported routes count at their last known amounts, or are left out.")
    ended = {
        facts.names[code]
        for route in facts.routes
        for code, heir in (
            (route.exporter, route.exporter_heir),
            (route.importer, route.importer_heir),
        )
        if code != heir and heir in named
    }
    if ended:
        told.append(f"The trade of {listed(sorted(ended))} counts for its largest successor.")
    return " ".join(told)


def _bars(facts: StoryFacts, label: str, shift: Shift) -> BarPair:
    before, after = map(facts.words.percent, (shift.before, shift.after))
    return BarPair(label, shift, f"{before} → {after}")
