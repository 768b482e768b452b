"""A country's brief in words."""

from krafty_lib.report.findings.wording import amount, movement, sentence, spoken, with_article
from krafty_lib.report.queries.country import Brief, Trade
from krafty_lib.words import counted, listed

# Below this share, what silence hides is within the usual gap between two sides' reports.
NOTABLE_UNOBSERVED = 0.05
MOST_GAPS_NAMED = 3


def title(brief: Brief) -> str:
    return f"{brief.country}, {brief.year}{' (provisional)' if brief.is_provisional else ''}"


def amount_of(trade: Trade) -> str:
    if trade.amount is None:
        return "not reported"
    seen = amount(trade.amount, trade.unit)
    return f"at least {seen}" if _is_short(trade) else seen


def trend_of(trade: Trade) -> str:
    if trade.trend is None:
        return "not known"
    return f"{movement(1, 1 + trade.trend)} since {trade.trend_since}"


def likeness(brief: Brief) -> str:
    if not brief.similar:
        return "No other country trades the same items with the same partners."
    names = (f"{with_article(row.similar_country)} ({row.similarity:.2f})" for row in brief.similar)
    return f"Its trade is most like that of {listed(names)}, where 1 would be the same."


def silences(brief: Brief) -> list[str]:
    """The largest amounts that reports leave out, each in a sentence."""
    short = [trade for trade in (*brief.imports, *brief.exports) if _is_short(trade)]
    short.sort(key=lambda trade: (trade.unit != "t", -trade.unobserved_amount))
    told = [_gap(brief, trade) for trade in short[:MOST_GAPS_NAMED]]
    if n_more := len(short) - len(told):
        told.append(f"Reports also leave out part of {counted(n_more, 'smaller trade')}.")
    return told


def _is_short(trade: Trade) -> bool:
    return trade.unobserved_share >= NOTABLE_UNOBSERVED


def _gap(brief: Brief, trade: Trade) -> str:
    missing = amount(trade.unobserved_amount, trade.unit)
    way = "to" if trade.side == "export" else "from"
    partner = with_article(trade.top_unobserved_partner or "partners that it doesn't name")
    if trade.is_silent and trade.last_reported_year:
        cause = f"{with_article(brief.country)} last reported them for {trade.last_reported_year}"
    else:
        cause = f"chiefly those {way} {partner}"
    part = f"{spoken(trade.unobserved_share)} of its" if trade.amount else "all of its"
    return sentence(
        f"{trade.item}: reports leave out {part} {trade.side}s, about {missing} going by the last "
        f"known amounts; {cause}"
    )
