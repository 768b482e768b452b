import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from krafty_lib import khatri_rao, make_labels
from tests.method import oracle


@given(st.integers(0, 999), st.lists(st.integers(1, 4), min_size=2, max_size=4))
def test_rows_are_kronecker_products_dense_or_sparse(seed, widths):
    rng = np.random.default_rng(seed)
    matrices = [rng.integers(-1, 3, (6, width)) for width in widths]
    expected = oracle.khatri_rao(matrices)
    assert np.array_equal(khatri_rao(*matrices), expected)
    assert np.array_equal(khatri_rao(matrices), expected)
    mixed = khatri_rao(sparse.coo_matrix(matrices[0]), *matrices[1:])
    assert np.array_equal(mixed.toarray(), expected)


@given(st.integers(0, 999), st.integers(4, 12))
def test_the_product_of_exact_labels_has_rank_k(seed, k):
    data = make_labels(200, k, (3, 4), random_state=seed)
    product = khatri_rao([oracle.one_hot(labels) for labels in data.views])
    assert np.linalg.matrix_rank(product) == len(set(data.labels))


def test_eight_one_hot_views_multiply_if_sparse_and_are_refused_if_dense():
    views = np.eye(10)[np.random.default_rng(0).integers(10, size=(8, 100))]
    product = khatri_rao([sparse.csr_array(view) for view in views])
    assert (product.shape, product.nnz) == ((100, 10**8), 100)
    with pytest.raises(ValueError, match="too large to hold: with view 6"):
        khatri_rao(*views)


@pytest.mark.parametrize(
    ("matrices", "cause"),
    [
        ([np.eye(3)], "at least two views"),
        ([np.eye(3), np.eye(4)], "view 1 has 4 rows"),
        ([np.eye(2), [[1], [np.nan]]], "view 1 has a missing value"),
        ([np.eye(2), [1, 2]], "view 1 must have rows and columns"),
    ],
)
def test_bad_factors_are_named(matrices, cause):
    with pytest.raises(ValueError, match=cause):
        khatri_rao(matrices)
