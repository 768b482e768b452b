"""What a change report opens with: two years' or periods' differences in a few plain sentences."""

import re
from dataclasses import dataclass

from krafty_lib.report.findings import amounts, structure
from krafty_lib.report.findings.wording import movement, possessive, sentence, with_article
from krafty_lib.report.queries.news import News
from krafty_lib.words import counted

MOST_SWITCHES = 2


@dataclass(frozen=True)
class Section:
    title: str
    text: str


@dataclass(frozen=True)
class Findings:
    headline: str
    sections: tuple[Section, ...]


def comparison_findings(news: News) -> Findings:
    told = {
        "Trade": amounts.volume(news),
        "Shares": amounts.shares(news),
        "Shocks": _shocks(news),
        "Partners": _new_partners(news),
        "Structure": structure.as_a_whole(news),
        "Clusters": structure.regrouping(news),
    }
    sections = (Section(title, " ".join(text)) for title, text in told.items() if text)
    return Findings(_headline(news), tuple(sections))


def _headline(news: News) -> str:
    before, after = amounts.like_for_like(news)
    n_confirmed = len(structure.confirmed_movers(news))
    moved = counted(n_confirmed, "confirmed mover") if n_confirmed else "no confirmed mover"
    if not before and not after:
        return f"No route can be compared; {moved}."
    if amounts.is_all_in_sight(news):
        trade = "Recorded trade" if news.silent_giants else "Trade"
        return f"{trade} {movement(*amounts.recorded(news))}; {moved}."
    return f"Trade {movement(before, after)} like for like; {moved}."


def _shocks(news: News) -> list[str]:
    return [
        shock.description if news.is_one_step else f"{shock.year}: {shock.description}"
        for shock in sorted(news.shocks, key=lambda shock: shock.year)
    ]


def _new_partners(news: News) -> list[str]:
    told = {shock.country_code for shock in news.shocks if news.is_one_step}
    changed = [
        _told_of(move.short_name, move.trade_change)
        for move in news.verdicts.moves
        if move.is_large and move.trade_change and move.country_code not in told
    ]
    return changed[:MOST_SWITCHES]


def _told_of(country: str, change: str) -> str:
    """The warehouse's sentence says "its", as it stands beside the country's name there."""
    whose = possessive(with_article(country))
    return sentence(re.sub(r"\b[Ii]ts\b", lambda _: whose, change, count=1).removesuffix("."))
