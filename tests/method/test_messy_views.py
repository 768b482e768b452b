"""Missing rows and cells, categories, counts, weights and a user's own clusterer."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.cluster import DBSCAN, KMeans
from sklearn.datasets import make_circles
from sklearn.metrics import adjusted_rand_score

from krafty_lib import Krafty, Mase, make_labels, make_mixture
from tests.method.partitions import same_partition

DATA = make_mixture(180, 5, (3, 3), n_features=8, variance=0.05, random_state=0)
A, B = DATA.views
A_LABELS = DATA.view_labels[0]
AGREED = make_mixture(180, 3, (3, 3, 3), n_features=8, variance=0.05, random_state=0)
ROW = np.arange(180)


def without(view, rows):
    return np.where(rows[:, None], np.nan, view)


@pytest.mark.parametrize(
    ("model", "store"),
    [
        (Krafty(), np.asarray),
        (Krafty(5), sparse.csr_array),
        (Krafty(5, input="vectors", view_clusters=3), sparse.csr_array),
        (Mase(5), np.ma.masked_invalid),
    ],
)
def test_rows_that_a_view_lacks_spoil_no_others(model, store):
    views = [A, store(without(B, ROW < 30))]
    model.fit(views)
    assert same_partition(model.labels_[30:], DATA.labels[30:])
    assert np.array_equal(model.view_labels_[1] == -1, ROW < 30)
    assert np.array_equal(model.predict(views), model.labels_)


def test_a_row_with_one_view_is_only_as_sure_as_that_view_allows():
    model = Krafty().fit([list("aaaabbbb"), list("xxxyzzzz")])
    odds = model.predict_proba([["a", "b", None], [None, None, None]])
    assert odds == pytest.approx(np.array([[0, 6, 2], [8, 0, 0], [4, 3, 1]]) / 8)


def test_no_row_need_be_in_every_view():
    views = [without(view, v == ROW % 3) for v, view in enumerate(AGREED.views)]
    assert same_partition(Krafty().fit_predict(views), AGREED.labels)
    with pytest.raises(ValueError, match="No row is in every view"):
        Mase().fit(views)


def test_neighbours_take_views_of_labels():
    views = [AGREED.labels * 4 + ROW % 4, AGREED.labels]
    labels = Krafty(3, algorithm="neighbours").fit_predict(views)
    assert same_partition(labels, AGREED.labels)


def test_pandas_views_may_each_hold_some_of_the_rows():
    first, codes = pd.DataFrame(AGREED.views[0])[20:], pd.Series(AGREED.view_labels[1])[:160]
    model = Krafty().fit([first, codes])
    assert model.index_.tolist() == [*range(20, 180), *range(20)]
    assert same_partition(model.labels_, AGREED.labels[model.index_])
    with pytest.raises(ValueError, match="shares no row"):
        model.fit([first, codes.rename(str)])


def test_missing_cells_are_filled_from_like_rows():
    rng = np.random.default_rng(0)
    views = [np.where(rng.random(view.shape) < 0.15, np.nan, view) for view in DATA.views]
    assert adjusted_rand_score(DATA.labels, Krafty().fit_predict(views)) > 0.97
    assert adjusted_rand_score(DATA.labels, Krafty().fit(DATA.views).predict(views)) > 0.97
    assert np.isnan(views[0]).any()


@pytest.mark.parametrize("store", [pd.DataFrame, pl.DataFrame, lambda t: pd.DataFrame(t).values])
def test_categorical_columns_count(store):
    colours = np.array(["red", "green", "blue"])[DATA.view_labels[1]]
    table = {"colour": colours.tolist(), "noise": np.random.default_rng(0).normal(0, 0.1, 180)}
    model = Krafty(5).fit([A_LABELS, store(table)])
    assert same_partition(model.labels_, DATA.labels)
    table["colour"][0] = "unseen"
    assert np.array_equal(model.predict([A_LABELS, store(table)])[1:], model.labels_[1:])


@pytest.mark.parametrize("decimals", [0, 1])
def test_a_rounded_measurement_is_a_feature_and_many_codes_are_labels(decimals):
    lengths = np.random.default_rng(0).normal(100 + 30 * DATA.view_labels[1], 3).round(decimals)
    assert same_partition(Krafty().fit_predict([A_LABELS, lengths]), DATA.labels)
    assert Krafty().fit([ROW % 60.0, ROW % 2]).view_clusters_ == [60, 2]


def test_texts_group_by_topic_and_not_by_length_unless_left_unprepared():
    rng = np.random.default_rng(0)
    data = make_labels(200, 4, (2, 2), random_state=rng)
    lengths = rng.choice([20, 400], (200, 1))
    views = [rng.poisson(lengths * rng.dirichlet([0.2] * 400, 2)[z]) for z in data.views]
    model = Krafty().fit(list(map(sparse.csr_array, views)))
    assert same_partition(model.labels_, data.labels)
    assert np.array_equal(model.predict(views), model.labels_)
    assert adjusted_rand_score(data.labels, Krafty(prepare=False).fit_predict(views)) < 0.8


@pytest.mark.parametrize("heavy", [0, 1])
@pytest.mark.parametrize("light", [0, 0.01])
def test_the_heavier_view_decides(heavy, light):
    data = make_mixture(180, 4, (2, 2), random_state=0)
    weights = {"ab"[heavy]: 1, "ba"[heavy]: light}
    labels = Krafty(2, view_weights=weights).fit_predict(dict(zip("ab", data.views, strict=True)))
    assert same_partition(labels, data.view_labels[heavy])


@pytest.mark.parametrize("heavy", [0, 1])
def test_the_heavier_of_two_views_of_labels_places_the_rows_that_they_dispute(heavy):
    cells = np.repeat([[0, 0], [1, 1], [0, 1], [1, 0]], [50, 50, 2, 2], axis=0)
    labels = Krafty(2, view_weights=1 + 4 * np.eye(2)[heavy]).fit_predict(list(cells.T))
    assert same_partition(labels, cells[:, heavy])


def test_a_users_clusterer_takes_its_views_place():
    rings, ring = make_circles(180, noise=0.01, factor=0.3, random_state=0)
    rings[0] = 9  # DBSCAN's noise
    clusterers = [DBSCAN(0.2), KMeans(3, n_init=3, random_state=0)]
    model = Krafty(6, view_clusterer=clusterers).fit([rings, A])
    assert same_partition(model.labels_[1:], (ring + 2 * DATA.view_labels[0])[1:])
    assert model.view_labels_[0][0] == -1
    assert np.array_equal(model.predict([rings + 0.001, A]), model.labels_)
    assert not hasattr(clusterers[0], "labels_")
