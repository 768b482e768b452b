"""Lasting ids: a cluster keeps the id of the one that it continues."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from krafty_lib.method.arrays import Floats, Ints

# A cluster continues another only if they share more than this much of the lighter one.
LEAST_SHARED = 1 / 3


class Lineage:
    """Gives ids to the clusters of one partition after another."""

    def __init__(self, first_id: int = 1) -> None:
        self._latest: dict[Hashable, int] = {}
        self._next_id = first_id

    def advance(self, rows: Sequence[Hashable], labels: Ints, weights: Floats) -> Ints:
        """Each row's id: that of its cluster's match in the time before, or else a new one."""
        before = np.array([self._latest.get(row, -1) for row in rows])
        ids = relabel(labels, matches(before, labels, weights), self._next_id)
        self._next_id = max(self._next_id, int(ids.max()) + 1)
        self._latest = dict(zip(rows, ids.tolist(), strict=True))
        return ids


def matches(
    old: Ints, new: Ints, weights: Floats, known: Mapping[int, int] | None = None
) -> dict[int, int]:
    """The old id that each new label continues, one to one. A row that had no id has -1.

    Pairs are taken in the order of their weighted Jaccard overlap on the rows of both times, so a
    heavy row keeps its id when only its light companions change. A tie goes to the earliest row.
    Pairs that are `known` stand.

    >>> matches(np.array([7, 7, 7, 9]), np.array([1, 0, 0, 2]), np.array([5.0, 1, 1, 1]))
    {2: 9, 1: 7}
    """
    in_both, width = old >= 0, new.max() + 1
    cells, first_rows, cell_of = np.unique(
        old[in_both] * width + new[in_both], return_index=True, return_inverse=True
    )
    shared, (ids, labels) = np.bincount(cell_of, weights[in_both]), np.divmod(cells, width)
    id_of = np.searchsorted(ids, ids)  # counts from 0, however large the ids are
    was, now = np.bincount(id_of, shared)[id_of], np.bincount(labels, shared)[labels]
    order = np.lexsort((first_rows, -(shared / (was + now - shared)).round(9)))
    order = order[(shared > LEAST_SHARED * (1 + 1e-9) * np.minimum(was, now))[order]]

    found = dict(known or {})
    taken = set(found.values())
    for id_, label in zip(ids[order].tolist(), labels[order].tolist(), strict=True):
        if id_ not in taken and label not in found:
            found[label] = id_
            taken.add(id_)
    return found


def relabel(labels: Ints, known: Mapping[int, int], first_id: int) -> Ints:
    """Each row's id. Labels that aren't `known` are numbered from `first_id`, as they appear."""
    new = [label for label in dict.fromkeys(labels.tolist()) if label not in known]
    ids = np.zeros(labels.max() + 1, np.intp)
    ids[new] = first_id + np.arange(len(new))
    ids[list(known)] = list(known.values())
    return ids[labels]
