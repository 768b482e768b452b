"""The rows of a Khatri-Rao product, known through their inner products.

Row i of the product is the Kronecker product of the views' rows i, so the product's Gram matrix is
the elementwise product of the views' own. Whichever of the two is smaller is the one that is built.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from math import prod
from typing import Self

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, row_products, squared_lengths

# The scree takes the eigenvalues of a square matrix of this side: about 15 s, and 200 MB a copy.
MAX_SIDE = 5000


@dataclass(frozen=True, eq=False)
class JointSpace:
    """`matrix` holds either the points' coordinates or their Gram matrix."""

    matrix: Floats
    is_gram: bool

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
            return cls(reduce(np.multiply, (view @ view.T for view in views)), is_gram=True)
        return cls(row_products(views), is_gram=False)

    @classmethod
    def side_by_side(cls, views: Sequence[Floats]) -> Self:
        """MASE's space, in which the views' inner products are averaged."""
        return cls.product_of([np.hstack(views) / np.sqrt(len(views))])

    def __len__(self) -> int:
        return len(self.matrix)

    @cached_property
    def _squared_lengths(self) -> Floats:
        return self.matrix.diagonal().copy() if self.is_gram else squared_lengths(self.matrix)

    def inner_products(self, rows: Ints) -> Floats:
        """Of some points with all, as (len(rows), n)."""
        return self.matrix[rows] if self.is_gram else self.matrix[rows] @ self.matrix.T

    def squared_distances(self, mixtures: Floats) -> Floats:
        """From (k, n) weighted sums of the points to each point, as (k, n)."""
        products: Floats = mixtures @ self.matrix
        if not self.is_gram:
            products = products @ self.matrix.T
        centres = np.vecdot(products, mixtures)
        products *= -2
        products += self._squared_lengths
        products += centres[:, None]
        return products

    def singular_values(self, weights: Floats, count: int) -> Floats:
        """The top `count` singular values of the weighted points, padded with zeros."""
        roots = np.sqrt(weights)[:, None]
        scaled = self.matrix * roots
        squares = np.linalg.eigvalsh(scaled * roots.T if self.is_gram else scaled.T @ scaled)
        values = np.zeros(count)
        values[: len(squares)] = np.sqrt(np.maximum(squares[::-1][:count], 0))
        return values


def evenly_spaced(n_rows: int, most: int) -> Ints:
    """All positions, or `most` of them from the first to the last."""
    return np.arange(n_rows) if n_rows <= most else np.linspace(0, n_rows - 1, most).astype(np.intp)


def centres_of(members: Floats) -> Floats:
    """Turn (k, n) weights of membership into the mixtures that are the k weighted means."""
    mixtures: Floats = members / members.sum(axis=1, keepdims=True)
    return mixtures
