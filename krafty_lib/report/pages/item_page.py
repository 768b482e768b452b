"""An item's page, and the data that its change reports share with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from markupsafe import Markup

from krafty_lib.report.findings.provenance import Statement, item_provenance
from krafty_lib.report.pages.colours import PALETTE, cluster_colours
from krafty_lib.report.pages.drawings import ChangeDrawing, Links
from krafty_lib.report.pages.rendering import pack, render
from krafty_lib.report.queries.columns import Columns, Tables
from krafty_lib.report.queries.site import Item, Source

_SCRIPT_FIELDS = ("unit", "years", "provisional_years", "main_year", "reporting_sides")


@dataclass(frozen=True)
class ItemData:
    source: Source
    item: Item
    tables: Tables
    areas: Columns
    links: Links

    @cached_property
    def colours(self) -> dict[int, str]:
        return cluster_colours(self.tables["clusters"])

    @cached_property
    def packed(self) -> Markup:
        return pack(
            {
                **self.tables,
                "areas": self.areas,
                "item": {name: getattr(self.item, name) for name in _SCRIPT_FIELDS},
                "links": vars(self.links),
                "scope": self.source.scope,
                "palette": PALETTE,
                "colours": self.colours,
            }
        )

    def statements(self, *years: int) -> list[Statement]:
        return item_provenance(self.source, self.item, self.tables["coverage"], years)


def item_page(data: ItemData, changes: Sequence[ChangeDrawing], *, is_standalone: bool) -> str:
    return render(
        "item.html",
        source=data.source,
        item=data.item,
        links=data.links,
        changes=changes,
        statements=data.statements(data.item.main_year),
        blocks=[data.packed],
        is_standalone=is_standalone,
    )
