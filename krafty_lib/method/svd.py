"""Truncated singular value decompositions, and the projections that come from them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import svds
from sklearn.utils.extmath import randomized_svd

from krafty_lib.method.arrays import Floats, Matrix, row_blocks

# Up to this shorter side a matrix is decomposed in full, faster than ARPACK finds a part of it.
LARGEST_FULL = 500
# A Gram matrix holds squares, so singular values below this share of the first are rounding.
ROUNDING = 1e-7
DIRECT_ROUNDING = 1e-12
# A sparse matrix of up to this many entries is made dense, and is clustered just as a dense one.
LARGEST_DENSE = 10_000_000


@dataclass(frozen=True)
class Projection:
    """The affine map `(rows - origin) @ axes`."""

    origin: Floats
    axes: Floats

    def __call__(self, rows: Matrix) -> Floats:
        if sparse.issparse(rows):
            return np.asarray(rows @ self.axes - self.origin @ self.axes)
        blocks = row_blocks(*rows.shape)
        return np.vstack([np.subtract(rows[b], self.origin, order="C") @ self.axes for b in blocks])


def gram_spectrum(gram: Floats) -> tuple[Floats, Floats]:
    """Return the non-zero singular values of A and its right vectors as columns, from A'A."""
    squares, vectors = np.linalg.eigh(gram)
    return _non_zero(np.sqrt(np.maximum(squares[::-1], 0)), vectors[:, ::-1])


def top_spectrum(matrix: Matrix, rank: int, tolerance: float = 0) -> tuple[Floats, Floats]:
    """Return up to `rank` non-zero singular values, and their right vectors as columns.

    With a `tolerance`, the squares of a large matrix's values may be off by that share.
    """
    n_rows, n_columns = matrix.shape
    largest = abs(matrix).max()
    if not largest:
        return np.zeros(0), np.zeros((n_columns, 0))
    matrix = matrix / largest  # squares must neither overflow nor vanish
    if min(matrix.shape) > max(LARGEST_FULL, 2 * rank):
        start = np.random.default_rng(0).normal(size=min(matrix.shape))
        _, values, rows = svds(
            matrix, rank, tol=np.sqrt(tolerance), v0=start, return_singular_vectors="vh"
        )
        order = np.argsort(-values, kind="stable")
        values, vectors = _non_zero(values[order], rows[order].T)
    elif not sparse.issparse(matrix):
        square = np.linalg.qr(matrix, mode="r") if n_rows > n_columns else matrix
        _, values, rows = np.linalg.svd(square, full_matrices=False)
        values, vectors = _non_zero(values, rows.T, DIRECT_ROUNDING)
    elif n_columns <= n_rows:
        values, vectors = gram_spectrum(dense(matrix.T @ matrix))
    else:
        values, left = gram_spectrum(dense(matrix @ matrix.T))
        vectors = matrix.T @ (left[:, :rank] / values[:rank])
    return values[:rank] * largest, vectors[:, :rank]


def leading_axes(matrix: Matrix, rank: int) -> Floats:
    """Up to `rank` right singular vectors as columns; roughly, if the matrix is large."""
    if min(matrix.shape) <= 5 * rank:
        return top_spectrum(dense_if_small(matrix), rank)[1]
    _, values, rows = randomized_svd(matrix, rank, n_iter=5, random_state=0)
    return _non_zero(values, rows.T)[1]


def dense(matrix: Matrix) -> Floats:
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix, float, order="C")


def dense_if_small(matrix: Matrix) -> Matrix:
    is_large = matrix.shape[0] * matrix.shape[1] > LARGEST_DENSE
    return matrix if is_large and sparse.issparse(matrix) else dense(matrix)


def scale_rows(matrix: Matrix, factors: Floats) -> Matrix:
    scaled = matrix * factors[:, None]
    return scaled.tocsr() if sparse.issparse(scaled) else scaled


def _non_zero(values: Floats, vectors: Floats, rounding: float = ROUNDING) -> tuple[Floats, Floats]:
    """Drop what is rounding, and make each vector's largest entry positive."""
    kept = values > rounding * values[0]
    vectors = vectors[:, kept]
    peaks = vectors[np.abs(vectors).argmax(axis=0), np.arange(vectors.shape[1])]
    return values[kept], vectors * np.sign(peaks)
