"""The rows of the views' Khatri-Rao product, known through their inner products.

Row i of the product is the Kronecker product of the views' rows i, so the product's Gram matrix is
the elementwise product of the views' own. Whichever of the two is smaller is the one that is built.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from math import prod
from typing import Self

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, squared_lengths

# The scree takes the eigenvalues of a square matrix of this side: about 15 s, and 200 MB a copy.
MAX_SIDE = 5000


def row_products(views: Sequence[Floats]) -> Floats:
    """The Khatri-Rao product itself."""
    return reduce(lambda a, b: (a[:, :, None] * b[:, None, :]).reshape(len(a), -1), views)


def product_gram(views: Sequence[Floats], others: Sequence[Floats]) -> Floats:
    """The inner products of one product's rows with another's, without forming either."""
    return reduce(np.multiply, (view @ other.T for view, other in zip(views, others, strict=True)))


@dataclass(frozen=True, eq=False)
class JointSpace:
    """`matrix` holds either the points' coordinates or their Gram matrix, in any float type."""

    matrix: Floats
    is_gram: bool = False

    @classmethod
    def product_of(cls, views: Sequence[Floats]) -> Self:
        """KRAFTY's space, in which two rows are alike only if they are in every view."""
        n_rows, width = len(views[0]), prod(view.shape[1] for view in views)
        if min(n_rows, width) > MAX_SIDE:
            raise ValueError(
                f"There are {n_rows:,} rows and the views' widths multiply to {width:,}; one of "
                f"the two must be at most {MAX_SIDE:,}. Pass each view's cluster labels instead."
            )
        if width >= n_rows:
            return cls(product_gram(views, views), is_gram=True)
        return cls(row_products(views))

    @classmethod
    def side_by_side(cls, views: Sequence[Floats]) -> Self:
        """MASE's space, in which the views' inner products are averaged."""
        return cls.product_of([np.hstack(views) / len(views) ** 0.5])

    def __len__(self) -> int:
        return len(self.matrix)

    @cached_property
    def squared_lengths(self) -> Floats:
        return self.matrix.diagonal().copy() if self.is_gram else squared_lengths(self.matrix)

    def inner_products(self, rows: Ints) -> Floats:
        """Of some points with all, as (len(rows), n)."""
        return self.matrix[rows] if self.is_gram else self.matrix[rows] @ self.matrix.T

    def squared_distances(self, mixtures: Floats) -> Floats:
        """From (..., n) weighted sums of the points to each point, as (..., n)."""
        flat = mixtures.reshape(-1, len(self)).astype(self.matrix.dtype, copy=False)
        products: Floats = flat @ self.matrix
        if self.is_gram:
            centres = np.vecdot(products, flat)
        else:
            centres, products = squared_lengths(products), products @ self.matrix.T
        products *= -2
        products += self.squared_lengths
        products += centres[:, None]
        return products.reshape(mixtures.shape)

    def singular_values(self, weights: Floats) -> Floats:
        """The whole scree of the weighted points, falling: one value per row or per column."""
        squares = np.linalg.eigvalsh(self.weighted_gram(weights))
        values: Floats = np.sqrt(np.maximum(squares[::-1], 0), dtype=float)
        return values

    def weighted_gram(self, weights: Floats) -> Floats:
        """The square matrix whose eigenvalues are the weighted points' squared singular values."""
        roots = np.sqrt(weights, dtype=self.matrix.dtype)[:, None]
        scaled = self.matrix * roots
        return scaled * roots.T if self.is_gram else scaled.T @ scaled
