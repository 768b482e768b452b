"""The defaults on real, labelled data: scikit-learn's own sets, and six from beside the project."""

import numpy as np
import pytest
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score, roc_auc_score

from benchmarks.method.real import by_krafty, read_set
from krafty_lib import Krafty
from tests.method.partitions import is_right

WINE, CULTIVAR = datasets.load_wine(return_X_y=True)
HALVES = np.array_split(WINE, 2, axis=1)
RNG = np.random.default_rng(0)


@pytest.fixture(scope="module")
def model():
    return Krafty().fit(HALVES)


def test_wine_has_three_clusters_which_both_halves_show(model):
    assert (model.algorithm_, model.n_clusters_, model.view_clusters_) == ("neighbours", 3, [3, 3])
    assert adjusted_rand_score(CULTIVAR, model.labels_) > 0.9
    assert np.array_equal(model.predict(HALVES), model.labels_)
    assert np.array_equal(model.predict_proba(HALVES).max(axis=1), model.confidence_)


@pytest.mark.parametrize("k", ["auto", 3])
@pytest.mark.parametrize(
    "views",
    [
        [np.column_stack([half, RNG.random(178) < 0.1]) for half in HALVES],
        [*HALVES, RNG.normal(size=(178, 10))],
        [WINE, RNG.normal(size=(178, 10))],
        [np.where(RNG.random(half.shape) < 0.1, np.nan, half) for half in HALVES],
    ],
    ids=["random flags", "a view of noise", "only one view that tells", "missing cells"],
)
def test_wine_withstands(views, k):
    assert adjusted_rand_score(CULTIVAR, Krafty(k).fit_predict(views)) > 0.75


@pytest.mark.parametrize("width", [1, 2, 100])
def test_a_narrow_or_a_wide_view_of_noise_drowns_no_other(width):
    images, digit = datasets.load_digits(n_class=2, return_X_y=True)
    noise = np.random.default_rng(0).random((len(digit), width))
    assert adjusted_rand_score(digit, Krafty(2).fit_predict([images, noise])) > 0.9


def test_new_wines_are_placed_even_by_one_view():
    model = Krafty(3).fit([half[::2] for half in HALVES])
    new = [half[1::2] for half in HALVES]
    assert is_right(CULTIVAR[1::2], model.predict(new)).mean() > 0.9
    one_view = [np.full_like(new[0], np.nan), new[1]]
    assert is_right(CULTIVAR[1::2], model.predict(one_view)).mean() > 0.85
    assert model.predict_confidence(one_view).mean() < model.predict_confidence(new).mean()


def test_the_order_of_rows_and_views_changes_nothing(model):
    rows = np.random.default_rng(0).permutation(178)
    first, second = model, Krafty().fit([HALVES[1][rows], HALVES[0][rows]])
    assert np.array_equal(first.labels_[rows], second.labels_)
    assert np.array_equal(first.confidence_[rows], second.confidence_)


def test_confidence_tracks_being_right():
    features, diagnosis = datasets.load_breast_cancer(return_X_y=True)
    model = Krafty().fit(np.array_split(features, 3, axis=1))
    right = is_right(diagnosis, model.labels_)
    assert model.n_clusters_ == 2
    assert model.confidence_.mean() == pytest.approx(right.mean(), abs=0.07)
    assert roc_auc_score(right, model.confidence_) > 0.8


def test_real_views_that_cross_give_their_product():
    images, digit = datasets.load_digits(return_X_y=True)
    first, second = np.random.default_rng(0).choice(np.flatnonzero(digit % 6 == 0), (2, 300))
    labels = Krafty().fit_predict([images[first], images[second]])
    assert adjusted_rand_score(10 * digit[first] + digit[second], labels) > 0.95


def test_groups_that_size_hides_are_found():
    rng = np.random.default_rng(0)
    shapes = np.arange(240) % 3
    animals = rng.normal(0, 3, (240, 1)) + 0.6 * np.eye(4)[shapes] + rng.normal(0, 0.1, (240, 4))
    labels = Krafty().fit_predict([animals[:, :2], animals[:, 2:]])
    assert adjusted_rand_score(shapes, labels) > 0.95


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "k", "least"),
    [
        ("iris", "auto", 0.55),
        ("iris", 3, 0.9),
        ("digits", "auto", 0.77),
        ("digits", 10, 0.77),
        ("breast_cancer", 2, 0.7),
        ("breast_cancer", "auto", 0.7),
    ],
)
def test_the_halves_of_scikit_learns_sets(name, k, least):
    table, truth = getattr(datasets, f"load_{name}")(return_X_y=True)
    labels = Krafty(k).fit_predict(np.array_split(table, 2, axis=1))
    assert adjusted_rand_score(truth, labels) >= least


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "least_found", "least_given"),
    [
        ("penguins", 0.51, 0.64),
        ("crabs", 0.6, 0.6),
        ("msrc", 0.62, 0.65),
        ("3sources", 0.69, 0.6),
        ("citeseq", 0.7, 0.8),
        ("cora", 0.25, 0.3),
    ],
)
def test_public_multi_view_sets(shared_data, name, least_found, least_given):
    scores = by_krafty(*read_set(shared_data / f"multiview/{name}.npz"), n_seeds=1)
    assert scores["`Krafty()`"] >= least_found
    assert scores["`Krafty(K)`"] >= least_given
