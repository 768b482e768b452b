"""Brings a folder of reports up to date with the warehouse."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.progress import progress
from krafty_lib.report.findings.changes import comparison_findings, headline
from krafty_lib.report.folder import ReportFolder, Stamp
from krafty_lib.report.pages.change_page import change_markdown, change_page
from krafty_lib.report.pages.drawings import Drawing, standing_comparisons
from krafty_lib.report.pages.index_page import index_page, ranked_items, world_trade
from krafty_lib.report.pages.item_page import item_page
from krafty_lib.report.pages.rendering import digest_of
from krafty_lib.report.queries.comparison import compare
from krafty_lib.report.queries.history import History, read_history
from krafty_lib.report.queries.rows import Source, fetch, grouped
from krafty_lib.warehouse.connection import file_of

INDEX = "index.html"
# An item's reports take over a second and 5 MB, so of hundreds only these are drawn unasked.
# The most changed are minor goods as a rule, and readers look for the staples too.
MOST_CHANGED = 10
MOST_TRADED = 5


@dataclass(frozen=True)
class ChangeReport:
    """`findings` are paragraphs of plain text."""

    item_code: int
    item: str
    from_year: int
    to_year: int
    html: Path
    markdown: Path
    headline: str
    findings: tuple[str, ...]


@dataclass(frozen=True)
class PublishedReports:
    """`change_reports` are the standing ones of each item with pages, drawn now or before."""

    index: Path
    n_drawn: int
    change_reports: tuple[ChangeReport, ...]


def publish_reports(
    con: DuckDBPyConnection, folder: Path, *, item_codes: Sequence[int] = (), force: bool = False
) -> PublishedReports:
    """Draw what is missing or outdated, and remove the reports that nothing backs any more.

    Pages go to the items in `item_codes`, those that have one already, and the most changed and
    most traded.
    `force` redraws the items in `item_codes`, or all of those when it is empty.
    """
    publisher = _Publisher(con, folder)
    drawn_before, obsolete = publisher.take_stock()
    items = [item for item in publisher.items.values() if item.years]
    chosen = {*item_codes, *(item.item_code for item in items[:MOST_CHANGED])}
    if len(items) > MOST_CHANGED:
        tonnes = world_trade(con, [item for item in items if item.unit == "t"])
        chosen.update(sorted(tonnes, key=lambda code: (-tonnes[code], code))[:MOST_TRADED])
    chosen |= {drawing.item.item_code for drawing in drawn_before if drawing.years is None}
    pages = [Drawing(item) for item in items if item.item_code in chosen]
    standing = [drawing for page in pages for drawing in standing_comparisons(page.item)]
    wanted = {drawing.stem: drawing for drawing in [*drawn_before, *pages, *standing]}
    forced = set(item_codes or publisher.items) if force else set()

    publisher.folder.clear_leftovers()
    publisher.draw(
        [d for d in wanted.values() if d.item.item_code in forced or not publisher.is_current(d)]
    )
    for name in obsolete:
        publisher.folder.remove(name)
    publisher.draw_index(force=force)
    reports = tuple(map(publisher.change_report, standing))
    return PublishedReports(folder / INDEX, publisher.folder.n_written, reports)


def publish_comparison(
    con: DuckDBPyConnection, folder: Path, item_code: int, from_year: int, to_year: int
) -> ChangeReport:
    """Draw the change report from the earlier of two analysed years to the later, and list it."""
    publisher = _Publisher(con, folder)
    item = publisher.items.get(item_code)
    if item is None or len({from_year, to_year} & set(item.years)) < 2:
        raise KraftyError(
            f"A comparison needs clusters of two different years, and item {item_code} doesn't "
            f"have them for {from_year} and {to_year}."
        )
    drawing = Drawing(item, (min(from_year, to_year), max(from_year, to_year)))
    publisher.draw([drawing])
    publisher.draw_index(force=False)
    return publisher.change_report(drawing)


class _Publisher:
    def __init__(self, con: DuckDBPyConnection, folder: Path) -> None:
        self.con = con
        sources = fetch(con, Source, "source")
        if not sources:
            raise KraftyError("The warehouse is empty. Fill it with `krafty refresh`.")
        self.source = sources[0]
        self.items = {item.item_code: item for item in ranked_items(con)}
        self.warehouse = file_of(con).name
        self.folder = ReportFolder(folder)
        self.folder.check_free([INDEX])

    def take_stock(self) -> tuple[list[Drawing], list[str]]:
        """This warehouse's drawings that the folder should keep, and the files that it shouldn't.

        A renamed item's drawings are in both, since they are kept under new names.
        """
        kept, obsolete = [], []
        for stamp in self.folder.stamps.values():
            if stamp.item_code is None or stamp.warehouse != self.warehouse:
                continue
            item = self.items.get(stamp.item_code)
            years = (stamp.years[0], stamp.years[1]) if stamp.years else None
            if item and item.years and set(stamp.years) <= set(item.years):
                kept.append(Drawing(item, years))
                if stamp.name in kept[-1].names:
                    continue
            obsolete.append(stamp.name)
        return kept, obsolete

    def is_current(self, drawing: Drawing) -> bool:
        digest = drawing.digest(self.source)
        return all(self.folder.is_current(name, digest) for name in drawing.names)

    def draw(self, drawings: Sequence[Drawing]) -> None:
        if not drawings:
            return
        self.folder.check_free(name for drawing in drawings for name in drawing.names)
        with progress("Drawing reports", total=len(drawings)) as advance:
            for code, of_item in grouped(drawings, lambda d: d.item.item_code).items():
                history = read_history(self.con, self.source, self.items[code])
                for drawing in of_item:
                    self._draw(drawing, history)
                    advance(1)

    def _draw(self, drawing: Drawing, history: History) -> None:
        item = drawing.item
        stamp = Stamp(drawing.html, self.warehouse, drawing.digest(self.source), item.item_code)
        if drawing.years is None:
            self.folder.write(stamp, item_page(self.con, history, standing_comparisons(item)))
            return
        comparison = compare(self.con, history, *drawing.years)
        findings = comparison_findings(comparison)
        stamp = replace(stamp, years=drawing.years)
        self.folder.write(
            replace(stamp, name=drawing.markdown), change_markdown(comparison, findings)
        )
        self.folder.write(
            replace(stamp, headline=headline(comparison), findings=findings),
            change_page(comparison, findings),
        )

    def draw_index(self, *, force: bool) -> None:
        kept, _ = self.take_stock()
        present = {d.html: d for d in kept if d.html in self.folder.stamps}
        drawings = sorted(present.values(), key=lambda drawing: drawing.years or ())
        items = list(self.items.values())
        digest = digest_of(self.source, items, sorted(present))
        if force or not self.folder.is_current(INDEX, digest):
            text = index_page(self.con, self.source, items, drawings)
            self.folder.write(Stamp(INDEX, self.warehouse, digest), text)

    def change_report(self, drawing: Drawing) -> ChangeReport:
        stamp = self.folder.stamps[drawing.html]
        from_year, to_year = stamp.years
        return ChangeReport(
            item_code=drawing.item.item_code,
            item=drawing.item.name,
            from_year=from_year,
            to_year=to_year,
            html=self.folder.path / drawing.html,
            markdown=self.folder.path / drawing.markdown,
            headline=stamp.headline,
            findings=tuple(stamp.findings),
        )
