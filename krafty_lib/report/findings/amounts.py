"""How much was traded at each end, who gained and lost, and what silence hides."""

from typing import TypeVar

from krafty_lib.periods import Period
from krafty_lib.report.findings.wording import (
    amount,
    movement,
    possessive,
    sentence,
    spoken,
    with_article,
)
from krafty_lib.report.queries.news import Interim, Leader, News, SilentGiant, Trader
from krafty_lib.words import listed

# Below this share of trade, routes that can't be compared don't merit a second figure.
NEGLIGIBLE_UNOBSERVED = 0.01
# Half a percentage point of world trade.
NOTABLE_GAIN = 0.005
NOTABLE_PEAK = 0.02
MOST_NAMED = 3

_STANDING_IN = "Partners' reports stand in where there are any."

Row = TypeVar("Row", Trader, Leader)


def volume(news: News) -> list[str]:
    before, after = recorded(news)
    trade = "world trade" if news.source.is_whole_world else "trade in this source"
    span = f"from {_amount_in(news, before, news.earlier)} to {_amount_in(news, after, news.later)}"
    if is_all_in_sight(news):
        trade = f"recorded {trade}" if news.silent_giants else trade
        told = [sentence(f"{trade} {movement(before, after)}, {span}")]
    elif any(like := like_for_like(news)):
        told = [
            f"Recorded {trade} went {span}.",
            f"Like for like, on the routes reported in {news.both}, it {movement(*like)}.",
        ]
    else:
        told = [f"Recorded {trade} went {span}, but no route can be compared between them."]
    years = {*news.earlier.years, *news.later.years}.intersection(news.item.provisional_years)
    is_two_sided = news.source.lists_reports and len(news.item.reporting_sides) > 1
    return [
        *told,
        *_silences(news),
        *([_STANDING_IN] if news.silent_giants and is_two_sided else []),
        *(
            f"Many countries have yet to report, so {year} is provisional."
            for year in sorted(years)
        ),
    ]


def shares(news: News) -> list[str]:
    told = _interim(news.interim) if news.interim else []
    believed = [trader for trader in news.traders if _is_believed(news, trader)]
    named: list[Trader] = []
    for side in ("export", "import"):
        on_side = [trader for trader in believed if trader.side == side]
        ends: list[Trader] = _extremes(on_side)
        if ends:
            among = f"among {side}ers"
            if news.silent_giants and not named:
                among = f"from {news.earlier} to {news.later}, like for like {among}"
            told.append(sentence(f"{among}, {listed(_change(news, each) for each in ends)}"))
            named += ends
    if hubs := list(dict.fromkeys(with_article(t.short_name) for t in named if t.is_likely_hub)):
        told.append(sentence(f"much of the trade of {listed(hubs)} may only pass through"))
    return [*(told or ["No share that can be compared changed much."]), *_hidden(news)]


def like_for_like(news: News) -> tuple[float, float]:
    sellers = [trader for trader in news.traders if trader.side == "export"]
    return sum(each.from_like for each in sellers), sum(each.to_like for each in sellers)


def is_all_in_sight(news: News) -> bool:
    totals = recorded(news)
    doubtful = sum(abs(a - b) for a, b in zip(totals, like_for_like(news), strict=True))
    return doubtful <= NEGLIGIBLE_UNOBSERVED * max(totals)


def recorded(news: News) -> tuple[float, float]:
    sellers = [trader for trader in news.traders if trader.side == "export"]
    return sum(t.from_amount or 0 for t in sellers), sum(t.to_amount or 0 for t in sellers)


def _amount_in(news: News, value: float, period: Period) -> str:
    yearly = " a year" if len(period.years) > 1 else ""
    return f"{amount(value, news.item.unit)}{yearly} in {period}"


def _silences(news: News) -> list[str]:
    largest: dict[str, SilentGiant] = {}
    for giant in news.silent_giants:
        largest.setdefault(giant.short_name, giant)
    by_end: dict[str, list[str]] = {}
    for giant in largest.values():
        ends = [news.earlier] * giant.is_silent_earlier + [news.later] * giant.is_silent_later
        when = " or ".join(
            f"some or all of {end}" if len(end.years) > 1 else str(end) for end in ends
        )
        size = f"{spoken(giant.reported_share)} of {giant.side}s in {giant.reported_year}"
        by_end.setdefault(when, []).append(f"{with_article(giant.short_name)} ({size})")
    return [
        sentence(f"{listed(names, MOST_NAMED)} gave no usable report for {when}")
        for when, names in by_end.items()
    ]


