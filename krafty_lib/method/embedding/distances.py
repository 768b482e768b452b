"""Objects that have only distances, and the questions that their own metric must answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from krafty_lib.method.arrays import Floats, Ints, row_blocks
from krafty_lib.method.checks import check_count
from krafty_lib.method.frames import indexed_like, is_labelled_square

Metric: TypeAlias = Callable[[Any, Any], float] | str


@dataclass(frozen=True)
class MetricSpace:
    """Objects and a metric, whether that is a function, a SciPy name or a matrix."""

    objects: Any
    metric: Metric

    @classmethod
    def beside(cls, objects: Any, metric: Metric, n_references: int | None = None) -> Self:
        """Objects to be measured against `n_references` others."""
        if callable(metric):
            # Iterating over a DataFrame would give its column names.
            held: Any = np.asarray(objects) if hasattr(objects, "columns") else list(objects)
        elif metric in ("mahalanobis", "seuclidean"):
            raise ValueError(
                f"SciPy estimates {metric!r} afresh in every call: rescale the features instead."
            )
        else:
            held = np.asarray(objects)
            if held.ndim != 2 or held.dtype.kind not in "biuf":
                raise ValueError(
                    f"metric={metric!r} needs a 2-D array of numbers; "
                    "for other objects, pass a function of two objects as the metric."
                )
        if not len(held):
            raise ValueError("There are no objects to measure.")
        if metric == "precomputed" and held.shape[1] != (n_references or len(held)):
            raise ValueError(
                f"The distance matrix has {held.shape[1]} columns, "
                f"but needs one for each of {n_references or len(held)} objects."
            )
        return cls(held, metric)

    @classmethod
    def among(cls, objects: Any, metric: Metric) -> Self:
        """Objects to be measured against each other."""
        if metric == "precomputed" and is_labelled_square(objects) and objects.index.is_unique:
            objects = objects[objects.index]
        space = cls.beside(objects, metric)
        if metric == "precomputed":
            matrix = _checked(space.objects)
            rounding = 1e-6 * matrix.max()
            if matrix.diagonal().max() > rounding:
                raise ValueError("The distance matrix's diagonal isn't zero: is it a similarity?")
            if any(
                np.abs(matrix[b] - matrix.T[b]).max() > rounding for b in row_blocks(*matrix.shape)
            ):
                raise ValueError("The distance matrix isn't symmetric.")
        return space

    def __len__(self) -> int:
        return len(self.objects)

    def reference(self, position: int) -> Any:
        """What `distances_to` needs to know of the object at `position`."""
        return position if self.metric == "precomputed" else self.objects[position]

    def subset(self, positions: Ints) -> Self:
        if self.metric == "precomputed":
            return replace(self, objects=self.objects[np.ix_(positions, positions)])
        if callable(self.metric):
            return replace(self, objects=[self.objects[at] for at in positions.tolist()])
        return replace(self, objects=self.objects[positions])

    def distances_to(self, reference: Any, count: int | None = None) -> Floats:
        """The distances from all objects, or from the first `count`, to `reference`."""
        others = self.objects[:count]
        if callable(self.metric):
            return _checked([self.metric(reference, other) for other in others])
        if self.metric == "precomputed":
            return _checked(others[:, reference])
        return _checked(cdist(reference[None], others, self.metric)[0])

    def distances_from(self, position: int, count: int | None = None) -> Floats:
        return self.distances_to(self.reference(position), count)


def _checked(values: ArrayLike) -> Floats:
    distances = np.asarray(values, dtype=float)
    if not 0 <= distances.min() <= distances.max() < np.inf:
        fault = "negative" if distances.min() < 0 else "NaN or infinite"
        raise ValueError(f"A distance is {fault}.")
    return distances


def mds(objects: Any, n_components: int = 2, *, metric: Metric = "euclidean") -> Any:
    """Return (n, n_components) coordinates by scikit-learn's metric MDS.

    It is truer than `FastMap`, but measures all n(n - 1)/2 pairs, and then takes quadratic time a
    step. `metric` is a function of two objects, the name of a SciPy metric, or "precomputed" for a
    matrix of distances. A Series or DataFrame keeps its index.
    """
    from sklearn.manifold import MDS  # slow to import, and FastMap's users don't need it

    scaling = MDS(
        check_count("n_components", n_components),
        metric="precomputed",
        init="classical_mds",
        n_init=1,
        random_state=0,
    )
    space = MetricSpace.among(objects, metric)
    matrix = np.zeros((len(space), len(space)))
    for i in range(1, len(space)):
        matrix[i, :i] = matrix[:i, i] = space.distances_from(i, i)
    return indexed_like(objects, scaling.fit_transform(matrix))


def edit_distance(first: Sequence[Any], second: Sequence[Any]) -> int:
    """Return the fewest insertions, deletions and substitutions between two sequences.

    >>> edit_distance("kitten", "sitting")
    3
    """
    row = list(range(len(second) + 1))
    for i, left in enumerate(first, start=1):
        diagonal, row[0] = row[0], i
        for j, right in enumerate(second, start=1):
            cost = diagonal if left == right else 1 + min(diagonal, row[j], row[j - 1])
            diagonal, row[j] = row[j], cost
    return row[-1]


def distortion(objects: Any, embedding: ArrayLike, *, metric: Metric = "euclidean") -> float:
    """Return the embedding's largest expansion of a distance times its largest contraction.

    It is 1 when all distances are kept up to scale, and infinite when two objects that differ
    share a point. Every pair is measured, in linear memory. `metric` is as in `mds`, and
    `embedding` has a row for each object, in the same order.
    """
    space = MetricSpace.among(objects, metric)
    points = _one_row_each("embedding", np.asarray(embedding, dtype=float), 2, space)
    placed, least, most = MetricSpace(points, "euclidean"), np.inf, 0.0
    for i in range(1, len(space)):
        true, embedded = space.distances_from(i, i), placed.distances_from(i, i)
        apart = true > 0
        if not embedded[apart].all() or (embedded[~apart] > 1e-9 * embedded.max()).any():
            return np.inf
        ratios = embedded[apart] / true[apart]
        least, most = ratios.min(initial=least), ratios.max(initial=most)
    return float(most / least) if most else 1.0


def clustroids(
    objects: Any,
    labels: ArrayLike,
    *,
    metric: Metric = "euclidean",
    embedding: ArrayLike | None = None,
    n_candidates: int = 10,
) -> Ints:
    """Return the position of each cluster's most central member, in the order of sorted labels.

    That member has the least sum of distances to the others, under `metric`, which is as in `mds`.
    `labels` and `embedding` have a row for each object, in the same order.

    With an `embedding` the search takes linear time, and may settle for a close second: the
    embedding proposes the `n_candidates` nearest each cluster's median, the metric adds as many
    that lie nearest to those, and decides among them all.
    """
    check_count("n_candidates", n_candidates)
    space = MetricSpace.among(objects, metric)
    groups = _one_row_each("labels", np.asarray(labels), 1, space)
    if embedding is not None:
        points = _one_row_each("embedding", np.asarray(embedding, dtype=float), 2, space)
    central = []
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group)
        cluster, candidates = space.subset(members), np.arange(len(members))
        if embedding is not None:
            offsets = np.linalg.norm(points[members] - np.median(points[members], axis=0), axis=1)
            # Repeats of one object would all have the same offset, and crowd out the others.
            proposed = np.unique(offsets, return_index=True)[1][:n_candidates]
            remoteness = np.sum([cluster.distances_from(at) for at in proposed], axis=0)
            candidates = np.union1d(proposed, np.argsort(remoteness, kind="stable")[:n_candidates])
        sums = [cluster.distances_from(at).sum() for at in candidates.tolist()]
        central.append(members[candidates[np.argmin(sums)]])
    return np.array(central, dtype=np.intp)


def _one_row_each(name: str, array: Any, ndim: int, space: MetricSpace) -> Any:
    if array.ndim != ndim or len(array) != len(space):
        raise ValueError(
            f"{name} must be {ndim}-D with a row for each of the {len(space)} objects, "
            f"not of shape {array.shape}."
        )
    return array
