"""A country's brief in words."""

from krafty_lib.report.findings.wording import Wording
from krafty_lib.report.queries.country import Brief, Trade
from krafty_lib.text.words import counted, listed

MOST_GAPS_NAMED = 3


def title(brief: Brief) -> str:
    return f"{brief.country}, {brief.year}{' (provisional)' if brief.is_provisional else ''}"


def summary(words: Wording, trade: Trade) -> str:
    """The amount, its share of the world's, and its trend."""
    if trade.amount is None:
        return "not reported"
    facts = ["at least " * trade.is_short + words.amount(trade.amount, trade.unit)]
    if trade.world_share:
        facts.append(f"{words.percent(trade.world_share)} of all")
    if trade.trend is not None:
        facts.append(f"{words.growth(trade.trend)} since {trade.trend_since}")
    return ", ".join(facts)


def likeness(words: Wording, brief: Brief) -> str:
    if not brief.similar:
        return "No other country trades the same items with the same partners."
    names = (
        f"{words.countries([row.similar_country])} ({row.similarity:.2f})" for row in brief.similar
    )
    return f"Its trade is most like that of {listed(names)}, where 1 would be the same."


def silences(words: Wording, brief: Brief) -> list[str]:
    """The largest amounts that reports leave out, each in a sentence."""
    short = [t for t in (*brief.imports, *brief.exports) if t.is_short and not t.is_trivial]
    short.sort(key=lambda trade: (trade.unit != "t", -trade.unobserved_amount))
    told = [_gap(words, brief, trade) for trade in short[:MOST_GAPS_NAMED]]
    if n_more := len(short) - len(told):
        told.append(f"Reports also leave out part of {counted(n_more, 'smaller trade')}.")
    return told


def _gap(words: Wording, brief: Brief, trade: Trade) -> str:
    missing = words.amount(trade.unobserved_amount, trade.unit)
    way = "to" if trade.side == "export" else "from"
    partner = words.countries([trade.top_unobserved_partner or "partners that it doesn't name"])
    if trade.is_silent and trade.last_reported_year:
        country = words.countries([brief.country])
        cause = f"{country} last reported them for {trade.last_reported_year}"
    else:
        cause = f"chiefly those {way} {partner}"
    part = f"{words.percent(trade.unobserved_share)} of its" if trade.amount else "all of its"
    return words.sentence(
        f"{trade.item}: reports leave out {part} {trade.side}s, about {missing} going by the last "
        f"known amounts; {cause}"
    )
