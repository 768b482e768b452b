"""The SVD of the joint matrix, and the placing of rows among its left singular vectors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import Self

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, Matrix, row_blocks
from krafty_lib.method.core.confidence import cluster_chances
from krafty_lib.method.core.kmeans import squared_distances
from krafty_lib.method.core.product import MAX_SIDE, JointSpace, product_gram, row_products
from krafty_lib.method.khatri_rao import MOST_ENTRIES
from krafty_lib.method.paper.factors import Factor
from krafty_lib.method.results import Assigner
from krafty_lib.method.svd import gram_spectrum
from krafty_lib.method.views.fingerprints import DistinctRows
from krafty_lib.method.views.view_set import ViewSet

# The singular vectors are learnt from as many rows as hold this many numbers.
SAMPLE_ENTRIES = 20_000_000


@dataclass(frozen=True)
class JointMatrix:
    """The product of the factors (KRAFTY), or the factors side by side (MASE), by blocks."""

    factors: Sequence[Factor]
    view_weights: Floats
    is_product: bool
    # If there are fewer rows than columns, a row is known by its inner products with these.
    anchors: Sequence[Floats] | None = None

    @property
    def width(self) -> int:
        return (prod if self.is_product else sum)(len(factor.mean) for factor in self.factors)

    def parts(self, rows: Sequence[Matrix], chosen: Ints | slice) -> list[Floats]:
        """The matrices to multiply: MASE has only one."""
        triples = zip(self.factors, rows, self.view_weights, strict=True)
        parts = [factor(part[chosen]) * np.sqrt(weight) for factor, part, weight in triples]
        return parts if self.is_product else [np.hstack(parts)]

    def block(self, rows: Sequence[Matrix], chosen: Ints | slice) -> Floats:
        parts = self.parts(rows, chosen)
        return row_products(parts) if self.anchors is None else product_gram(parts, self.anchors)


@dataclass(frozen=True)
class Spectrum:
    """The joint matrix's singular values, and the map from its rows to its left vectors."""

    matrix: JointMatrix
    values: Floats
    to_left: Floats

    @classmethod
    def of(cls, matrix: JointMatrix, views: ViewSet, distinct: DistinctRows) -> Self:
        """Decompose the smaller of the two Gram matrices."""
        widths = [len(factor.mean) for factor in matrix.factors]
        if (
            min(matrix.width, len(distinct)) > MAX_SIDE
            or len(distinct) * max(widths) > MOST_ENTRIES
        ):
            raise ValueError(
                f"The joint matrix is too large to decompose: {len(distinct):,} distinct rows by "
                f"{matrix.width:,} columns ({views.described(widths)}), and one side must be at "
                f'most {MAX_SIDE:,}. Krafty with input="labels" has no such limit.'
            )
        rows, weights = distinct.sample(max(MAX_SIDE, SAMPLE_ENTRIES // matrix.width))
        weights = weights * (distinct.weights.sum() / weights.sum())
        parts = matrix.parts(views.rows, rows)
        space = JointSpace.product_of(parts)
        values, vectors = gram_spectrum(space.weighted_gram(weights))
        if space.is_gram:
            to_left = np.sqrt(weights)[:, None] * vectors / values**2
            return cls(replace(matrix, anchors=parts), values, to_left)
        return cls(matrix, values, vectors / values)

    def top(self, k: int) -> Self:
        return replace(self, values=self.values[:k], to_left=self.to_left[:, :k].copy())

    def embed(self, rows: Sequence[Matrix]) -> Floats:
        blocks = row_blocks(rows[0].shape[0], len(self.to_left))
        return np.vstack([self.matrix.block(rows, block) @ self.to_left for block in blocks])


@dataclass(frozen=True)
class ByCentre(Assigner):
    """Each row goes to the nearest centre among the left singular vectors."""

    spectrum: Spectrum
    centres: Floats
    variance: float

    def __len__(self) -> int:
        return len(self.centres)

    def probabilities(self, rows: Sequence[Matrix]) -> Floats:
        return self.chances(self.embed(rows))

    def embed(self, rows: Sequence[Matrix]) -> Floats:
        return self.spectrum.embed(rows)

    def chances(self, points: Floats) -> Floats:
        return cluster_chances(squared_distances(self.centres, points), self.variance).T
