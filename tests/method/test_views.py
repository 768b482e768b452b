"""Views as users hold them, good and bad."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from krafty_lib import Krafty, Mase, make_mixture
from tests.method.partitions import same_partition

DATA = make_mixture(120, 5, (3, 3), n_features=6, variance=0.02, random_state=0)
A, B = DATA.views
NAMES = [f"row {i}" for i in range(120)]


def with_value(view, row, value):
    changed = view.astype(type(value) if isinstance(value, float) else object)
    changed[row] = value
    return changed


@pytest.mark.parametrize(
    "relabel",
    [
        lambda z: [["a", "b", "c"][i] for i in z],
        lambda z: [[1, "1", 2.5][i] for i in z],
        lambda z: [("group", int(i)) for i in z],
        lambda z: z / 2 - 7,
        lambda z: pd.Categorical(z, categories=[5, 2, 1, 0]),
        lambda z: pd.Series(z, dtype="Int64"),
        lambda z: pd.Series(z).astype("string"),
        lambda z: pl.Series(z).cast(pl.String),
        lambda z: np.datetime64("2020-01-01", "s") + z,
    ],
)
def test_labels_may_be_of_any_type(relabel):
    views = [DATA.view_labels[0], relabel(DATA.view_labels[1])]
    model = Krafty().fit(views)
    assert same_partition(model.labels_, DATA.labels)
    assert (
        model.view_categories_[1][model.view_labels_[1]].tolist()
        == np.asarray(pd.Series(views[1])).tolist()
    )
    assert np.array_equal(model.predict(views), model.labels_)


@pytest.mark.parametrize(
    "store",
    [
        np.ndarray.tolist,
        np.float32,
        sparse.lil_array,
        pl.DataFrame,
        lambda x: pd.DataFrame(x).convert_dtypes(),
    ],
)
def test_features_may_be_in_any_container(store):
    assert same_partition(Krafty().fit_predict([store(A), DATA.view_labels[1]]), DATA.labels)


def test_pandas_views_and_weights_align_on_the_first_index():
    weights = pd.Series(np.linspace(1, 2, 120), NAMES)
    expected = Krafty().fit([A, B, DATA.view_labels[0]], sample_weight=weights.to_numpy())
    views = [
        pd.DataFrame(A, NAMES),
        pd.DataFrame(B, NAMES)[::-1],
        pd.Series(DATA.view_labels[0], NAMES).sort_index(),
    ]
    model = Krafty().fit(views, sample_weight=weights[::-1])
    assert model.index_.tolist() == NAMES
    assert np.array_equal(model.singular_values_, expected.singular_values_)
    assert np.array_equal(model.labels_, expected.labels_)


def test_fitting_leaves_the_views_untouched():
    views = [A.copy(), sparse.csr_array(B)]
    Krafty(input="scaled").fit(views)
    assert np.array_equal(views[0], A)
    assert np.array_equal(views[1].toarray(), B)


@pytest.mark.parametrize("estimator", [Krafty, Mase])
@pytest.mark.parametrize(
    ("views", "cause"),
    [
        ([A], "at least two views, but got 1"),
        (A, "list or dict of two or more views"),
        ([A, B[:-1]], "view 1 has 119 rows, but view 0 has 120"),
        ({"genes": with_value(A, 7, np.inf), "diet": B}, "view 'genes' .* infinity in row 7"),
        ([A, with_value(B, 7, "n/a")], "Column 0 of view 1 holds numbers, but also 'n/a' in row 7"),
        ([A[:2], [["a", 1], ["b", np.inf]]], "Column 1 of view 1 has an infinity in row 1"),
        ([A, B * 1j], "view 1 .* real numbers"),
        ([A, pd.Series(list(B))], "view 1 is 1-D.* holds lists or arrays"),
        ([A, B[:, :0]], "view 1 must have rows and columns"),
        ([A, B[:, :, None]], "view 1 must have rows and columns"),
        ([[], []], "view 0 has no rows"),
        ([A[:2], [[1, 2], [3]]], "view 1 has rows of unequal length"),
        ([pd.Series([1, 2, 3], [0, 0, 1]), pd.Series([1, 2, 3], [0, 1, 1])], "repeated entries"),
    ],
)
def test_a_bad_view_is_named_with_its_fault(estimator, views, cause):
    with pytest.raises(ValueError, match=cause):
        estimator().fit(views)


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        (np.ones(5), "120 rows"),
        (-np.ones(120), "negative"),
        (np.zeros(120), "zero"),
        (np.full(120, np.nan), "NaN"),
    ],
)
def test_bad_weights_are_refused(weights, cause):
    with pytest.raises(ValueError, match=f"sample_weight.*{cause}"):
        Krafty().fit([A, B], sample_weight=weights)


@pytest.mark.parametrize("model", [Krafty(6), Krafty(6, input="vectors"), Mase(6)], ids=str)
@pytest.mark.parametrize("store", [np.asarray, lambda z: np.eye(3)[z]])
def test_k_above_the_distinct_rows_is_refused(model, store):
    with pytest.raises(ValueError, match=r"n_clusters=6 is more than the 5 distinct.*view 0 has 3"):
        model.fit([store(labels) for labels in DATA.view_labels])


def test_a_view_count_above_its_distinct_rows_is_refused():
    with pytest.raises(ValueError, match="view 1 has 3 distinct rows, too few for 4 clusters"):
        Krafty(view_clusters=4).fit([A, np.eye(3)[DATA.view_labels[1]]])


@pytest.mark.parametrize(("n_rows", "n_labels"), [(10, 6), (400, 120)])
def test_a_one_hot_matrix_has_a_cluster_for_each_label(n_rows, n_labels):
    labels = np.arange(n_rows) % n_labels
    model = Krafty().fit([sparse.csr_array(np.eye(n_labels)[labels]), np.zeros(n_rows)])
    assert same_partition(model.labels_, labels)
