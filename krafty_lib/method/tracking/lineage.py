"""Lasting ids: a cluster keeps the id of the one that it continues."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from krafty_lib.method.arrays import Ints

# A cluster continues another only if they share more than one in this many of each one's members.
FEWEST_SHARED = 4


class Lineage:
    """Gives ids to the clusters of one partition after another."""

    def __init__(self, first_id: int = 1) -> None:
        self.latest: dict[Hashable, int] = {}
        self._next_id = first_id

    def advance(
        self,
        rows: Sequence[Hashable],
        labels: Ints,
        published: Mapping[Hashable, int] | None = None,
    ) -> Ints:
        """Each row's id, given labels from 0 without gaps.

        A cluster takes the id of its match among those `published` for this same time, else of its
        match in the time before, and else a new one.
        """
        ids = matches(self.latest, rows, labels)
        if published:
            self._next_id = max(self._next_id, max(published.values()) + 1)
            replaced = matches(published, rows, labels)
            ids = {label: id_ for label, id_ in ids.items() if id_ not in replaced.values()}
            ids |= replaced
        for label in dict.fromkeys(labels.tolist()):
            if label not in ids:
                ids[label] = self._next_id
                self._next_id += 1
        row_ids: Ints = np.array([ids[label] for label in range(len(ids))])[labels]
        self.latest = dict(zip(rows, row_ids.tolist(), strict=True))
        return row_ids


def matches(old: Mapping[Hashable, int], rows: Sequence[Hashable], labels: Ints) -> dict[int, int]:
    """The old id that each label continues, for those that continue one.

    Two clusters match when each is the other's best Jaccard overlap on the rows of both times, and
    they share enough. A tie goes to the larger overlap, and then to the one with the earliest row.

    >>> matches({"a": 7, "b": 7, "c": 9}, "abcd", np.array([1, 1, 0, 0]))
    {1: 7, 0: 9}
    """
    old_ids, old_sizes = np.unique(list(old.values()), return_counts=True)
    row_ids = np.array([old.get(row, -1) for row in rows])
    in_both, sizes = row_ids >= 0, np.bincount(labels)
    cells = np.searchsorted(old_ids, row_ids[in_both]) * len(sizes) + labels[in_both]
    cells, first_row, shared = np.unique(cells, return_index=True, return_counts=True)
    a, b = np.divmod(cells, len(sizes))
    jaccard = shared / (np.bincount(a, shared)[a] + np.bincount(b, shared)[b] - shared)
    is_enough = FEWEST_SHARED * shared > np.maximum(old_sizes[a], sizes[b])

    found: dict[int, int] = {}
    seen_ids, seen_labels = set(), set()
    links = np.column_stack([old_ids[a].astype(np.intp), b, is_enough])
    for id_, label, enough in links[np.lexsort((first_row, -shared, -jaccard))].tolist():
        if enough and id_ not in seen_ids and label not in seen_labels:
            found[label] = id_
        seen_ids.add(id_)
        seen_labels.add(label)
    return found
