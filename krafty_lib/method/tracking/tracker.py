"""KRAFTY through time: joint clusters that carry over from one set of views to the next."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.method.checks import check_choice, check_count, check_count_or_auto
from krafty_lib.method.core.confidence import confidence_and_stability
from krafty_lib.method.core.product import JointSpace
from krafty_lib.method.frames import aligned, is_pandas
from krafty_lib.method.tracking.consensus import consensus, perturbations, votes_for
from krafty_lib.method.tracking.embedding import Likeness, embed
from krafty_lib.method.tracking.lineage import Lineage
from krafty_lib.method.tracking.memory import Memory
from krafty_lib.method.tracking.scree import RunningScree
from krafty_lib.method.tracking.search import search


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The clusters of one time, as `KraftyTracker.update` returns them.

    Attributes
    ----------
    time : float
    rows : tuple
        The rows' names.
    ids : array of shape (n,)
        Each row's cluster. A cluster keeps its id from one time to the next.
    confidence : array of shape (n,)
        The share of the runs that put a row in its cluster.
    stability : dict
        By id, the cluster's Jaccard overlap with its counterparts in those runs.
    singular_values : array
        The whole scree, a value for each row: a fading mean over the times so far.
    """

    time: float
    rows: tuple[Hashable, ...]
    ids: Ints
    confidence: Floats
    stability: dict[int, float]
    singular_values: Floats

    @property
    def n_clusters(self) -> int:
        """The number of clusters, K."""
        return len(self.stability)

    def to_dict(self) -> dict[Hashable, int]:
        """Each row's id, by its name."""
        return dict(zip(self.rows, self.ids.tolist(), strict=True))


class KraftyTracker:
    """Follow joint clusters through time. Rows may come and go, columns may change, and ids last.

    Each `update` takes the consensus of many runs of k-means on the rows of the views' Khatri-Rao
    product. Every run weighs the rows a little differently, starts from its own last clusters, and
    charges a row for leaving one. The weights come from the rows' names and the time, so the same
    input gives the same clusters. Either the rows or the product of the views' widths must be at
    most 5,000; under "distance" a view is up to 200 wide.

    Clusters are paired with those of the time before by their weighted Jaccard overlap, the best
    first, if they share over a third of the lighter one. Any other gets an unused id.

    Parameters
    ----------
    n_clusters : int or "auto"
        "auto" takes K at a cliff in the scree, or else at the point farthest below the scree's
        chord, which it follows by one step a time. Without a cliff there is no true K, and the
        elbow is only a useful resolution. Give K if clusters overlap in a view of one or two
        dimensions.
    likeness : "distance", "cosine" or "inner", or one for each view
        How a view's rows are compared: by a Gaussian of their distance, for measurements in like
        units; by their angle, for shares, counts and embeddings; or by their inner product as it
        stands, for rows of length about one. A 1-D view holds labels.
    loyalty : float
        The cost of leaving a cluster, in squared distance; unrelated rows are 2 apart.
    memory : float from 0 to 1
        What is left, one unit of time later, of the scree and of an absent row's loyalty.
    joint : "khatri-rao" or "mase"
        "mase" is the baseline, which puts the views side by side.
    n_runs : int
        More runs are steadier under noise, and take more time and memory. A single run is
        unperturbed, and its confidence is 1 throughout.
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
        n_runs: int = 24,
        first_id: int = 1,
    ) -> None:
        self._n_clusters = check_count_or_auto("n_clusters", n_clusters)
        for each in [likeness] if isinstance(likeness, str) else likeness:
            check_choice("likeness", each, get_args(Likeness))
        check_choice("joint", joint, ("khatri-rao", "mase"))
        if not 0 <= memory <= 1:
            raise ValueError(f"memory must be from 0 to 1, not {memory!r}.")
        self._likeness, self._loyalty = likeness, loyalty
        self._join = JointSpace.side_by_side if joint == "mase" else JointSpace.product_of
        self._lineage = Lineage(check_count("first_id", first_id))
        self._n_runs = check_count("n_runs", n_runs)
        self._scree, self._past = RunningScree(memory), Memory(self._n_runs, memory)
        self._time: float | None = None

    def update(
        self,
        views: Sequence[Any],
        *,
        rows: Sequence[Hashable] | None = None,
        time: float | None = None,
        sample_weight: ArrayLike | None = None,
        loyalty: ArrayLike | None = None,
        id_weight: ArrayLike | None = None,
    ) -> Snapshot:
        """Cluster the next time's views, starting from the clusters of the time before.

        Parameters
        ----------
        views : list of 2-D tables of numbers, or 1-D labels
            They have the same rows in one order, and no missing values.
        rows : sequence of names
            By default a DataFrame's index, or else the rows' positions.
        time : float
            It must rise, by default from 0 in steps of one.
        sample_weight, loyalty : one number, or one for each row
            A Series is matched to the rows by name.
        id_weight : one number, or one for each row
            How much a row counts in the overlaps that decide ids; by default its `sample_weight`.
        """
        time = self._next_time(time)
        space, keys = self._read(views, rows)
        weights = _weights("sample_weight", 1 if sample_weight is None else sample_weight, keys)
        id_weights = weights if id_weight is None else _weights("id_weight", id_weight, keys)
        loyalties = _per_row("loyalty", self._loyalty if loyalty is None else loyalty, keys)

        scree, elbow = self._scree.update(space, weights, time)
        k = min(self._n_clusters or elbow, len(keys))
        homes, last_ids, freshness = self._past.recall(keys, time)
        loyalties *= freshness
        perturbed = weights * perturbations(keys, time, self._n_runs)
        runs = search(space, perturbed, homes, loyalties, k)
        labels = consensus(space, runs, last_ids, loyalties)
        ids = self._lineage.advance(keys, labels, id_weights)
        self._past.keep(keys, time, runs, ids)
        self._time = time

        votes = votes_for(runs, labels, id_weights)
        confidence, stability = confidence_and_stability(votes, labels)
        by_id = dict(sorted(zip(ids.tolist(), stability[labels].tolist(), strict=True)))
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
        indexes = [tuple(view.index) for view in views if is_pandas(view)]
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


def _weights(name: str, values: Any, keys: Sequence[Hashable]) -> Floats:
    weights = _per_row(name, values, keys)
    if not weights.all():
        raise ValueError(f"{name} must be above zero; leave the other rows out.")
    return weights / float(weights.sum())


def _per_row(name: str, values: Any, keys: Sequence[Hashable]) -> Floats:
    if is_pandas(values):
        values = aligned(name, values, keys, "the rows")
    numbers = np.asarray(values, dtype=float)
    if numbers.shape not in ((), (len(keys),)) or not 0 <= numbers.min() <= numbers.max() < np.inf:
        raise ValueError(f"{name} must be one number, or one for each row, and not below zero.")
    return np.full(len(keys), numbers)
