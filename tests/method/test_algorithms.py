"""Which algorithm runs, and that a small change of the input makes a small one of the result."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score

from krafty_lib import Krafty, Mase, make_mixture

DATA = make_mixture(300, 6, (3, 3), random_state=0)
WINE = np.array_split(datasets.load_wine().data, 2, axis=1)
NOISE = np.random.default_rng(0).normal(size=(300, 20))


@pytest.mark.parametrize("algorithm", ["paper", "mixture", "neighbours"])
def test_the_algorithm_that_is_asked_for_runs(algorithm):
    model = Krafty(6, view_clusters=3, algorithm=algorithm).fit(DATA.views)
    assert model.algorithm_ == algorithm
    assert adjusted_rand_score(DATA.labels, model.labels_) > 0.99
    assert Krafty(algorithm=algorithm).fit(WINE).algorithm_ == algorithm


@pytest.mark.parametrize(
    ("views", "algorithm"),
    [
        (DATA.views, "mixture"),
        (DATA.view_labels, "mixture"),
        ([DATA.views[0], DATA.view_labels[1]], "mixture"),
        ([view + NOISE for view in DATA.views], "neighbours"),
        ([DATA.views[0] + NOISE[:, :1], DATA.views[1]], "neighbours"),
        ([DATA.views[0] + NOISE * NOISE[::-1, :1], DATA.views[1]], "neighbours"),
    ],
    ids=["the model", "labels", "both", "shared noise", "oblong noise", "heavy tails"],
)
def test_auto_takes_the_mixture_where_it_leaves_only_noise(views, algorithm):
    chosen, asked = Krafty().fit(views), Krafty(algorithm=algorithm).fit(views)
    assert chosen.algorithm_ == algorithm
    assert np.array_equal(chosen.confidence_, asked.confidence_)


@pytest.mark.parametrize(
    "model",
    [Krafty(input="vectors"), Krafty(k_rule=len), Krafty(final_step="kmeans"), Mase()],
    ids=str,
)
def test_a_variant_of_the_paper_asks_for_the_paper(model):
    assert model.fit(WINE).algorithm_ == "paper"


def test_neighbours_refuse_too_few_rows():
    with pytest.raises(ValueError, match=r"needs 12 distinct rows or more.*have 6"):
        Krafty(algorithm="neighbours").fit(DATA.view_labels)


def test_a_weight_of_nearly_one_changes_next_to_nothing():
    views = make_mixture(1000, 12, variance=5, random_state=0).views
    plain, weighted = Krafty().fit(views), Krafty(view_weights=[1, 0.999]).fit(views)
    assert weighted.n_clusters_ == plain.n_clusters_
    assert adjusted_rand_score(plain.labels_, weighted.labels_) > 0.99


def test_k_falls_to_the_heavier_views_own_as_the_other_fades():
    counts = [Krafty(view_weights=[1, w]).fit(DATA.views).n_clusters_ for w in (1, 0.1, 1e-4, 0)]
    assert counts == [6, 6, 3, 3]


@pytest.mark.parametrize(
    "views", [WINE, make_mixture(400, 8, variance=1, random_state=0).views], ids=["real", "planted"]
)
@settings(max_examples=4, derandomize=True, deadline=None)
@given(seed=st.integers(0, 9999))
def test_small_changes_of_weights_scales_rows_and_seed_change_little(views, seed):
    rng, n_rows = np.random.default_rng(seed), len(views[0])
    kept = rng.permutation(n_rows)[: int(0.98 * n_rows)]
    scaled = [view[kept] * rng.uniform(0.99, 1.01, view.shape[1]) for view in views]
    model = Krafty(view_weights=rng.uniform(0.98, 1, 2), random_state=seed)
    labels = model.fit_predict(scaled, sample_weight=rng.uniform(0.98, 1, len(kept)))
    assert adjusted_rand_score(Krafty().fit_predict(views)[kept], labels) > 0.9


@pytest.mark.slow
def test_the_seed_does_not_decide_k():
    views = np.array_split(datasets.load_breast_cancer().data, 2, axis=1)
    assert {Krafty(random_state=seed).fit(views).n_clusters_ for seed in range(5)} == {2}
