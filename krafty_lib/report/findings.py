"""What a report opens with: a year or a comparison in a few plain sentences."""

from collections import Counter
from collections.abc import Sequence

from krafty_lib.report.comparison import Comparison, Switch
from krafty_lib.report.history import LARGE_SHARE, History
from krafty_lib.report.rows import Event, Move, Silence, Trader
from krafty_lib.report.wording import counted, listed, movement, percent, sentence

MOST_NAMED = 3
# Below this share of trade, routes that can't be compared don't merit a second figure.
NEGLIGIBLE_UNOBSERVED = 0.01


def comparison_findings(comparison: Comparison) -> list[str]:
    """Paragraphs: volume and who was silent; shares and partners; clusters."""
    c = comparison
    paragraphs = [
        [*_volume(c), *_silent_traders(c), *_seeming_changes(c), *_provisional(c)],
        [*_share_shifts(c, "export"), *_share_shifts(c, "import"), *_largest_switch(c)],
        regrouping(c.history, c.from_year, c.to_year, c.moves, c.events),
    ]
    return [" ".join(sentences) for sentences in paragraphs if sentences]


def headline(comparison: Comparison) -> str:
    before, after = _totals(comparison, like_for_like=True)
    n_confirmed = len(confirmed_movers(comparison.moves))
    moved = f"{counted(n_confirmed, 'confirmed mover')}" if n_confirmed else "no confirmed mover"
    if not before and not after:
        return f"No route can be compared; {moved}."
    return f"Trade {movement(before, after)} like for like; {moved}."


def year_findings(history: History, year: int) -> str:
    members = list(history.members[year].values())
    clusters = history.clusters[year]
    world = sum(member.exports for member in members)
    traded = f" traded {history.amount(world)}. They" if world else ""
    sentences = [
        f"In {year}, {len(members)} countries{traded} fall into "
        f"{counted(len(clusters), 'cluster')} by whom they sell to and buy from."
    ]
    if world:
        seller = max(members, key=lambda member: member.exports)
        buyer = max(members, key=lambda member: member.imports)
        sentences.append(
            f"The largest exporter was {history.mention(seller.country_code)}, with "
            f"{percent(seller.exports / world)} of the total, and the largest importer "
            f"{history.mention(buyer.country_code)}, with {percent(buyer.imports / world)}."
        )
    return " ".join(sentences + _silences(history, history.silences[year], f"for {year}"))


def regrouping(
    history: History, from_year: int, to_year: int, moves: Sequence[Move], events: Sequence[Event]
) -> list[str]:
    before, after = len(history.clusters[from_year]), len(history.clusters[to_year])
    n_continued = sum(event.event == "continued" for event in events)
    changes = Counter(move.change for move in moves)
    sentences = [
        f"Countries formed {counted(before, 'cluster')} in {from_year} and {after} in {to_year}; "
        f"{n_continued or 'none'} carried over."
    ]
    n_both = changes["stayed"] + changes["moved"]
    if not changes["moved"]:
        return [*sentences, "No country changed cluster."]
    sentences.append(
        f"Of the {n_both} that traded in both years, {changes['moved']} changed cluster."
    )
    if movers := confirmed_movers(moves):
        names = listed((history.mention(move.country_code) for move in movers), MOST_NAMED)
        sentences.append(
            f"For {len(movers)} of them a change in their own trade confirms the move: {names}."
        )
    else:
        sentences.append("No move is confirmed by a change in the country's own trade.")
    return sentences


def confirmed_movers(moves: Sequence[Move]) -> list[Move]:
    return [move for move in moves if move.change == "moved" and move.verdict == "confirmed"]


def seeming_change(trader: Trader) -> str:
    return f"Recorded {trader.side}s {movement(trader.from_amount, trader.to_amount)}"


def why_obscured(c: Comparison, trader: Trader) -> str:
    if trader.from_has_reported != trader.to_has_reported:
        return f"It did not report for {c.to_year if trader.from_has_reported else c.from_year}."
    partner = trader.top_unobserved_partner_code
    chiefly = f", chiefly those with {c.history.mention(partner)}" if partner is not None else ""
    return (
        f"{percent(trader.unobserved_share)} of one year's {trader.side}s can't be compared with "
        f"the other year{chiefly}."
    )


def _totals(c: Comparison, *, like_for_like: bool) -> tuple[float, float]:
    exporters = [trader for trader in c.traders if trader.side == "export"]
    if like_for_like:
        pairs = [(t.from_comparable_amount, t.to_comparable_amount) for t in exporters]
    else:
        pairs = [(t.from_amount, t.to_amount) for t in exporters]
    return sum(before for before, _ in pairs), sum(after for _, after in pairs)


