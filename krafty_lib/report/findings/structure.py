"""How trade changed as a whole, and what became of its clusters."""

from collections import Counter

from krafty_lib.report.findings.wording import sentence, spoken, with_article
from krafty_lib.report.queries.news import News
from krafty_lib.report.queries.verdicts import Link, Move
from krafty_lib.words import counted, listed

MOST_MOVERS_NAMED = 3
MOST_EVENTS = 2
# Fewer countries come and go in any year.
NOTABLE_GROWTH = 3


def as_a_whole(news: News) -> list[str]:
    row = news.structure
    measures = {
        "the three largest exporters' share": (
            row.from_top_three_export_share,
            row.to_top_three_export_share,
        ),
        "trade within regions": (row.from_in_region_share, row.to_in_region_share),
        "trade within clusters": (row.from_in_cluster_share, row.to_in_cluster_share),
    }
    told = [
        f"{name} {_shift(before, after)}"
        for name, (before, after) in measures.items()
        if before is not None and after is not None
    ]
    if not told:
        return []
    held = ["Unreported routes count here at their last known amounts."] * bool(news.silent_giants)
    return [sentence(listed(told)), *held]


def regrouping(news: News) -> list[str]:
    before = len({link.from_cluster_id for link in news.verdicts.links} - {None})
    after = len({link.to_cluster_id for link in news.verdicts.links} - {None})
    continued = [link for link in news.verdicts.links if link.event == "continued"]
    events = [link for link in news.verdicts.links if link.event != "continued"]
    events.sort(key=lambda link: -link.n_countries)
    carried = (
        "all of which" if len(continued) == after > 1 else f"of which {len(continued) or 'none'}"
    )
    return [
        f"Countries formed {counted(before, 'cluster')} in {news.earlier.last} and {after} in "
        f"{news.later.last}, {carried} carried over.",
        *_growth(news, continued),
        *(_event(news, link) for link in events[:MOST_EVENTS]),
        *_moves(news),
    ]


def confirmed_movers(news: News) -> list[Move]:
    """Those that redirected most come first, but after them any that moved back a year later."""
    movers = [
        move
        for move in news.verdicts.moves
        if move.change == "moved" and move.verdict == "confirmed"
    ]
    return sorted(movers, key=lambda move: move.is_lasting is False)


def _shift(before: float, after: float) -> str:
    if spoken(before) == spoken(after):
        return f"stayed at {spoken(after)}"
    return f"{'rose' if after > before else 'fell'} from {spoken(before)} to {spoken(after)}"


def _growth(news: News, continued: list[Link]) -> list[str]:
    def gain(link: Link) -> int:
        return (link.to_n_countries or 0) - (link.from_n_countries or 0)

    grown = max(continued, key=gain, default=None)
    if grown is None or gain(grown) < NOTABLE_GROWTH:
        return []
    sizes = f"from {grown.from_n_countries} to {grown.to_n_countries} countries"
    was_anothers = any(
        link.from_cluster_name == grown.to_cluster_name != grown.from_cluster_name
        for link in news.verdicts.links
    )
    former = f", called “{grown.from_cluster_name}” in {news.earlier.last}," * was_anothers
    return [f"“{grown.to_cluster_name}”{former} grew most, {sizes}."]


def _event(news: News, link: Link) -> str:
    """A continuing cluster goes by its later name, as on the page."""
    names = {each.to_cluster_id: each.to_cluster_name for each in news.verdicts.links}
    old, new = f"“{link.from_cluster_name}”", f"“{link.to_cluster_name}”"
    if heir := news.verdicts.heirs.get(link.from_cluster_id or 0):
        old = f"“{names[heir]}”"
    elif old == new:
        verb = "took in" if link.event == "merged" else "split off from"
        return f"{new} {verb} the {news.earlier.last} cluster of that name."
    elif link.from_cluster_name in names.values():
        old = f"{news.earlier.last}'s {old}"
    told = {
        "appeared": f"{new} is new.",
        "dissolved": f"{old} ended.",
        "split": f"{new} split off from {old}.",
        "merged": f"{old} merged into {new}.",
    }
    return told[link.event]


def _moves(news: News) -> list[str]:
    changes = Counter(move.change for move in news.verdicts.moves)
    if not changes["moved"]:
        return ["No country changed cluster."]
    n_both = changes["stayed"] + changes["moved"]
    told = [f"Of the {n_both} countries that traded in both years, {changes['moved']} moved."]
    if movers := confirmed_movers(news):
        names = listed(with_article(move.short_name) for move in movers[:MOST_MOVERS_NAMED])
        lead = ", above all for" if len(movers) > MOST_MOVERS_NAMED else ":"
        told.append(f"A large change in their own trade confirms {len(movers)}{lead} {names}.")
    else:
        told.append("No move is confirmed by a large change in the country's own trade.")
    n_gaps = sum(
        move.change == "moved" and move.verdict == "reporting_gap" for move in news.verdicts.moves
    )
    if n_gaps:
        told.append(f"Missing reports account for {counted(n_gaps, 'move')}.")
    return told
