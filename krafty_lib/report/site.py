"""One warehouse's reports in one folder: what is there, and drawing what should be."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from duckdb import DuckDBPyConnection

from krafty_lib.errors import explain, is_interrupt
from krafty_lib.report.findings.wording import Wording
from krafty_lib.report.folder import ReportFolder, Stamp
from krafty_lib.report.pages import assets
from krafty_lib.report.pages.brief_page import briefs_page
from krafty_lib.report.pages.change_page import draw_change
from krafty_lib.report.pages.drawings import BRIEFS, INDEX, ChangeDrawing, Links, page_name
from krafty_lib.report.pages.index_page import index_page
from krafty_lib.report.pages.item_page import ItemData, item_page
from krafty_lib.report.pages.shared import SharedData
from krafty_lib.report.queries.change import Comparison, read_comparison
from krafty_lib.report.queries.columns import read_item_tables
from krafty_lib.report.queries.country import brief_year
from krafty_lib.report.queries.exposure import Exposure, read_exposures
from krafty_lib.report.queries.site import SiteItem, read_items, read_source
from krafty_lib.text.periods import Period
from krafty_lib.text.progress import progress, say
from krafty_lib.warehouse.database.connection import another_connection
from krafty_lib.warehouse.opening import open_for_reading

# Comparisons take long to plan, which DuckDB does on one core, so they are read ahead in threads.
N_READERS = 2


@dataclass(frozen=True)
class ChangeReport:
    """The years are each period's last. `title` is the item, the years and the `headline`."""

    item_code: int
    item: str
    from_year: int
    to_year: int
    html: Path
    markdown: Path
    title: str
    headline: str
    findings: tuple[str, ...]
    warnings: tuple[str, ...]


