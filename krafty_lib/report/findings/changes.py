"""What a change report opens with: two years' differences in a few plain sentences."""

from krafty_lib.report.findings.clusters import confirmed_movers, did_not_report, regrouping
from krafty_lib.report.findings.wording import movement, possessive, sentence, spoken
from krafty_lib.report.queries.comparison import Comparison, Switch
from krafty_lib.report.queries.history import LARGE_SHARE
from krafty_lib.report.queries.rows import Silence, Trader
from krafty_lib.words import counted, listed

# Below this share of trade, routes that can't be compared don't merit a second figure.
NEGLIGIBLE_UNOBSERVED = 0.01


def comparison_findings(comparison: Comparison) -> list[str]:
    """Paragraphs: volume and who was silent; shares; suppliers; clusters."""
    c = comparison
    paragraphs = [
        [*_volume(c), *_silent_traders(c), *_hidden_changes(c), *_provisional(c)],
        [*_winners_and_losers(c), *_disputes(c)],
        _new_suppliers(c),
        regrouping(c.history, c.from_year, c.to_year, c.moves, c.events),
    ]
    return [" ".join(sentences) for sentences in paragraphs]


def headline(comparison: Comparison) -> str:
    before, after = _totals(comparison, like_for_like=True)
    n_confirmed = len(confirmed_movers(comparison.moves))
    moved = f"{counted(n_confirmed, 'confirmed mover')}" if n_confirmed else "no confirmed mover"
    if not before and not after:
        return f"No route can be compared; {moved}."
    return f"Trade {movement(before, after)} like for like; {moved}."


def seeming_change(trader: Trader) -> str:
    return f"Recorded {trader.side}s {movement(trader.from_amount, trader.to_amount)}"


def why_obscured(c: Comparison, trader: Trader) -> str:
    if c.is_silent_once(trader):
        return f"It did not report for {c.to_year if trader.from_has_reported else c.from_year}."
    unobserved, total, year, other = max(
        (trader.from_unobserved_amount, trader.from_amount, c.from_year, c.to_year),
        (trader.to_unobserved_amount, trader.to_amount, c.to_year, c.from_year),
    )
    partner = trader.top_unobserved_partner_code
    way = "to" if trader.side == "export" else "from"
    chiefly = f", chiefly those {way} {c.history.mention(partner)}" if partner is not None else ""
    return (
        f"{spoken(unobserved / total)} of its {year} {trader.side}s have no like report "
        f"for {other}{chiefly}."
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
    trade = "world trade" if c.history.source.is_whole_world else "trade in this source"
    if not like_before and not like_after:
        return [f"Recorded {trade} went {span}, but no route can be compared between them."]
    doubtful = abs(before - like_before) + abs(after - like_after)
    if doubtful <= NEGLIGIBLE_UNOBSERVED * max(before, after):
        return [sentence(f"{trade} {movement(like_before, like_after)}, {span}")]
    return [
        f"Recorded {trade} went {span}.",
        f"Like for like, on routes reported in both years, it {movement(like_before, like_after)}.",
    ]


def _silent_traders(c: Comparison) -> list[str]:
    """Large traders that reported in one year or in neither, each with its last known share."""
    silent: dict[int, dict[tuple[int, str], Silence]] = {
        year: {(row.country_code, row.side): row for row in c.history.silences[year]}
        for year in (c.from_year, c.to_year)
    }
    for trader in c.traders:
        if c.is_silent_once(trader):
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
    told = [text for when, rows in groups.items() for text in did_not_report(c.history, rows, when)]
    coverage = c.history.coverage.get(c.to_year)
    if told and c.history.item.reported_by == "both" and coverage and coverage.both_sides_share:
        told.append("Partners' reports stand in where there are any.")
    return told


def _hidden_changes(c: Comparison) -> list[str]:
    """The largest doubtful change on each side, which the raw figures would pass off as real."""
    hidden = []
    large = LARGE_SHARE * max(_totals(c, like_for_like=False))
    for side in ("import", "export"):
        changes = {t: abs(t.to_amount - t.from_amount) for t in c.obscured if t.side == side}
        if changes and max(changes.values()) >= large:
            trader = max(changes, key=changes.__getitem__)
            hidden.append(f"{possessive(c.history.mention(trader.country_code))} {side}s")
    if not hidden:
        return []
    return [f"Reporting gaps hide how {listed(hidden)} changed, so those are set apart below."]


def _provisional(c: Comparison) -> list[str]:
    years = [year for year in (c.from_year, c.to_year) if year in c.history.item.provisional_years]
    return [f"Many countries have yet to report, so {year} is provisional." for year in years]


def _winners_and_losers(c: Comparison) -> list[str]:
    sentences, named = [], []
    for side in ("export", "import"):
        if shifts := c.share_shifts(side, most=1):
            sentences.append(f"Among {side}ers, {listed(_share_shift(c, t) for t in shifts)}.")
            named += [trader.country_code for trader in shifts]
    whole = "world trade" if c.history.source.is_whole_world else "the source's trade"
    opening = f"Shares of {whole} are like for like."
    sentences.insert(0, opening if sentences else "No share that can be compared changed much.")
    if hubs := [c.history.mention(code) for code in dict.fromkeys(named) if c.is_hub(code)]:
        verb = "is a likely re-export hub" if len(hubs) == 1 else "are likely re-export hubs"
        sentences.append(sentence(f"{listed(hubs)} {verb}"))
    return sentences


def _disputes(c: Comparison) -> list[str]:
    if not c.disputed_routes:
        return []
    largest, mention = c.disputed_routes[0], c.history.mention
    route = f"{mention(largest.exporter_code)} to {mention(largest.importer_code)}"
    others = len(c.disputed_routes) - 1
    more = f" and {counted(others, 'other large route')}" if others else ""
    return [f"The two sides' figures differ more than twofold for {route}{more}."]


def _share_shift(c: Comparison, trader: Trader) -> str:
    before, after = trader.from_comparable_world_share, trader.to_comparable_world_share
    verb = "gained" if trader.share_gain > 0 else "lost"
    name = c.history.mention(trader.country_code)
    return f"{name} {verb} most ({spoken(before)} to {spoken(after)})"


def _new_suppliers(c: Comparison) -> list[str]:
    def told(switch: Switch) -> str:
        loser, gainer = switch.loser, switch.gainer
        return (
            f"{c.history.mention(loser.partner_code)} went from {spoken(loser.before)} of its "
            f"imports to {spoken(loser.after)}, and {c.history.mention(gainer.partner_code)} "
            f"from {spoken(gainer.before)} to {spoken(gainer.after)}"
        )

    importers = [switch for switch in c.switches if switch.trader.side == "import"]
    sentences = [
        sentence(f"{c.history.mention(switch.trader.country_code)} {rank}: {told(switch)}")
        for switch, rank in zip(importers, ("changed suppliers most", "came next"), strict=False)
    ]
    return sentences or ["No large importer that can be compared changed its suppliers much."]
