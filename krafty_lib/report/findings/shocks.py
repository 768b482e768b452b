"""The story of two successive years: their largest shocks, or that little changed."""

from collections.abc import Iterable

from krafty_lib.report.findings.story import (
    NO_CHART,
    BarGroup,
    BarPair,
    Chart,
    Record,
    Story,
    StoryFacts,
)
from krafty_lib.report.queries.change import OTHER_SIDE, Shift

# An ordinary year's largest shock changes less than this share of an item's world trade.
NOTABLE_SHOCK = 0.02
# Beyond this many times, a rise reads better as its two amounts than as a percentage.
MOST_GROWTH = 4
MOST_TOLD = 2
MOST_CHARTED = 3
MOST_PARTNERS = 3


def distinct_shocks(shocks: Iterable[Record], most: int) -> list[Record]:
    """The first few, with no country's side twice, and no event again from its other end."""
    kept: list[Record] = []
    for shock in shocks:
        is_repeat = any(
            (shock["country"], shock["side"]) == (other["country"], other["side"])
            or (shock["year"], shock["country"], shock["partner"])
            == (other["year"], other["partner"], other["country"])
            for other in kept
        )
        if not is_repeat and len(kept) < most:
            kept.append(shock)
    return kept


def shock_story(facts: StoryFacts) -> Story:
    shocks = distinct_shocks(facts.shocks, MOST_CHARTED)
    if not shocks:
        return Story(
            "Little changed", ["no country's trade changed enough to be a shock"], NO_CHART
        )
    findings = [_finding(facts, shock) for shock in shocks[:MOST_TOLD]]
    chart = Chart(
        "The largest shocks, by partner",
        "Amounts are like for like: they count only the routes that are known in both years.",
        [_group(facts, shock) for shock in shocks],
    )
    if shocks[0]["world_share"] < NOTABLE_SHOCK:
        findings[0] = f"even the largest shock was slight: {findings[0]}"
        return Story("Little changed", findings, chart)
    return Story(_headline(facts, shocks[0]), findings, chart)


def _headline(facts: StoryFacts, shock: Record) -> str:
    trade = f"{facts.whose(shock['country'])} {shock['side']}s"
    shift = Shift(shock["from_amount"], shock["to_amount"])
    if shock["kind"] == "switch" and (switch := _switch(facts, shock)):
        partners = _partners(facts, shock)
        lesser, greater = sorted(switch, key=lambda code: abs(partners[code].change))
        if 2 * abs(partners[lesser].change) >= abs(partners[greater].change):
            old, new = (facts.countries([code]) for code in switch)
            return f"{trade} shifted from {old} to {new}"
        # No one partner made up for the other, so the one that changed most is the news.
        trade, shift = f"{trade} {_way(shock)} {facts.countries([greater])}", partners[greater]
    if 0 < shift.after < MOST_GROWTH * shift.before:
        return f"{trade} {facts.words.growth(shift.after / shift.before - 1)}"
    return f"{trade} {facts.words.movement(shift.before, shift.after, facts.item.unit)}"


def _finding(facts: StoryFacts, shock: Record) -> str:
    def moved(shift: Shift) -> str:
        return facts.words.movement(shift.before, shift.after, facts.item.unit)

    trade = f"{facts.whose(shock['country'])} {shock['side']}s"
    if shock["kind"] == "switch" and (switch := _switch(facts, shock)):
        way, partners = _way(shock), _partners(facts, shock)
        old, new = (f"{way} {facts.countries([code])} {moved(partners[code])}" for code in switch)
        return f"{trade} {old}, while those {new}"
    return f"{trade} {moved(Shift(shock['from_amount'], shock['to_amount']))}"


def _switch(facts: StoryFacts, shock: Record) -> tuple[int, int] | None:
    """The partners with which trade fell most, and rose most."""
    changes = {code: shift.change for code, shift in _partners(facts, shock).items()}
    ranked = sorted(changes, key=changes.__getitem__)
    return (
        (ranked[0], ranked[-1]) if ranked and changes[ranked[0]] < 0 < changes[ranked[-1]] else None
    )


def _partners(facts: StoryFacts, shock: Record) -> dict[int, Shift]:
    side = shock["side"]
    partners: dict[int, Shift] = {}
    for route in facts.routes:
        if route.country(side) == shock["country"]:
            code = route.country(OTHER_SIDE[side])
            known = partners.get(code, Shift())
            partners[code] = Shift(
                known.before + route.from_comparable, known.after + route.to_comparable
            )
    return partners


def _group(facts: StoryFacts, shock: Record) -> BarGroup:
    def bars(label: str, shift: Shift) -> BarPair:
        before, after = (
            facts.words.amount(n, facts.item.unit) for n in (shift.before, shift.after)
        )
        return BarPair(label, shift, f"{before} → {after}")

    country, side, partners = shock["country"], shock["side"], _partners(facts, shock)
    told = (_switch(facts, shock) or ()) if shock["kind"] == "switch" else ()
    changed = sorted(partners, key=lambda code: (code not in told, -abs(partners[code].change)))
    clusters = (route.cluster(side) for route in facts.routes if route.country(side) == country)
    return BarGroup(
        total=bars(
            f"{facts.names[country]}, {side}s", Shift(shock["from_amount"], shock["to_amount"])
        ),
        parts=[
            bars(f"{_way(shock)} {facts.countries([code])}", partners[code])
            for code in changed[:MOST_PARTNERS]
            if partners[code].change
        ],
        cluster_id=next(clusters, None),
    )


def _way(shock: Record) -> str:
    return "to" if shock["side"] == "export" else "from"
