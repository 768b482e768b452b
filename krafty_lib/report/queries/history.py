"""An item's clusters over the years: what all of its reports share."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from duckdb import DuckDBPyConnection

from krafty_lib.report.findings import wording
from krafty_lib.report.pages.colours import Colour, cluster_colours, paired_colours
from krafty_lib.report.queries.rows import (
    Area,
    Cluster,
    Coverage,
    Event,
    Item,
    Member,
    Revision,
    Silence,
    Source,
    fetch,
    grouped,
)

# A large trader has this share of world exports or imports: some twenty countries on each side.
LARGE_SHARE = 0.01


@dataclass(frozen=True)
class History:
    """`members` are by year and country, `clusters` by year and id; both the largest first.

    `colours` are by group: a cluster's id, unless `regrouped` has another for its year and id.
    """

    source: Source
    item: Item
    areas: dict[int, Area]
    members: dict[int, dict[int, Member]]
    clusters: dict[int, dict[int, Cluster]]
    colours: dict[int, Colour]
    coverage: dict[int, Coverage]
    silences: dict[int, list[Silence]]
    revisions: dict[int, list[Revision]]
    regrouped: dict[tuple[int, int], int] = field(default_factory=dict)

    def group(self, year: int, cluster_id: int) -> int:
        return self.regrouped.get((year, cluster_id), cluster_id)

    def side_by_side(self, earlier: int, later: int, events: Iterable[Event]) -> "History":
        """The same, coloured so that in these two years one colour means one group.

        Over many years, ids drift from the direct match: a group may return under a new id.
        """
        heirs = {e.from_cluster_id: e.to_cluster_id for e in events if e.event == "continued"}
        ended = [old for old in self.clusters[earlier] if old not in heirs]
        return replace(
            self,
            colours=paired_colours(self.colours, self.clusters[later], ended),
            regrouped={(earlier, old): heirs.get(old) or -old for old in self.clusters[earlier]},
        )

    def name(self, country_code: int) -> str:
        return self.areas[country_code].name

    def mention(self, country_code: int) -> str:
        """A country's name for the middle of a sentence."""
        return wording.with_article(self.name(country_code))

    def amount(self, value: float) -> str:
        return wording.amount(value, self.item.unit)

    def is_hub(self, country_code: int, *years: int) -> bool:
        members = (self.members[year].get(country_code) for year in years)
        return any(member and member.is_likely_hub for member in members)

    def marked(self, country_code: int, *years: int) -> str:
        """A country's name, with a dagger if much of its trade may only pass through."""
        return self.name(country_code) + ("†" if self.is_hub(country_code, *years) else "")

    def largest_first(self, country_codes: Iterable[int], *years: int) -> list[str]:
        """The countries' names, by their trade in those years."""

        def size(code: int) -> float:
            members = (self.members[year].get(code) for year in years)
            return sum(member.trade_share for member in members if member)

        return [self.name(code) for code in sorted(country_codes, key=size, reverse=True)]


def read_history(con: DuckDBPyConnection, source: Source, item: Item) -> History:
    code = item.item_code
    members = fetch(con, Member, "members", item=code)
    clusters = fetch(con, Cluster, "clusters", item=code)
    silences = fetch(
        con, Silence, "silences", item=code, large_share=LARGE_SHARE, reported_by=item.reported_by
    )
    return History(
        source=source,
        item=item,
        areas={area.country_code: area for area in fetch(con, Area, "areas")},
        members={
            year: {member.country_code: member for member in rows}
            for year, rows in grouped(members, lambda row: row.year).items()
        },
        clusters={
            year: {cluster.cluster_id: cluster for cluster in rows}
            for year, rows in grouped(clusters, lambda row: row.year).items()
        },
        colours=cluster_colours(members),
        coverage={row.year: row for row in fetch(con, Coverage, "coverage", item=code)},
        silences=grouped(silences, lambda row: row.year),
        revisions=grouped(fetch(con, Revision, "revisions", item=code), lambda row: row.year),
    )
