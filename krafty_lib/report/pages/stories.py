"""Reads what change reports tell, in threads, while pages are drawn.

A comparison's queries take long to plan, which DuckDB does on one core.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from krafty_lib.report.findings.comparison import Findings, comparison_findings
from krafty_lib.report.pages.drawings import ChangeDrawing
from krafty_lib.report.queries.change import Change, read_change
from krafty_lib.report.queries.news import read_news
from krafty_lib.report.queries.site import Source
from krafty_lib.warehouse.connection import another_connection

# As many as an item has standing reports.
N_READERS = 3


@dataclass(frozen=True)
class Story:
    drawing: ChangeDrawing
    change: Change
    findings: Findings


@contextmanager
def reading_ahead(
    con: DuckDBPyConnection, source: Source, drawings: Sequence[ChangeDrawing]
) -> Iterator[dict[int, list[Future[Story]]]]:
    """Each item's stories by its code, begun in the order of the codes."""
    stories = defaultdict(list)
    readers = ThreadPoolExecutor(N_READERS)
    try:
        for drawing in sorted(drawings, key=lambda drawing: drawing.item.item_code):
            story = readers.submit(_read_story, another_connection(con), source, drawing)
            stories[drawing.item.item_code].append(story)
        yield stories
    finally:
        readers.shutdown(cancel_futures=True)


def _read_story(con: DuckDBPyConnection, source: Source, drawing: ChangeDrawing) -> Story:
    with con:
        news = read_news(con, source, drawing.item, drawing.earlier, drawing.later)
        return Story(drawing, read_change(con, news), comparison_findings(news))