class Site:
    """`standalone` has the codes of the items whose page is one file, and `changes` each item's
    change reports by their page's name. Both start as what the folder holds. `failures` says
    which reports could not be drawn, and why."""

    def __init__(self, con: DuckDBPyConnection, folder: ReportFolder, *, with_briefs: bool) -> None:
        self.con, self.folder, self.source = con, folder, read_source(con)
        self.items = {item.item_code: item for item in read_items(con)}
        has_briefs = any(item.years for item in self.items.values()) and (
            with_briefs or BRIEFS in self.folder.stamps
        )
        self.links = Links(
            f"krafty-{self.folder.warehouse[:8]}.svg", BRIEFS if has_briefs else None
        )
        self.shared = SharedData(con, self.source, self.links)
        self.failures: list[str] = []
        self.standalone: set[int] = set()
        self.changes: dict[int, dict[str, ChangeDrawing]] = defaultdict(dict)
        for stamp in self.folder.stamps.values():
            item = self.items.get(stamp.item_code or 0)
            periods = [Period.parse(period) for period in stamp.years]
            if item and periods and {period.last for period in periods} <= set(item.years):
                self._add(ChangeDrawing(item, *periods))
            elif item and not periods and stamp.is_standalone:
                self.standalone.add(item.item_code)

    def feature(self, item: SiteItem, changes: Iterable[ChangeDrawing]) -> None:
        self.standalone.add(item.item_code)
        for drawing in changes:
            self._add(drawing)

    def draw(self, items: Sequence[SiteItem], *, force: bool, is_whole: bool) -> list[ChangeReport]:
        """Draw these items and the index. If they are the whole site, tidy the folder too."""
        due = [
            item for item in items if force or not all(map(self._is_current, self._stamps(item)))
        ]
        self._prepare(due)
        drawings = [
            drawing
            for item in due
            for drawing in self.changes[item.item_code].values()
            if force or not all(map(self._is_current, self._change_stamps(drawing)))
        ]
        reports = self._draw_items(due, drawings) if due else []
        if is_whole:
            with self._on_its_own(BRIEFS):
                self._draw_briefs(force=force)
            self._remove_obsolete()
        self._draw_index(force=force)
        return reports

    def draw_comparison(self, drawing: ChangeDrawing) -> ChangeReport:
        """The index lists it at once, and an existing page of its item from the next refresh."""
        item = drawing.item
        self.feature(item, [drawing])
        self._prepare([item])
        with self._reading([drawing]) as comparisons:
            ((_, tables),) = read_item_tables(self.con, [item.item_code])
            data = ItemData(item, tables, self.shared)
            report = self._draw_change(data, drawing, comparisons[drawing.names].result())
        if page_name(item) not in self.folder.stamps:
            self._draw_item_page(data, self._exposures([item])[item.item_code])
        self._draw_index(force=False)
        return report

    def _add(self, drawing: ChangeDrawing) -> None:
        self.changes[drawing.item.item_code][drawing.names[0]] = drawing

    def _prepare(self, items: Sequence[SiteItem]) -> None:
        names = [stamp.name for item in items for stamp in self._stamps(item)]
        self.folder.check_free([INDEX, *filter(None, [self.links.briefs]), *names])
        self.folder.clear_leftovers()
        for name, text in self._shared_files().items():
            if not self._is_current(stamp := self._stamp(name)):
                self.folder.write(stamp, text)

    def _shared_files(self) -> dict[str, str]:
        files = {self.links.icon: assets.read_asset("icon.svg")}
        pages = {code for code, item in self.items.items() if item.years}
        # Without briefs no whole site was drawn here, and only that has pages that share files.
        if self.links.briefs and pages - self.standalone:
            files[assets.shared_name("js")] = assets.script()
            files[assets.shared_name("css")] = assets.read_asset("page.css")
        return files

    def _draw_items(
        self, items: Sequence[SiteItem], drawings: Sequence[ChangeDrawing]
    ) -> list[ChangeReport]:
        reports, exposures = [], self._exposures(items)
        with (
            progress("Drawing reports", total=len(items)) as advance,
            self._reading(drawings) as comparisons,
        ):
            for code, tables in read_item_tables(self.con, [item.item_code for item in items]):
                data = ItemData(self.items[code], tables, self.shared)
                for drawing in (each for each in drawings if each.item.item_code == code):
                    with self._on_its_own(drawing.names[0]):
                        comparison = comparisons.pop(drawing.names).result()
                        reports.append(self._draw_change(data, drawing, comparison))
                with self._on_its_own(page_name(data.item)):
                    self._draw_item_page(data, exposures[code])
                advance(1)
        return reports

    @contextmanager
    def _on_its_own(self, name: str) -> Iterator[None]:
        """One report's failure blocks no other. A full disk would fail them all, and so stops."""
        try:
            yield
        except Exception as error:
            if isinstance(error, OSError) or is_interrupt(error):
                raise
            self.failures.append(f"{name} could not be drawn: {explain(error)}")
            say(self.failures[-1])

    @contextmanager
    def _reading(
        self, drawings: Sequence[ChangeDrawing]
    ) -> Iterator[dict[tuple[str, ...], Future[Comparison]]]:
        """Each drawing's comparison by its names, begun in the order in which items are drawn."""

        def read(con: DuckDBPyConnection, drawing: ChangeDrawing) -> Comparison:
            with con:
                return read_comparison(con, drawing.item.item_code, drawing.earlier, drawing.later)

        readers = ThreadPoolExecutor(N_READERS)
        try:
            yield {
                drawing.names: readers.submit(read, another_connection(self.con), drawing)
                for drawing in sorted(drawings, key=lambda drawing: drawing.item.item_code)
            }
        finally:
            readers.shutdown(cancel_futures=True)

    def _exposures(self, items: Sequence[SiteItem]) -> dict[int, Exposure]:
        """Tracing an item's supply takes longer than drawing its page, so few pages get it."""
        traced = [item for item in items if item.item_code in self.standalone]
        return read_exposures(self.con, traced if self.source.production else [])

    def _draw_item_page(self, data: ItemData, exposure: Exposure) -> None:
        stamp, changes = self._page_stamp(data.item), self._drawn_changes(data.item.item_code)
        page = item_page(data, changes, exposure, is_standalone=stamp.is_standalone)
        self.folder.write(stamp, page)

    def _draw_change(
        self, data: ItemData, drawing: ChangeDrawing, comparison: Comparison
    ) -> ChangeReport:
        """No file is written until all are drawn, since any one of them asks for the others."""
        drawn = draw_change(data, drawing, comparison, Wording(self.con))
        page, markdown, picture = self._change_stamps(drawing)
        for stamp in (picture, markdown, page):
            self.folder.write(stamp, drawn.files[stamp.name])
        return ChangeReport(
            item_code=data.item.item_code,
            item=data.item.name,
            from_year=drawing.earlier.last,
            to_year=drawing.later.last,
            html=self.folder.path / page.name,
            markdown=self.folder.path / markdown.name,
            title=drawn.title,
            headline=drawn.story.headline,
            findings=tuple(drawn.story.findings),
            warnings=tuple(drawn.warnings),
        )

    def _draw_briefs(self, *, force: bool) -> None:
        items, pages = list(self.items.values()), self._drawn_pages()
        stamp = self._stamp(BRIEFS, self.source, [_shown(item) for item in items], pages)
        if self.links.briefs and (force or not self._is_current(stamp)):
            text = briefs_page(self.shared, items, brief_year(self.con, None), pages)
            self.folder.write(stamp, text)

    def _draw_index(self, *, force: bool) -> None:
        items, pages = list(self.items.values()), self._drawn_pages()
        changes = {code: self._drawn_changes(code) for code in self.items}
        stamp = self._stamp(INDEX, self.source, items, self.links, pages, changes)
        if force or not self._is_current(stamp):
            text = index_page(self.shared, items, pages, changes)
            self.folder.write(stamp, text)

    def _remove_obsolete(self) -> None:
        items = [item for item in self.items.values() if item.years]
        kept = {stamp.name for item in items for stamp in self._stamps(item)}
        kept |= {INDEX, *filter(None, [self.links.briefs]), *self._shared_files()}
        for name in set(self.folder.stamps) - kept:
            self.folder.remove(name)

    def _drawn_pages(self) -> dict[int, str]:
        names = {code: page_name(item) for code, item in self.items.items()}
        return {code: name for code, name in names.items() if name in self.folder.stamps}

    def _drawn_changes(self, item_code: int) -> list[ChangeDrawing]:
        drawn = [d for name, d in self.changes[item_code].items() if name in self.folder.stamps]
        return sorted(drawn, key=lambda drawing: (drawing.earlier, drawing.later))

    def _is_current(self, stamp: Stamp) -> bool:
        return self.folder.is_current(stamp.name, stamp.digest)

    def _stamp(self, name: str, *inputs: object) -> Stamp:
        return Stamp(name, self.folder.warehouse, assets.digest_of(*inputs))

    def _stamps(self, item: SiteItem) -> list[Stamp]:
        changes = self.changes[item.item_code].values()
        return [self._page_stamp(item), *(s for d in changes for s in self._change_stamps(d))]

    def _page_stamp(self, item: SiteItem) -> Stamp:
        code = item.item_code
        is_standalone = code in self.standalone
        inputs = (self.source, _shown(item), self.links, sorted(self.changes[code]), is_standalone)
        stamp = self._stamp(page_name(item), *inputs)
        return replace(stamp, item_code=code, is_standalone=is_standalone)

    def _change_stamps(self, drawing: ChangeDrawing) -> list[Stamp]:
        item, periods = drawing.item, (drawing.earlier, drawing.later)
        is_crossed = [period.last for period in periods] in item.crossed_years
        stamp = self._stamp("", self.source, _shown(item), self.links, periods, is_crossed)
        years = [str(period) for period in periods]
        return [
            replace(stamp, name=n, item_code=item.item_code, years=years) for n in drawing.names
        ]


@contextmanager
def open_site(db: Path, folder: Path, *, with_briefs: bool) -> Iterator[Site]:
    with open_for_reading(db) as con:
        yield Site(con, ReportFolder(folder, db), with_briefs=with_briefs)


def _shown(item: SiteItem) -> SiteItem:
    """A cross-year analysis shows in its own change report and nowhere else."""
    return replace(item, crossed_years=[])
