"""KRAFTY through time: joint clusters that carry over from one set of views to the next."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.method.checks import check_choice, check_count, check_count_or_auto
from krafty_lib.method.tracking.embedding import Likeness, embed
from krafty_lib.method.tracking.firmness import firmness
from krafty_lib.method.tracking.lineage import Lineage
from krafty_lib.method.tracking.scree import RunningScree, count_clusters
from krafty_lib.method.tracking.search import Search
from krafty_lib.method.tracking.space import JointSpace

# Noise alone moves the elbow of a smooth scree by this share, so a revision keeps its K within it.
ELBOW_PLAY = 0.25


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The clusters of one time. `ids` and `confidence` have an entry for each of `rows`.

    `stability` is by id. `singular_values` is the scree, averaged over the times so far.
    """

    time: float
    rows: tuple[Hashable, ...]
    ids: Ints
    confidence: Floats
    stability: dict[int, float]
    singular_values: Floats

    @property
    def n_clusters(self) -> int:
        return len(self.stability)

    def to_dict(self) -> dict[Hashable, int]:
        """Each row's id, as `published` takes them."""
        return dict(zip(self.rows, self.ids.tolist(), strict=True))


class KraftyTracker:
    """Follow joint clusters through time. Rows may come and go, and ids last.

    Parameters
    ----------
    n_clusters : int or "auto"
        "auto" takes K at the elbow of the product's scree, on a logarithmic scale.
    likeness : "distance", "cosine" or "inner", or one for each view
        How a view's rows are compared: by a Gaussian of their distance, by their angle, or by
        their inner product as it stands, for rows of length about one. 1-D views hold labels.
    loyalty : float
        The cost of leaving a cluster, in squared distance; unrelated rows are 2 apart.
    memory : float from 0 to 1
        What is left, one unit of time later, of the scree and of an absent row's loyalty.
    joint : "khatri-rao" or "mase"
        "mase" is the baseline, which puts the views side by side.
    first_id : int
        New clusters are numbered from here.

    Examples
    --------
    >>> tracker = KraftyTracker()
    >>> tracker.update([list("aabb"), list("xxyy")], rows="pqrs").to_dict()
    {'p': 1, 'q': 1, 'r': 2, 's': 2}
    >>> tracker.update([list("ccdd"), list("yyxx")], rows="stpq").to_dict()
    {'s': 2, 't': 2, 'p': 1, 'q': 1}
    """

    def __init__(
        self,
        n_clusters: int | Literal["auto"] = "auto",
        *,
        likeness: Likeness | Sequence[Likeness] = "distance",
        loyalty: float = 0.15,
        memory: float = 0.7,
        joint: Literal["khatri-rao", "mase"] = "khatri-rao",
        first_id: int = 1,
    ) -> None:
        self._n_clusters = check_count_or_auto("n_clusters", n_clusters)
        for each in [likeness] if isinstance(likeness, str) else likeness:
            check_choice("likeness", each, get_args(Likeness))
        check_choice("joint", joint, ("khatri-rao", "mase"))
        if not 0 <= memory <= 1:
            raise ValueError(f"memory must be from 0 to 1, not {memory!r}.")
        self._likeness, self._loyalty, self._memory = likeness, loyalty, memory
        self._join = JointSpace.side_by_side if joint == "mase" else JointSpace.product_of
        self._lineage = Lineage(check_count("first_id", first_id))
        self._scree = RunningScree(memory, least_length=(self._n_clusters or 0) + 1)
        self._time: float | None = None
        self._last_seen: dict[Hashable, tuple[int, float]] = {}

    def update(
        self,
        views: Sequence[Any],
        *,
        rows: Sequence[Hashable] | None = None,
        time: float | None = None,
        sample_weight: ArrayLike | None = None,
        loyalty: ArrayLike | None = None,
        published: Mapping[Hashable, int] | None = None,
        is_final: bool = False,
    ) -> Snapshot:
        """Cluster the next time's views, starting from the clusters of the time before.

        `rows` names the rows: by default a DataFrame's index, or else their positions. `time` must
        rise, by default in steps of one. `loyalty` may differ by row.

        To revise a time, replay the series with a new tracker and pass the ids that were
        `published` for each time: the search starts from them, and rows are loyal to them. With
        `is_final` they stand as they are.
        """
        time = self._next_time(time)
        space, keys = self._read(views, rows)
        weights = _per_row("sample_weight", 1 if sample_weight is None else sample_weight, keys)
        loyalties = _per_row("loyalty", self._loyalty if loyalty is None else loyalty, keys)
        if not weights.all():
            raise ValueError("sample_weight must be above zero; leave the other rows out.")
        weights = weights / weights.sum()
        if published and not all(
            isinstance(i, Integral) and i > 0 for i in set(published.values())
        ):
            raise ValueError("The published ids must be positive integers.")
        start, hold = self._start(keys, time, published)
        if is_final and (not published or start.min() < 0):
            raise ValueError("With is_final, published must have an id for every row.")

        scree = self._scree.update(space, weights, time)
        k = self._n_clusters or _count(scree, published)
        labels = start if is_final else Search(space, weights, start, loyalties * hold).run(k)
        ids = self._lineage.advance(keys, labels, published)
        self._time = time
        self._last_seen.update((row, (id_, time)) for row, id_ in self._lineage.latest.items())

        cluster_ids, labels = np.unique(ids, return_inverse=True)
        confidence, stability = firmness(space, weights, labels)
        by_id = dict(zip(cluster_ids.tolist(), stability.tolist(), strict=True))
        return Snapshot(time, keys, ids, confidence, by_id, scree)

    def _next_time(self, time: float | None) -> float:
        if time is None:
            return 0 if self._time is None else self._time + 1
        if not np.isfinite(time) or (self._time is not None and time <= self._time):
            raise ValueError(f"time must be a number that rises, but {time} follows {self._time}.")
        return time

    def _read(
        self, views: Sequence[Any], rows: Sequence[Hashable] | None
    ) -> tuple[JointSpace, tuple[Hashable, ...]]:
        if not isinstance(views, list | tuple) or not views:
            raise ValueError("views must be a list with at least one view.")
        kinds = [self._likeness] * len(views) if isinstance(self._likeness, str) else self._likeness
        if len(kinds) != len(views):
            raise ValueError(f"likeness has {len(kinds)} entries for {len(views)} views.")
        embedded = [embed(view, kinds[at], f"views[{at}]") for at, view in enumerate(views)]
        indexes = [tuple(view.index) for view in views if hasattr(view, "iloc")]
        if any(index != indexes[0] for index in indexes):
            raise ValueError("The views' indexes differ: give them the same rows in one order.")
        default = indexes[0] if indexes else range(len(embedded[0]))
        keys = tuple(default if rows is None else rows)
        if any(len(view) != len(keys) for view in embedded):
            lengths = [len(view) for view in embedded]
            raise ValueError(f"Each view must have {len(keys)} rows, but they have {lengths}.")
        if len(set(keys)) < len(keys):
            raise ValueError("The names of the rows must differ.")
        return self._join(embedded), keys

    def _start(
        self, keys: Sequence[Hashable], time: float, published: Mapping[Hashable, int] | None
    ) -> tuple[Ints, Floats]:
        """Each row's label to start from, or -1, and the share of its loyalty that still holds."""
        known = published or self._lineage.latest
        label_of = {id_: label for label, id_ in enumerate(sorted(set(known.values())))}
        if published:
            seen = [(published.get(row, -1), time) for row in keys]
        else:
            seen = [self._last_seen.get(row, (-1, time)) for row in keys]
        absences = np.maximum(time - 1 - np.array([when for _, when in seen]), 0)
        return np.array([label_of.get(id_, -1) for id_, _ in seen]), self._memory**absences


def _count(scree: Floats, published: Mapping[Hashable, int] | None) -> int:
    elbow, before = count_clusters(scree), len(set((published or {}).values()))
    return before if abs(elbow - before) <= ELBOW_PLAY * before and before <= len(scree) else elbow


def _per_row(name: str, values: ArrayLike, keys: Sequence[Hashable]) -> Floats:
    numbers = np.asarray(values, dtype=float)
    if numbers.shape not in ((), (len(keys),)) or not (np.isfinite(numbers) & (numbers >= 0)).all():
        raise ValueError(f"{name} must be one number, or one for each row, and not below zero.")
    return np.broadcast_to(numbers, len(keys))
