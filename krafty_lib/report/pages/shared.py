"""The data that every page holds: the countries, and the wording of numbers."""

from collections.abc import Iterable
from functools import cached_property

from duckdb import DuckDBPyConnection
from markupsafe import Markup

from krafty_lib.report.pages.colours import PALETTE
from krafty_lib.report.pages.drawings import Links
from krafty_lib.report.pages.rendering import pack
from krafty_lib.report.queries.columns import PageTable, read_columns
from krafty_lib.report.queries.site import SiteSource


class SharedData:
    def __init__(self, con: DuckDBPyConnection, source: SiteSource, links: Links) -> None:
        self.con, self.source, self.links = con, source, links
        self._blocks: dict[str, Markup] = {}

    @cached_property
    def areas(self) -> PageTable:
        return read_columns(self.con, "areas")

    @cached_property
    def names(self) -> dict[int, str]:
        return dict(zip(self.areas["code"], self.areas["name"], strict=True))

    def blocks(self, units: Iterable[str]) -> list[Markup]:
        """For a page with amounts in these units. Each block is packed once for all pages."""
        return [self._common, *map(self._amounts, sorted(set(units)))]

    @cached_property
    def _common(self) -> Markup:
        return pack(
            {
                "areas": self.areas,
                "links": vars(self.links),
                "scope": self.source.scope,
                "palette": PALETTE,
                "shares": read_columns(self.con, "words/shares"),
            }
        )

    def _amounts(self, unit: str) -> Markup:
        if unit not in self._blocks:
            wordings = read_columns(self.con, "words/amounts", unit=unit)
            self._blocks[unit] = pack({f"amounts in {unit}": wordings})
        return self._blocks[unit]