def _interim(interim: Interim) -> list[str]:
    giant, name = interim.giant, with_article(interim.giant.short_name)
    told, others = [], [row for row in interim.leaders if row.short_name != giant.short_name]
    for own in set(interim.leaders) - set(others):
        verb = "rose" if own.to_share > own.from_share else "fell"
        last = ", its last report" if giant.is_silent_later else ""
        told.append(
            sentence(
                f"{possessive(name)} share of {giant.side}s {verb} from {spoken(own.from_share)} "
                f"in {interim.earlier} to {spoken(own.to_share)} in {interim.later}{last}"
            )
        )
        told += _highs(giant, max(own.from_share, own.to_share) + NOTABLE_PEAK)
    if ends := _extremes(others):
        span = f"From {interim.earlier} to {interim.later}, among the other {giant.side}ers"
        told.append(f"{span}, {listed(map(_shift, ends))}.")
    return told


def _highs(giant: SilentGiant, least: float) -> list[str]:
    """A last report is often short already, so the shares before it belong to the story."""
    highs: dict[int | None, str] = {}
    if giant.is_silent_later and (before := giant.share_before or 0) >= least:
        highs[giant.reported_year - 1] = f"was {spoken(before)}"
    if (peak := giant.peak_share or 0) >= least:
        highs[giant.peak_year] = f"peaked at {spoken(peak)}"
    told = listed(f"{high} in {year}" for year, high in highs.items())
    return [f"It {told}."] if told else []


def _extremes(rows: list[Row]) -> list[Row]:
    """The largest gain of share, then the largest loss, of those worth telling."""
    ranked = sorted(rows, key=lambda row: row.from_share - row.to_share)
    gains = [row for row in ranked if row.to_share - row.from_share >= NOTABLE_GAIN]
    losses = [row for row in ranked if row.from_share - row.to_share >= NOTABLE_GAIN]
    return gains[:1] + losses[-1:]


def _is_believed(news: News, trader: Trader) -> bool:
    """Whether its share moved by its own trade, and by more than missing reports could explain."""
    change, seen = trader.to_like - trader.from_like, max(trader.from_like, trader.to_like)
    hidden = trader.unobserved_share
    return (
        not trader.has_state_changed
        and trader.like_gain * (trader.to_share - trader.from_share) > 0
        and abs(change) * (1 - hidden) >= news.limits.over_unobserved * hidden * seen
        and hidden <= news.limits.most_unobserved_for_trend
        and (trader.like_gain * change > 0 or not news.silent_giants)
    )


def _change(news: News, trader: Trader) -> str:
    """A giant's silence lifts everyone else's share, so amounts then tell it better."""
    if not news.silent_giants:
        return _shift(trader)
    verb = "gained" if trader.like_gain > 0 else "lost"
    before, after = (amount(each, news.item.unit) for each in (trader.from_like, trader.to_like))
    return f"{with_article(trader.short_name)} {verb} most ({before} to {after})"


def _shift(row: Trader | Leader) -> str:
    verb = "gained" if row.to_share > row.from_share else "lost"
    shares = f"{spoken(row.from_share)} to {spoken(row.to_share)}"
    return f"{with_article(row.short_name)} {verb} most ({shares})"


def _hidden(news: News) -> list[str]:
    """Large traders whose recorded change would pass for real, though they reported themselves."""
    silent = {(giant.short_name, giant.side) for giant in news.silent_giants}
    hidden = [
        trader
        for trader in news.traders
        if trader.unobserved_share > news.limits.most_unobserved_for_trend
        and max(trader.from_share, trader.to_share) >= news.limits.large_share
        and (trader.short_name, trader.side) not in silent
    ]
    hidden.sort(key=lambda trader: -max(trader.from_share, trader.to_share))
    names = [f"{possessive(with_article(each.short_name))} {each.side}s" for each in hidden]
    cause = "Missing reports hide" if news.source.lists_reports else "Unnamed partners hide"
    return [f"{cause} how {listed(names, MOST_NAMED)} changed."] if names else []