def _volume(c: Comparison) -> list[str]:
    before, after = _totals(c, like_for_like=False)
    like_before, like_after = _totals(c, like_for_like=True)
    span = (
        f"from {c.history.amount(before)} in {c.from_year} "
        f"to {c.history.amount(after)} in {c.to_year}"
    )
    if not like_before and not like_after:
        return [f"Recorded world trade went {span}, but no route can be compared between them."]
    doubtful = abs(before - like_before) + abs(after - like_after)
    if doubtful <= NEGLIGIBLE_UNOBSERVED * max(before, after):
        return [f"World trade {movement(like_before, like_after)}, {span}."]
    return [
        f"Recorded world trade went {span}.",
        f"Like for like, on routes reported in both years, it {movement(like_before, like_after)}.",
    ]


def _silent_traders(c: Comparison) -> list[str]:
    """Large traders that reported in one year or in neither, each with its last known share."""
    silent: dict[int, dict[tuple[int, str], Silence]] = {
        year: {(row.country_code, row.side): row for row in c.history.silences[year]}
        for year in (c.from_year, c.to_year)
    }
    for trader in c.traders:
        is_used = c.history.item.reported_by in {"both", f"{trader.side}er"}
        if is_used and trader.from_has_reported != trader.to_has_reported:
            year = c.to_year if trader.from_has_reported else c.from_year
            share, share_year = max(
                (trader.from_world_share, c.from_year), (trader.to_world_share, c.to_year)
            )
            if share >= LARGE_SHARE:
                silence = Silence(year, trader.side, trader.country_code, share, share_year)
                silent[year][trader.country_code, trader.side] = silence

    earlier, later = silent.values()
    groups = {
        f"for {c.to_year}": [row for key, row in later.items() if key not in earlier],
        f"for {c.from_year}": [row for key, row in earlier.items() if key not in later],
        "for either year": [row for key, row in later.items() if key in earlier],
    }
    return [text for when, rows in groups.items() for text in _silences(c.history, rows, when)]


def _silences(history: History, silences: Sequence[Silence], when: str) -> list[str]:
    largest: dict[int, Silence] = {}
    for silence in sorted(silences, key=lambda row: -row.share):
        largest.setdefault(silence.country_code, silence)
    names = [
        f"{history.mention(row.country_code)} "
        f"({percent(row.share)} of world {row.side}s in {row.share_year})"
        if place < MOST_NAMED
        else history.mention(row.country_code)
        for place, row in enumerate(largest.values())
    ]
    return [sentence(f"{listed(names)} did not report {when}")] if names else []


def _seeming_changes(c: Comparison) -> list[str]:
    """The largest false change on each side, which a reader of the raw figures would fall for."""
    seeming = []
    for side in ("import", "export"):
        obscured = [t for t in c.obscured if t.side == side and not t.has_state_changed]
        if obscured:
            trader = max(obscured, key=lambda t: abs(t.to_amount - t.from_amount))
            seeming.append(f"{c.history.mention(trader.country_code)}'s {side}s")
    if not seeming:
        return []
    return [
        f"Gaps in reporting hide how {listed(seeming)} changed; "
        "such traders are set apart, and left out of the findings."
    ]


def _provisional(c: Comparison) -> list[str]:
    years = [year for year in (c.from_year, c.to_year) if year in c.history.item.provisional_years]
    return [f"{year} is provisional: many countries have yet to report." for year in years]


def _share_shifts(c: Comparison, side: str) -> list[str]:
    def told(trader: Trader, verb: str) -> str:
        before, after = trader.from_comparable_world_share, trader.to_comparable_world_share
        is_hub = c.history.is_hub(trader.country_code, c.from_year, c.to_year)
        hub = "; a likely re-export hub" if is_hub else ""
        name = c.history.mention(trader.country_code)
        return f"{name} {verb} most ({percent(before)} to {percent(after)}{hub})"

    shifts = c.share_shifts(side, most=1)
    parts = [told(trader, "gained" if trader.share_gain > 0 else "lost") for trader in shifts]
    if not parts:
        return []
    return [f"In like-for-like share of world {side}s, {listed(parts)}."]


def _largest_switch(c: Comparison) -> list[str]:
    def told(switch: Switch) -> str:
        name, loser, gainer = c.history.mention, switch.loser, switch.gainer
        partners = "buyers" if switch.trader.side == "export" else "suppliers"
        return (
            f"The largest change of {partners} was {name(switch.trader.country_code)}'s: "
            f"{name(loser.partner_code)} went from {percent(loser.before)} of its "
            f"{switch.trader.side}s to {percent(loser.after)}, and {name(gainer.partner_code)} "
            f"from {percent(gainer.before)} to {percent(gainer.after)}."
        )

    firsts = {switch.trader.side: switch for switch in reversed(c.switches)}
    return [told(firsts[side]) for side in ("import", "export") if side in firsts]
