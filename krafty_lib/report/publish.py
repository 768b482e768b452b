"""Brings a folder of reports up to date with the warehouse."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from krafty_lib.errors import KraftyError
from krafty_lib.report.pages.drawings import INDEX, ChangeDrawing, standing_changes
from krafty_lib.report.queries.site import SiteItem, largest_first
from krafty_lib.report.site import ChangeReport, open_site
from krafty_lib.text.periods import Period

# Change reports take far longer than an item's page, so of hundreds only these get them unasked.
# The most changed are minor goods as a rule, and readers look for the staples too.
MOST_CHANGED = 10
MOST_TRADED = 5


@dataclass(frozen=True)
class PublishedReports:
    """`change_reports` are those drawn just now, and `failures` say which reports could not be."""

    index: Path
    n_drawn: int
    change_reports: tuple[ChangeReport, ...]
    failures: tuple[str, ...]


def publish_reports(
    db: Path, folder: Path, *, item_codes: Sequence[int] = (), force: bool = False
) -> PublishedReports:
    """Draw what is missing or outdated, and remove the reports that nothing backs any more.

    Every item gets a page. Those in `item_codes`, and the most changed and most traded, get one
    that stands alone, and change reports; they keep both from then on.
    `force` redraws everything, or with `item_codes` those items and the index alone.
    """
    is_partial = force and bool(item_codes)
    with open_site(db, folder, with_briefs=not is_partial) as site:
        items = [item for item in site.items.values() if item.years]
        featured = {*item_codes, *site.standalone, *([] if is_partial else _most_notable(items))}
        if is_partial:
            items = [item for item in items if item.item_code in item_codes]
        for item in items:
            if item.item_code in featured:
                site.feature(item, standing_changes(item))
        reports = site.draw(items, force=force, is_whole=not is_partial)
    index, failures = site.folder.path / INDEX, tuple(site.failures)
    return PublishedReports(index, site.folder.n_written, tuple(reports), failures)


def publish_comparison(
    db: Path, folder: Path, item_code: int, earlier: Period, later: Period
) -> ChangeReport:
    """Draw the change report between two years or periods, and list it."""
    with open_site(db, folder, with_briefs=False) as site:
        item = site.items.get(item_code)
        if item is None or len({earlier.last, later.last} & set(item.years)) < 2:
            raise KraftyError(
                f"A comparison needs clusters of two different years, and item {item_code} doesn't "
                f"have them for {earlier.last} and {later.last}."
            )
        return site.draw_comparison(ChangeDrawing(item, earlier, later))


def _most_notable(items: Sequence[SiteItem]) -> list[int]:
    return [item.item_code for item in [*items[:MOST_CHANGED], *largest_first(items)[:MOST_TRADED]]]
