"""One warehouse's reports in one folder: what is there, and drawing what should be."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from duckdb import DuckDBPyConnection

from krafty_lib.periods import Period
from krafty_lib.progress import progress
from krafty_lib.report.folder import ReportFolder, Stamp
from krafty_lib.report.pages import assets
from krafty_lib.report.pages.brief_page import briefs_page
from krafty_lib.report.pages.change_page import change_markdown, change_page
from krafty_lib.report.pages.drawings import BRIEFS, INDEX, ChangeDrawing, Links, page_name
from krafty_lib.report.pages.index_page import index_page
from krafty_lib.report.pages.item_page import ItemData, item_page
from krafty_lib.report.pages.picture import change_picture
from krafty_lib.report.pages.stories import Story, reading_ahead
from krafty_lib.report.queries.columns import read_columns, read_item_tables
from krafty_lib.report.queries.country import read_briefs
from krafty_lib.report.queries.site import Item, read_items, read_source
from krafty_lib.warehouse.connection import open_for_reading


@dataclass(frozen=True)
class ChangeReport:
    """The years are each period's last, and `findings` are paragraphs of plain text."""

    item_code: int
    item: str
    from_year: int
    to_year: int
    html: Path
    markdown: Path
    headline: str
    findings: tuple[str, ...]


class Site:
    """`standalone` has the codes of the items whose page is one file, and `changes` each item's
    change reports by their page's name. Both start as what the folder holds."""

    def __init__(self, con: DuckDBPyConnection, folder: ReportFolder, *, with_briefs: bool) -> None:
        self.con, self.folder, self.source = con, folder, read_source(con)
        self.items = {item.item_code: item for item in read_items(con)}
        has_briefs = any(item.years for item in self.items.values()) and (
            with_briefs or BRIEFS in self.folder.stamps
        )
        self.links = Links(
            f"krafty-{self.folder.warehouse[:8]}.svg", BRIEFS if has_briefs else None
        )
        self.standalone: set[int] = set()
        self.changes: dict[int, dict[str, ChangeDrawing]] = defaultdict(dict)
        for stamp in self.folder.stamps.values():
            item = self.items.get(stamp.item_code or 0)
            periods = [Period.parse(period) for period in stamp.years]
            if item and periods and {period.last for period in periods} <= set(item.years):
                self._add(ChangeDrawing(item, *periods))
            elif item and not periods and stamp.is_standalone:
                self.standalone.add(item.item_code)

    def feature(self, item: Item, changes: Iterable[ChangeDrawing]) -> None:
        self.standalone.add(item.item_code)
        for drawing in changes:
            self._add(drawing)

    def draw(self, items: Sequence[Item], *, force: bool, is_whole: bool) -> list[ChangeReport]:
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
            self._draw_briefs(force=force)
            self._remove_obsolete()
        self._draw_index(force=force)
        return reports

    def draw_comparison(self, drawing: ChangeDrawing) -> ChangeReport:
        """Its item's page is redrawn too, since each links to the other."""
        self.feature(drawing.item, [drawing])
        self._prepare([drawing.item])
        (report,) = self._draw_items([drawing.item], [drawing])
        self._draw_index(force=False)
        return report

    def _add(self, drawing: ChangeDrawing) -> None:
        self.changes[drawing.item.item_code][drawing.names[0]] = drawing

    def _prepare(self, items: Sequence[Item]) -> None:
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
        self, items: Sequence[Item], drawings: Sequence[ChangeDrawing]
    ) -> list[ChangeReport]:
        areas, reports = read_columns(self.con, "areas"), []
        with (
            progress("Drawing reports", total=len(items)) as advance,
            reading_ahead(self.con, self.source, drawings) as stories,
        ):
            for code, tables in read_item_tables(self.con, [item.item_code for item in items]):
                item = self.items[code]
                data = ItemData(self.source.behind(item), item, tables, areas, self.links)
                reports += [self._draw_change(data, story.result()) for story in stories[code]]
                stamp, changes = self._page_stamp(item), self._drawn_changes(code)
                page = item_page(data, changes, is_standalone=stamp.is_standalone)
                self.folder.write(stamp, page)
                advance(1)
        return reports

    def _draw_change(self, data: ItemData, story: Story) -> ChangeReport:
        item, drawing, findings = data.item, story.drawing, story.findings
        page, markdown, picture = self._change_stamps(drawing)
        self.folder.write(picture, change_picture(data, story.change))
        self.folder.write(markdown, change_markdown(data, story))
        self.folder.write(page, change_page(data, story))
        return ChangeReport(
            item_code=item.item_code,
            item=item.name,
            from_year=drawing.earlier.last,
            to_year=drawing.later.last,
            html=self.folder.path / page.name,
            markdown=self.folder.path / markdown.name,
            headline=findings.headline,
            findings=tuple(section.text for section in findings.sections),
        )

    def _draw_briefs(self, *, force: bool) -> None:
        items, pages = list(self.items.values()), self._drawn_pages()
        stamp = self._stamp(BRIEFS, self.source, [_shown(item) for item in items], pages)
        if self.links.briefs and (force or not self._is_current(stamp)):
            text = briefs_page(self.con, read_briefs(self.con), self.links, pages)
            self.folder.write(stamp, text)

    def _draw_index(self, *, force: bool) -> None:
        items, pages = list(self.items.values()), self._drawn_pages()
        changes = {code: self._drawn_changes(code) for code in self.items}
        stamp = self._stamp(INDEX, self.source, items, self.links, pages, changes)
        if force or not self._is_current(stamp):
            text = index_page(self.con, self.source, items, self.links, pages, changes)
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

    def _stamps(self, item: Item) -> list[Stamp]:
        changes = self.changes[item.item_code].values()
        return [self._page_stamp(item), *(s for d in changes for s in self._change_stamps(d))]

    def _page_stamp(self, item: Item) -> Stamp:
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


def _shown(item: Item) -> Item:
    """A cross-year analysis shows in its own change report and nowhere else."""
    return replace(item, crossed_years=[])
