"""The paper's joint step: the SVD of the joint matrix, then clustering of its left vectors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import Self

import numpy as np

from krafty_lib.method.arrays import (
    Floats,
    Ints,
    Matrix,
    by_weight,
    row_blocks,
    row_products,
    softmax,
    squared_lengths,
)
from krafty_lib.method.core.ward import ward
from krafty_lib.method.joint.assignment import Assigner
from krafty_lib.method.joint.factors import Factor, OneHot
from krafty_lib.method.joint.product import MOST_ENTRIES
from krafty_lib.method.svd import gram_spectrum
from krafty_lib.method.views.clustered_views import ClusteredViews
from krafty_lib.method.views.fingerprints import DistinctRows, row_hashes
from krafty_lib.method.views.kmeans import kmeans, nearest, squared_distances

# The side of the largest Gram matrix to decompose: 200 MB, and about half a minute.
LARGEST_GRAM = 5000
# k-means learns its centres from this many rows.
SAMPLE_ROWS = 20_000


@dataclass(frozen=True)
class JointMatrix:
    """The product of the factors (KRAFTY), or the factors side by side (MASE), by blocks."""

    factors: Sequence[Factor]
    is_product: bool
    # If there are fewer rows than columns, a row is known by its inner products with these.
    anchors: Sequence[Floats] | None = None

    @property
    def width(self) -> int:
        return (prod if self.is_product else sum)(len(factor) for factor in self.factors)

    def parts(self, rows: Sequence[Matrix], chosen: Ints | slice) -> list[Floats]:
        return [factor(part[chosen]) for factor, part in zip(self.factors, rows, strict=True)]

    def block(self, rows: Sequence[Matrix], chosen: Ints | slice) -> Floats:
        parts = self.parts(rows, chosen)
        if self.anchors is None:
            return row_products(parts) if self.is_product else np.hstack(parts)
        grams = (part @ anchor.T for part, anchor in zip(parts, self.anchors, strict=True))
        return np.asarray(prod(grams) if self.is_product else sum(grams))


@dataclass(frozen=True)
class Spectrum:
    """The joint matrix's singular values, and the map from its rows to its left vectors."""

    matrix: JointMatrix
    values: Floats
    to_left: Floats

    @classmethod
    def of(cls, matrix: JointMatrix, views: ClusteredViews, distinct: DistinctRows) -> Self:
        """Decompose the smaller of the two Gram matrices."""
        _check_size(matrix, views, len(distinct))
        roots = np.sqrt(distinct.weights)[:, None]
        if matrix.width > len(distinct):
            matrix = replace(matrix, anchors=matrix.parts(views.rows, distinct.rows))
            values, left = gram_spectrum(roots * matrix.block(views.rows, distinct.rows) * roots.T)
            return cls(matrix, values, roots * left / values**2)
        gram = np.zeros((matrix.width, matrix.width))
        for block in row_blocks(len(distinct), min(matrix.width, 100)):
            rows = roots[block] * matrix.block(views.rows, distinct.rows[block])
            gram += rows.T @ rows
        values, right = gram_spectrum(gram)
        return cls(matrix, values, right / values)

    def top(self, k: int) -> Self:
        return replace(self, values=self.values[:k], to_left=self.to_left[:, :k].copy())

    def embed(self, rows: Sequence[Matrix]) -> Floats:
        blocks = row_blocks(rows[0].shape[0], len(self.to_left))
        return np.vstack([self.matrix.block(rows, block) @ self.to_left for block in blocks])


@dataclass(frozen=True)
class ByCentre(Assigner):
    """Each row goes to the nearest centre among the left singular vectors."""

    road = "vectors"

    spectrum: Spectrum
    centres: Floats
    variance: float

    def __len__(self) -> int:
        return len(self.centres)

    def probabilities(self, rows: Sequence[Matrix]) -> Floats:
        return self.odds(self.embed(rows))

    def embed(self, rows: Sequence[Matrix]) -> Floats:
        return self.spectrum.embed(rows)

    def odds(self, points: Floats) -> Floats:
        """The (rows, K) probabilities, if the clusters were equal round Gaussians."""
        return softmax(squared_distances(self.centres, points) / (-2 * self.variance))[0].T


def distinct_rows(factors: Sequence[Factor], views: ClusteredViews) -> tuple[DistinctRows, Ints]:
    """The rows that the joint matrix tells apart, and each row's position among them or -1."""
    by_cell = all(isinstance(factor, OneHot) for factor in factors)
    hashes = row_hashes(views.cell_of_row) if by_cell else views.row_hashes
    distinct = DistinctRows.among(hashes, views.weights) if by_cell else views.distinct
    return distinct, distinct.find(hashes)


def cluster_vectors(
    points: Floats, distinct: DistinctRows, k: int, agglomerate: bool, n_init: int, seed: int
) -> tuple[Ints, Floats, float]:
    """Cluster the distinct rows of `points`: their labels, the centres and a pooled variance."""
    own, weights = points[distinct.rows], distinct.weights / distinct.weights.mean()
    if agglomerate:
        labels = ward(own, weights, k)
    else:
        sample, sample_weights = distinct.sample(max(SAMPLE_ROWS, k))
        rng = np.random.default_rng(seed)
        labels = nearest(kmeans(points[sample], sample_weights, k, n_init, rng), own)
    labels = by_weight(labels, weights)
    sizes = np.bincount(labels, weights)
    centres = np.column_stack([np.bincount(labels, weights * x) / sizes for x in own.T])
    total = squared_lengths(own) @ weights
    within = max(total - sizes @ (centres**2).sum(axis=1), 1e-12 * total)
    return labels, centres, within / own.size


def _check_size(matrix: JointMatrix, views: ClusteredViews, n_distinct: int) -> None:
    widths = [len(factor) for factor in matrix.factors]
    if min(matrix.width, n_distinct) > LARGEST_GRAM or n_distinct * max(widths) > MOST_ENTRIES:
        each = views.described(widths)
        raise ValueError(
            f"The joint matrix is too large to decompose: {n_distinct:,} distinct rows by "
            f"{matrix.width:,} columns ({each}), and one side must be at most {LARGEST_GRAM:,}. "
            'Krafty with input="labels" has no such limit.'
        )
