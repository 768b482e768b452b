"""Gives lasting ids to the clusters of added, backfilled and revised years.

Published ids never change. A cluster inherits the id of its match in the fit that it replaces,
else in the year before, else in the year after; with no match it gets an id never used before.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Match:
    """Two clusters that match. Equal years link a replaced fit to its replacement."""

    from_year: int
    to_year: int
    from_id: int
    to_id: int


def lasting_ids(
    clusters: Mapping[int, Sequence[int]], matches: Sequence[Match], unused_ids: Iterator[int]
) -> dict[tuple[int, int], int]:
    """The id of every cluster, by its year and its id in `clusters`.

    `clusters` lists each year's ids: a published cluster's own, and a negative stand-in for one
    that needs an id.
    """
    ledger = _Ledger(clusters, matches)
    years = sorted(clusters)
    for match in matches:
        if match.from_year == match.to_year:
            ledger.give((match.to_year, match.to_id), match.from_id)
    for year in years:
        ledger.inherit(year, ledger.earlier)
    for year in reversed(years):
        ledger.inherit(year, ledger.later)
    for year in years:
        ledger.inherit(year, ledger.earlier)
        for cluster in ledger.waiting(year):
            ledger.give(cluster, next(unused_ids))
    return ledger.ids


_Cluster = tuple[int, int]


class _Ledger:
    """The ids given so far, and each cluster's match in the years before and after."""

    def __init__(self, clusters: Mapping[int, Sequence[int]], matches: Sequence[Match]) -> None:
        self.ids: dict[_Cluster, int] = {}
        self.later = {
            (match.from_year, match.from_id): (match.to_year, match.to_id)
            for match in matches
            if match.from_year != match.to_year
        }
        self.earlier = {later: earlier for earlier, later in self.later.items()}
        self._clusters = clusters
        self._years = sorted(clusters)
        self._holders: dict[tuple[int, int], _Cluster] = {}
        for year, ids in clusters.items():
            for cluster_id in ids:
                if cluster_id > 0:
                    self.give((year, cluster_id), cluster_id)

    def give(self, cluster: _Cluster, cluster_id: int) -> None:
        self.ids[cluster] = cluster_id
        self._holders[cluster[0], cluster_id] = cluster

    def waiting(self, year: int) -> list[_Cluster]:
        return [(year, each) for each in self._clusters[year] if (year, each) not in self.ids]

    def inherit(self, year: int, match_of: Mapping[_Cluster, _Cluster]) -> None:
        for cluster in self.waiting(year):
            match = match_of.get(cluster)
            if match in self.ids and self._is_free(self.ids[match], cluster):
                self.give(cluster, self.ids[match])

    def _is_free(self, cluster_id: int, cluster: _Cluster) -> bool:
        """False when another group holds the id in the cluster's year or one next to it."""
        position = self._years.index(cluster[0])
        same_group = {None, self.earlier.get(cluster), self.later.get(cluster)}
        return all(
            self._holders.get((year, cluster_id)) in same_group
            for year in self._years[max(position - 1, 0) : position + 2]
        )
