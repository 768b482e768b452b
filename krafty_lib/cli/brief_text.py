"""A country's brief, laid out for a terminal or as JSON."""

import json
import shutil
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from duckdb import DuckDBPyConnection

from krafty_lib.report.findings import country
from krafty_lib.report.findings.wording import Wording
from krafty_lib.report.queries.country import Brief, Trade, read_arrivals, read_peers
from krafty_lib.text.words import counted, listed

MOST_ITEMS = 10
MOST_PEERS = 8
# Each item's peers and past take some ten lines, so only a brief on few items has them.
MOST_HISTORIES = 5


def as_json(words: Wording, brief: Brief) -> str:
    whole = asdict(brief) | {"silences": country.silences(words, brief)}
    return json.dumps(whole, ensure_ascii=False, indent=2)


def as_text(con: DuckDBPyConnection, brief: Brief) -> str:
    words = Wording(con)
    trades = [trade for trade in (*brief.imports, *brief.exports) if not trade.is_trivial]
    sections = {
        "What it depends on": [f"{row.item}: {row.text}" for row in brief.dependences],
        "Imports": _trade_lines(words, [trade for trade in trades if trade.side == "import"]),
        "Exports": _trade_lines(words, [trade for trade in trades if trade.side == "export"]),
        "Hidden by silence": country.silences(words, brief),
        "Recent shocks": [f"{row.year}  {row.item}: {row.text}" for row in brief.shocks],
        "Recent moves": [f"{row.year}  {row.item}: {row.text}" for row in brief.moves],
        "Similar countries": [country.likeness(words, brief)],
    }
    items = {trade.item_code: trade.item for trade in trades if trade.cluster_name}
    if len(items) <= MOST_HISTORIES:
        for code, item in items.items():
            sections[f"{item}: peers and past clusters"] = list(_history(con, brief, code))
    blocks = [
        "\n".join([title, *map(_fitted, lines)]) for title, lines in sections.items() if lines
    ]
    return "\n\n".join([country.title(brief), *blocks])


def _trade_lines(words: Wording, trades: Sequence[Trade]) -> list[str]:
    lines = []
    for trade in trades[:MOST_ITEMS]:
        lines.append(f"{trade.item}: {country.summary(words, trade)}")
        if trade.main_partners:
            way = "from" if trade.side == "import" else "to"
            lines.append(f"  {way} {trade.main_partners} (concentration {trade.concentration:.2f})")
        if trade.cluster_name:
            confidence = words.percent(trade.confidence or 0)
            lines.append(f"  cluster: {trade.cluster_name} (confidence {confidence})")
    if len(trades) > MOST_ITEMS:
        lines.append(f"And {counted(len(trades) - MOST_ITEMS, 'more item')}; --format csv has all.")
    return lines


def _history(con: DuckDBPyConnection, brief: Brief, item_code: int) -> Iterator[str]:
    peers = listed(read_peers(con, brief, item_code), MOST_PEERS)
    yield f"Peers in {brief.year}: {peers or 'none; it stands alone'}"
    for joined in read_arrivals(con, brief, item_code):
        yield f"From {joined.year}  {joined.cluster_name}"
        if joined.verdict:
            yield f"{'':<11}{joined.verdict.replace('_', ' ').capitalize()}. {joined.reason}"


def _fitted(line: str) -> str:
    indent = " " * (len(line) - len(line.lstrip()) + 4)
    width = min(shutil.get_terminal_size((120, 0)).columns, 120)
    return textwrap.fill(line, width, initial_indent="  ", subsequent_indent=indent)
