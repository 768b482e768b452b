"""A year's clusters, and how they differ from another year's, in a few plain sentences."""

from collections import Counter
from collections.abc import Sequence

from krafty_lib.report.findings.wording import sentence, spoken
from krafty_lib.report.queries.history import History
from krafty_lib.report.queries.rows import Event, Move, Silence
from krafty_lib.words import counted, listed

MOST_NAMED = 3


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
            f"{spoken(seller.exports / world)} of the total, and the largest importer "
            f"{history.mention(buyer.country_code)}, with {spoken(buyer.imports / world)}."
        )
    return " ".join(sentences + did_not_report(history, history.silences[year], f"for {year}"))


def regrouping(
    history: History, from_year: int, to_year: int, moves: Sequence[Move], events: Sequence[Event]
) -> list[str]:
    before, after = len(history.clusters[from_year]), len(history.clusters[to_year])
    n_continued = sum(event.event == "continued" for event in events)
    changes = Counter(move.change for move in moves)
    sentences = [
        f"Countries formed {counted(before, 'cluster')} in {from_year} and {after} in {to_year}, "
        f"of which {n_continued or 'none'} carried over.",
        *_largest_event(history, moves, events),
    ]
    n_both = changes["stayed"] + changes["moved"]
    if not changes["moved"]:
        return [*sentences, "No country changed cluster."]
    sentences.append(
        f"Of the {n_both} countries that traded in both years, {changes['moved']} changed cluster."
    )
    if movers := confirmed_movers(moves):
        names = listed(history.mention(move.country_code) for move in movers[:MOST_NAMED])
        names = f", above all for {names}" if len(movers) > MOST_NAMED else f": {names}"
        sentences.append(
            f"A change in the country's own trade confirms {len(movers)} of these moves{names}."
        )
    else:
        sentences.append("No move is confirmed by a change in the country's own trade.")
    if n_gaps := sum(move.change == "moved" and move.verdict == "reporting_gap" for move in moves):
        sentences.append(f"Gaps in reporting account for {counted(n_gaps, 'move')}.")
    return sentences


def confirmed_movers(moves: Sequence[Move]) -> list[Move]:
    return [move for move in moves if move.change == "moved" and move.verdict == "confirmed"]


def did_not_report(history: History, silences: Sequence[Silence], when: str) -> list[str]:
    largest: dict[int, Silence] = {}
    for silence in sorted(silences, key=lambda row: -row.share):
        largest.setdefault(silence.country_code, silence)
    names = [
        f"{history.mention(row.country_code)} "
        f"({spoken(row.share)} of world {row.side}s in {row.share_year})"
        if place < MOST_NAMED
        else history.mention(row.country_code)
        for place, row in enumerate(largest.values())
    ]
    return [sentence(f"{listed(names)} did not report {when}")] if names else []


def _largest_event(history: History, moves: Sequence[Move], events: Sequence[Event]) -> list[str]:
    """The event that involves most countries, unless a gap in reporting made it."""
    real = [e for e in events if e.event != "continued" and not e.is_reporting_gap(moves)]
    if not real:
        return []
    event = max(real, key=lambda event: len(event.involved(moves)))
    old, new = (
        f"“{history.clusters[year][cluster_id].name}” ({cluster_id})" if cluster_id else ""
        for year, cluster_id in (
            (event.from_year, event.from_cluster_id),
            (event.to_year, event.to_cluster_id),
        )
    )
    told = {
        "appeared": f"{new} appeared",
        "dissolved": f"{old} dissolved",
        "split": f"{new} split off from {old}",
        "merged": f"{old} merged into {new}",
    }
    return [f"The cluster {told[event.event]}."]
