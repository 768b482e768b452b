"""An item's page, and the data that its change reports share with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from markupsafe import Markup

from krafty_lib.report.findings.provenance import Statement, item_provenance
from krafty_lib.report.pages.colours import cluster_colours
from krafty_lib.report.pages.drawings import ChangeDrawing, Links
from krafty_lib.report.pages.rendering import pack, render
from krafty_lib.report.pages.shared import SharedData
from krafty_lib.report.queries.columns import Tables, rows_of
from krafty_lib.report.queries.exposure import Exposure
from krafty_lib.report.queries.site import SiteItem, SiteSource

_SCRIPT_FIELDS = ("unit", "years", "main_year")


@dataclass(frozen=True)
class ItemData:
    item: SiteItem
    tables: Tables
    shared: SharedData

    @property
    def source(self) -> SiteSource:
        return self.shared.source.behind(self.item)

    @property
    def links(self) -> Links:
        return self.shared.links

    @cached_property
    def colours(self) -> dict[int, str]:
        return cluster_colours(self.tables["clusters"])

    @cached_property
    def blocks(self) -> list[Markup]:
        item = {name: getattr(self.item, name) for name in _SCRIPT_FIELDS}
        own = pack({**self.tables, "item": item, "colours": self.colours})
        return [own, *self.shared.blocks([self.item.unit])]

    def statements(self) -> list[Statement]:
        return item_provenance(self.source, self.item)

    def coverage(self, *years: int) -> str:
        rows = rows_of(self.tables["calendar"])
        return " ".join(row["coverage"] for row in rows if row["year"] in years)


def item_page(
    data: ItemData, changes: Sequence[ChangeDrawing], exposure: Exposure, *, is_standalone: bool
) -> str:
    return render(
        "item.html",
        source=data.source,
        item=data.item,
        links=data.links,
        changes=changes,
        statements=data.statements(),
        coverage=data.coverage(data.item.main_year),
        blocks=[*data.blocks, pack({"traced": exposure})],
        is_standalone=is_standalone,
    )
