"""The default settings on planted clusters."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from benchmarks.method.accuracy import SETTINGS, measure
from benchmarks.method.cases import CASES, mostly_zero
from krafty_lib import Krafty, make_labels, make_mixture
from tests.method.partitions import flipped, same_partition

# Where some rows truly lie nearer to another cluster, or are labelled wrongly, 1 is out of reach.
LEAST_ARI = {
    "heavy-tailed rows": 0.93,
    "heavy-tailed entries": 0.9,
    "2% gross outliers": 0.93,
    "features that are mostly zero": 0.9,
    "overlapping clusters": 0.65,
    "labels, 5% wrong": 0.75,
    "labels, five views, 15% wrong": 0.75,
}
QUICK = {"three views", "skewed noise", "a view of uniform noise", "K = 1", "labels, 5% wrong"}


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(case, id=case.name, marks=[] if case.name in QUICK else pytest.mark.slow)
        for case in CASES
    ],
)
def test_k_and_the_clusters_are_found_with_nothing_given(case):
    data = case.draw(np.random.default_rng(1))
    model = Krafty().fit(data.views)
    assert model.n_clusters_ == len(set(data.labels))
    assert adjusted_rand_score(data.labels, model.labels_) >= LEAST_ARI.get(case.name, 0.97)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "least_ari", "most_k_error"),
    [
        (SETTINGS[0], 0.99, 0.2),
        (SETTINGS[1], 0.79, 1.1),
        (SETTINGS[2], 0.8, 2),
        (SETTINGS[5], 0.976, 0),
    ],
    ids=["vary_k", "vary_features", "the paper", "the paper, K given"],
)
def test_the_papers_grids(setting, least_ari, most_k_error):
    ari, k_error = measure(setting, trials=2).mean(axis=0)
    assert ari >= least_ari
    assert k_error <= most_k_error


def test_the_default_k_is_a_cut_on_the_scree():
    data = make_mixture(variance=2, random_state=0)
    model = Krafty(view_clusters=4).fit(data.views)
    sizes = model.singular_values_**2
    assert (np.diff(sizes) <= 0).all()
    assert sizes.sum() == pytest.approx(1000)
    assert sizes[: model.n_clusters_] == pytest.approx(np.bincount(model.labels_), abs=15)
    assert sizes[model.n_clusters_ :].max() < 5


def test_confidence_is_the_chance_of_being_right():
    data = make_mixture(4000, n_features=6, variance=1.5, random_state=0)
    model = Krafty(view_clusters=4).fit(data.views)
    meaning = np.array([np.bincount(data.labels[model.labels_ == c]).argmax() for c in range(8)])
    is_right = meaning[model.labels_] == data.labels
    for rows in np.array_split(np.argsort(model.confidence_), 4):
        assert model.confidence_[rows].mean() == pytest.approx(is_right[rows].mean(), abs=0.05)


def test_a_lone_small_cell_of_exact_labels_is_a_cluster():
    cells = np.repeat([[0, 0], [1, 1], [0, 1]], [500, 499, 1], axis=0)
    assert Krafty().fit(list(cells.T)).n_clusters_ == 3


def test_a_table_of_counts_is_cut_like_the_rows_that_it_counts():
    rng = np.random.default_rng(0)
    rows = np.array([flipped(z, 0.05, rng) for z in make_labels(random_state=rng).views])
    cells, counts = np.unique(rows, axis=1, return_counts=True)
    assert Krafty().fit(list(cells), sample_weight=counts).n_clusters_ == 8


def test_features_correct_a_view_of_noisy_labels():
    rng = np.random.default_rng(0)
    data = make_mixture(1000, 4, random_state=rng)
    labels = Krafty().fit_predict([data.views[0], flipped(data.view_labels[1], 0.1, rng)])
    assert adjusted_rand_score(data.labels, labels) > 0.99


@pytest.mark.parametrize("view_clusters", ["auto", 4])
@pytest.mark.slow
def test_a_few_heavy_rows_make_no_clusters(view_clusters):
    data = make_mixture(random_state=0)
    weights = np.random.default_rng(1).lognormal(0, 2, 1000)
    labels = Krafty(view_clusters=view_clusters).fit_predict(data.views, sample_weight=weights)
    assert same_partition(labels, data.labels)


def test_weights_decide_which_cells_are_kept():
    views = [list("aaabbc"), list("xxxyyz")]
    model = Krafty(2).fit(views, sample_weight=[1, 1, 1, 1, 1, 50])
    assert model.cells_.tolist() == [[2, 2], [0, 0]]
    assert model.singular_values_[:3] ** 2 == pytest.approx([50, 3, 2])


@pytest.mark.parametrize("kind", ["labels", "vectors", "scaled"])
def test_the_last_of_many_views_counts(kind):
    data = make_mixture(80, 4, (2, 2), random_state=0)
    labels = Krafty(4, input=kind, view_clusters=2, n_init=1).fit_predict(
        [data.views[0]] * 4 + [data.views[1]]
    )
    assert same_partition(labels, data.labels)


@pytest.mark.parametrize("algorithm", ["mixture", "neighbours"])
def test_noise_and_constant_views_do_no_harm(algorithm):
    data = make_mixture(400, random_state=0)
    idle = [np.random.default_rng(0).normal(size=(400, 10)), np.zeros((400, 2)), ["a"] * 400]
    labels = Krafty(algorithm=algorithm).fit_predict([*data.views, *idle])
    assert adjusted_rand_score(data.labels, labels) > 0.97


def test_a_sparse_view_too_wide_to_make_dense():
    rng = np.random.default_rng(0)
    data = make_labels(300, 5, (3, 2), random_state=rng)
    words = rng.integers(40, size=(300, 60)) + 30 * data.views[0][:, None]
    words[:, :5] = rng.integers(50_000, size=(300, 5))
    counts = sparse.coo_array((np.ones(words.size), (np.repeat(range(300), 60), words.ravel())))
    assert same_partition(Krafty(view_clusters=3).fit_predict([counts, data.views[1]]), data.labels)


@pytest.mark.parametrize("sentinel", [-9999, 1e20])
@pytest.mark.parametrize("view_clusters", ["auto", 4])
@pytest.mark.slow
def test_a_few_absurd_values_spoil_only_their_own_rows(sentinel, view_clusters):
    data = make_mixture(random_state=0)
    data.views[0][[0, 1, 2], [5, 6, 7]] = sentinel
    model = Krafty(view_clusters=view_clusters).fit(data.views)
    assert model.n_clusters_ == 8
    assert same_partition(model.labels_[3:], data.labels[3:])


def test_the_small_cells_of_a_full_table_are_not_taken_for_mislabelling():
    shares = [*np.linspace(90, 35, 13), 22, 18, 15]
    data = make_mixture(1000, 16, shares=shares, random_state=0)
    assert Krafty().fit(data.views).n_clusters_ == Krafty().fit(data.view_labels).n_clusters_ == 16


@pytest.mark.slow
@pytest.mark.parametrize("view_clusters", ["auto", 5])
def test_a_view_cluster_of_three_rows_in_a_thousand_is_found(view_clusters):
    data = make_mixture(5000, 5, (5, 5), shares=[250] * 4 + [3], variance=0.5, random_state=0)
    model = Krafty(view_clusters=view_clusters).fit(data.views)
    assert (model.n_clusters_, model.view_clusters_) == (5, [5, 5])


@pytest.mark.parametrize("model", [Krafty(9), Krafty(view_clusters=4)], ids=str)
@pytest.mark.slow
def test_mostly_zero_features_need_only_one_kind_of_count(model):
    data = mostly_zero(np.random.default_rng(1))
    assert adjusted_rand_score(data.labels, model.fit_predict(data.views)) > 0.9


def test_forty_rows_in_ten_clusters_do_not_collapse_onto_single_rows():
    data = make_mixture(40, 10, (10, 10), n_features=8, variance=0.05, random_state=0)
    model = Krafty(view_clusters=len(set(data.labels))).fit(data.views)
    assert same_partition(model.labels_, data.labels)
