"""A country's brief, laid out for a terminal or as JSON."""

import json
import shutil
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from duckdb import DuckDBPyConnection

from krafty_lib.report.findings import country as words
from krafty_lib.report.findings.wording import spoken
from krafty_lib.report.queries.country import Brief, Trade, read_peers, read_spells
from krafty_lib.words import counted, listed

MOST_ITEMS = 10
MOST_PEERS = 8
# Each item's peers and past take some ten lines, so only a brief on few items has them.
MOST_HISTORIES = 5


def as_json(brief: Brief) -> str:
    whole = asdict(brief) | {"silences": words.silences(brief)}
    return json.dumps(whole, ensure_ascii=False, indent=2)


def as_text(con: DuckDBPyConnection, brief: Brief) -> str:
    trades = (*brief.imports, *brief.exports)
    sections = {
        "Imports": _trade_lines(brief.imports),
        "Exports": _trade_lines(brief.exports),
        "Hidden by silence": words.silences(brief),
        "Recent shocks": [f"{row.year}  {row.item}: {row.text}" for row in brief.shocks],
        "Recent moves": [f"{row.year}  {row.item}: {row.text}" for row in brief.moves],
        "Similar countries": [words.likeness(brief)],
    }
    items = {trade.item_code: trade.item for trade in trades if trade.cluster_name}
    if len(items) <= MOST_HISTORIES:
        for code, item in items.items():
            sections[f"{item}: peers and past clusters"] = list(_history(con, brief, code))
    if any("*" in (trade.main_partners or "") for trade in trades):
        sections["Note"] = ["* Not reported this year; its share is of the last known amount."]
    blocks = [
        "\n".join([title, *map(_fitted, lines)]) for title, lines in sections.items() if lines
    ]
    return "\n\n".join([words.title(brief), *blocks])


def _trade_lines(trades: Sequence[Trade]) -> list[str]:
    lines = []
    for trade in trades[:MOST_ITEMS]:
        facts = [words.amount_of(trade)]
        if trade.world_share:
            facts.append(f"{spoken(trade.world_share)} of all")
        if trade.trend is not None:
            facts.append(words.trend_of(trade))
        lines.append(f"{trade.item}: {', '.join(facts)}")
        if trade.main_partners:
            way = "from" if trade.side == "import" else "to"
            lines.append(f"  {way} {trade.main_partners} (concentration {trade.concentration:.2f})")
        if trade.cluster_name:
            lines.append(f"  cluster: {trade.cluster_name} (confidence {trade.confidence:.0%})")
    if len(trades) > MOST_ITEMS:
        lines.append(f"And {counted(len(trades) - MOST_ITEMS, 'more item')}; --format csv has all.")
    return lines


def _history(con: DuckDBPyConnection, brief: Brief, item_code: int) -> Iterator[str]:
    peers = listed(read_peers(con, brief, item_code), MOST_PEERS)
    yield f"Peers in {brief.year}: {peers or 'none; it stands alone'}"
    for spell in read_spells(con, brief, item_code):
        span = "-".join(map(str, dict.fromkeys([spell.first_year, spell.last_year])))
        yield f"{span:<11}{spell.cluster_name}"
        if spell.verdict:
            yield f"{'':<11}{spell.verdict.replace('_', ' ').capitalize()}. {spell.reason}"


def _fitted(line: str) -> str:
    indent = " " * (len(line) - len(line.lstrip()) + 4)
    width = min(shutil.get_terminal_size((120, 0)).columns, 120)
    return textwrap.fill(line, width, initial_indent="  ", subsequent_indent=indent)
