"""The transposed Khatri-Rao product."""

from functools import reduce
from math import prod
from typing import Any

import numpy as np
from scipy import sparse

from krafty_lib.method.arrays import Matrix
from krafty_lib.method.core.product import row_products
from krafty_lib.method.views.reading import read_matrix, view_name

# 4 GB of doubles.
MOST_ENTRIES = 500_000_000


def khatri_rao(*matrices: Any) -> Matrix:
    """Return the matrix whose row i is the Kronecker product of the given matrices' rows i.

    Takes the matrices one by one or as a list. For shapes (n, a), (n, b), ... the result has shape
    (n, a * b * ...), and is sparse if any of them is. More than 500 million entries are refused;
    the estimators never form it.

    >>> khatri_rao([[1, 2]], [[1, 10, 100]]).tolist()
    [[1.0, 10.0, 100.0, 2.0, 20.0, 200.0]]
    """
    is_list = len(matrices) == 1 and isinstance(matrices[0], list | tuple)
    factors = [
        read_matrix(view_name(v), m) for v, m in enumerate(matrices[0] if is_list else matrices)
    ]
    if len(factors) < 2:
        raise ValueError(f"A product needs at least two views, but got {len(factors)}.")
    n_rows = factors[0].shape[0]
    is_sparse = any(map(sparse.issparse, factors))
    if is_sparse:
        factors = [sparse.csr_array(factor, dtype=float) for factor in factors]
    entries = np.ones(n_rows)
    for v, factor in enumerate(factors):
        if factor.shape[0] != n_rows:
            raise ValueError(f"view {v} has {factor.shape[0]} rows, but view 0 has {n_rows}.")
        entries *= np.diff(factor.indptr) if is_sparse else factor.shape[1]
        width = prod(factor.shape[1] for factor in factors[: v + 1])
        if entries.sum() > MOST_ENTRIES or width > np.iinfo(np.int64).max:
            raise ValueError(
                f"The product is too large to hold: with view {v} it has {n_rows:,} rows, "
                f"{width:,} columns and {entries.sum():,.0f} entries, and the limit is "
                f"{MOST_ENTRIES:,} entries. Krafty clusters labels without forming it."
            )
    if is_sparse:
        return reduce(_sparse_pair, factors)
    return row_products([factor.astype(float, copy=False) for factor in factors])


def _sparse_pair(left: Matrix, right: Matrix) -> Matrix:
    entries = left.tocoo()
    paired = right[entries.row].tocoo()  # a row of `right` for each entry of `left`
    columns = entries.col[paired.row].astype(np.int64) * right.shape[1] + paired.col
    return sparse.csr_array(
        (entries.data[paired.row] * paired.data, (entries.row[paired.row], columns)),
        shape=(left.shape[0], left.shape[1] * right.shape[1]),
    )
