"""Objects that have only distances, and the questions that their own metric must answer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from krafty_lib.method.arrays import Floats, Ints, row_blocks
from krafty_lib.method.checks import check_count
from krafty_lib.method.frames import indexed_like, is_pandas

Metric: TypeAlias = Callable[[Any, Any], float] | str


@dataclass(frozen=True)
class Space:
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
        if metric == "precomputed" and is_pandas(objects) and objects.ndim == 2:
            named = set(objects.columns) == set(objects.index) and objects.index.is_unique
            objects = objects[objects.index] if named else objects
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

    def distances_to(self, reference: Any, positions: Ints | None = None) -> Floats:
        """The distances from the objects at `positions` (default: all) to `reference`."""
        if callable(self.metric):
            chosen = self.objects if positions is None else (self.objects[i] for i in positions)
            return _checked([self.metric(reference, other) for other in chosen])
        rows = slice(None) if positions is None else positions
        if self.metric == "precomputed":
            return _checked(self.objects[rows, reference])
        from scipy.spatial.distance import cdist  # slow to import, and trade's fits don't need it

        return _checked(cdist(reference[None], self.objects[rows], self.metric)[0])


def _checked(values: ArrayLike) -> Floats:
    distances = np.asarray(values, dtype=float)
    if not np.isfinite(distances).all():
        raise ValueError("A distance is NaN or infinite.")
    if (distances < 0).any():
        raise ValueError("A distance is negative.")
    return distances


def pairwise(objects: Any, metric: Metric = "euclidean") -> Floats:
    """Return the (n, n) matrix of distances, measuring each pair once."""
    space = Space.among(objects, metric)
    matrix = np.zeros((len(space), len(space)))
    for i in range(1, len(space)):
        matrix[i, :i] = matrix[:i, i] = space.distances_to(space.reference(i), np.arange(i))
    return matrix


def mds(objects: Any, n_components: int = 2, *, metric: Metric = "euclidean") -> Any:
    """Embed objects by scikit-learn's metric MDS: truer than FastMap, but O(n^2) a step."""
    from sklearn.manifold import MDS  # slow to import, and FastMap's users don't need it

    scaling = MDS(
        check_count("n_components", n_components),
        metric="precomputed",
        init="classical_mds",
        n_init=1,
        random_state=0,
    )
    return indexed_like(objects, scaling.fit_transform(pairwise(objects, metric)))


def edit_distance(first: Sequence[Any], second: Sequence[Any]) -> int:
    """Return the fewest insertions, deletions and substitutions between two sequences.

    >>> edit_distance("kitten", "sitting")
    3
    """
    row = list(range(len(second) + 1))
    for i, left in enumerate(first, start=1):
        diagonal, row[0] = row[0], i
        for j, right in enumerate(second, start=1):
            diagonal, row[j] = row[j], min(row[j] + 1, row[j - 1] + 1, diagonal + (left != right))
    return row[-1]


def distortion(objects: Any, embedding: ArrayLike, *, metric: Metric = "euclidean") -> float:
    """Return the embedding's largest expansion of a distance times its largest contraction.

    It is 1 when all distances are kept up to scale, and infinite when two objects that differ
    share a point. Every pair is measured, in linear memory.
    """
    space = Space.among(objects, metric)
    points = _one_row_each("embedding", np.asarray(embedding, dtype=float), 2, space)
    least, most = np.inf, 0.0
    for i in range(1, len(space)):
        true = space.distances_to(space.reference(i), np.arange(i))
        embedded = _checked(np.linalg.norm(points[:i] - points[i], axis=1))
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

    That member has the least sum of distances to the others, under `metric`. With an `embedding`
    the search takes linear time, and may settle for a close second: the embedding proposes the
    `n_candidates` nearest each cluster's median, the metric adds as many that lie nearest to those,
    and decides among them all.
    """
    check_count("n_candidates", n_candidates)
    space = Space.among(objects, metric)
    groups = _one_row_each("labels", np.asarray(labels), 1, space)
    if metric == "precomputed" and embedding is None:
        return central_members(space.objects, np.unique(groups, return_inverse=True)[1])
    if embedding is not None:
        points = _one_row_each("embedding", np.asarray(embedding, dtype=float), 2, space)
    central = []
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group)
        candidates = members
        if embedding is not None:
            offsets = np.linalg.norm(points[members] - np.median(points[members], axis=0), axis=1)
            # Repeats of one object would all have the same offset, and crowd out the others.
            proposed = members[np.unique(offsets, return_index=True)[1][:n_candidates]]
            remoteness = sum(_distance_rows(space, proposed, members), np.zeros(len(members)))
            nearest = members[np.argsort(remoteness, kind="stable")[:n_candidates]]
            candidates = np.union1d(proposed, nearest)
        sums = [row.sum() for row in _distance_rows(space, candidates, members)]
        central.append(candidates[np.argmin(sums)])
    return np.array(central, dtype=np.intp)


def central_members(distances: Floats, labels: Ints) -> Ints:
    """`clustroids` for a matrix that needs no checks, and labels that count up from zero."""
    blocks = row_blocks(*distances.shape)
    sums = np.concatenate(
        [(distances[b] * (labels[b, None] == labels)).sum(axis=1) for b in blocks]
    )
    order = np.lexsort((sums, labels))
    return order[np.searchsorted(labels[order], np.arange(labels.max() + 1))]


def _distance_rows(space: Space, origins: Ints, targets: Ints) -> Iterator[Floats]:
    return (space.distances_to(space.reference(origin), targets) for origin in origins.tolist())


def _one_row_each(name: str, array: Any, ndim: int, space: Space) -> Any:
    if array.ndim != ndim or len(array) != len(space):
        raise ValueError(
            f"{name} must be {ndim}-D with a row for each of the {len(space)} objects, "
            f"not of shape {array.shape}."
        )
    return array
