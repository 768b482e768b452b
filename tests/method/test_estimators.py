"""scikit-learn's conventions, new rows, and the options."""

import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import adjusted_rand_score

from krafty_lib import Krafty, Mase, make_mixture
from tests.method.partitions import same_partition

DATA = make_mixture(130, 6, (3, 3), n_features=10, variance=0.05, random_state=0)
TRAIN, NEW = [view[:100] for view in DATA.views], [view[100:] for view in DATA.views]
MODELS = [
    Krafty(),
    Krafty(6),
    Krafty(algorithm="neighbours"),
    Krafty(6, view_clusters=3, algorithm="paper"),
    Krafty(input="vectors", view_clusters=3, k_rule="noise-floor"),
    Krafty(6, input="scaled", final_step="agglomerative"),
    Mase(6, view_clusters=3),
    Mase(6, input="vectors"),
]


@pytest.fixture(scope="module")
def trained():
    return Krafty().fit(TRAIN)


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_a_cloned_and_pickled_model_places_new_rows(model):
    fitted = pickle.loads(pickle.dumps(clone(model).fit(TRAIN)))
    assert fitted.get_params() == model.get_params()
    assert np.array_equal(fitted.predict(TRAIN), fitted.labels_)
    assert fitted.predict_confidence(TRAIN) == pytest.approx(fitted.confidence_)
    assert same_partition(np.append(fitted.labels_, fitted.predict(NEW)), DATA.labels)
    odds = fitted.predict_proba(NEW)
    assert odds.sum(axis=1) == pytest.approx(1)
    assert np.array_equal(odds.argmax(axis=1), fitted.predict(NEW))
    assert fitted.transform(NEW).shape == (30, len(fitted.get_feature_names_out()))
    assert fitted.predict([view[:1] for view in NEW]) == fitted.predict(NEW)[0]


def test_each_views_own_clusters_are_exposed():
    data = make_mixture(300, 6, (2, 5), variance=0.1, random_state=0)
    model = Krafty().fit(data.views)
    assert model.view_clusters_ == [2, 5]
    assert all(map(same_partition, model.view_labels_, data.view_labels))
    assert np.array_equal(model.cells_[model.labels_], np.column_stack(model.view_labels_))


@pytest.mark.parametrize("seed", [int, np.random.default_rng, np.random.RandomState])
def test_the_random_state_decides_the_starts(seed):
    views = [np.random.default_rng(0).random((30, 5)), np.zeros(30)]
    models = [Krafty(view_clusters=8, n_init=1, random_state=seed(s)) for s in (1, 1, 2)]
    fits = [model.fit(views).view_labels_ for model in models]
    assert np.array_equal(fits[0], fits[1])
    assert not np.array_equal(fits[0], fits[2])


def test_an_unseen_label_leaves_the_choice_to_the_other_views():
    model = Krafty().fit([list("aaabb"), list("xxxyy")])
    assert model.predict([["new", "new"], ["x", "y"]]).tolist() == [0, 1]
    assert model.predict_confidence([["new"], ["new"]]) == pytest.approx([0.6])


def test_new_views_and_columns_are_matched_by_name():
    frames = {"a": pd.DataFrame(TRAIN[0]), "b": pd.DataFrame(TRAIN[1])}
    model = Krafty().fit(frames)
    shuffled = {"b": frames["b"], "a": frames["a"].iloc[:, ::-1]}
    assert np.array_equal(model.predict(shuffled), model.labels_)
    with pytest.raises(ValueError, match="columns of view 'a'"):
        model.predict({**frames, "a": frames["a"].add_prefix("x")})
    with pytest.raises(ValueError, match="but got view 'a', view 'c'"):
        model.predict({"a": frames["a"], "c": frames["b"]})


@pytest.mark.parametrize(
    ("views", "cause"),
    [
        ([*NEW, NEW[0]], "Fitted on 2 views, but got 3"),
        ([NEW[0], NEW[1][:, :5]], "view 1 has 5 features, but was fitted with 10"),
        ([NEW[0], DATA.labels[100:]], "view 1 was fitted as features"),
    ],
)
def test_new_views_must_be_like_the_fitted_ones(trained, views, cause):
    with pytest.raises(NotFittedError):
        Krafty().predict(views)
    with pytest.raises(ValueError, match=cause):
        trained.predict(views)


def test_callables_choose_k_and_merge_the_cells():
    def by_first_view(cells, k):
        assert (cells.tolist(), k) == ([[1, 0], [0, 1], [0, 2]], 2)
        return cells[:, 0]

    views = [[1] * 4 + [0] * 5, [0] * 4 + [1] * 3 + [2] * 2]
    model = Krafty(k_rule=lambda scree: len(scree) - 1, final_step=by_first_view).fit(views)
    assert model.labels_.tolist() == views[0]


@pytest.mark.parametrize("k", [1, 4, 9, 12])
def test_a_given_k_is_met_whatever_the_views_show(k):
    model = Krafty(k).fit(TRAIN)
    assert model.n_clusters_ == len(set(model.labels_)) == k


def test_a_given_k_frees_clusters_from_views_cut_too_coarsely():
    data = make_mixture(200, 6, (6, 6), variance=0.5, random_state=0)
    labels = Krafty(6, view_clusters=3).fit_predict(data.views)
    assert adjusted_rand_score(data.labels, labels) > 0.99


@pytest.mark.parametrize("seed", range(64))
def test_tiny_and_degenerate_input_fits_or_is_refused_for_its_size(seed):
    rng = np.random.default_rng(seed)
    n_rows, model, k = 1 + seed % 19, MODELS[seed % 8], ["auto", 1, 2, 3][seed // 8 % 4]
    kinds = [
        rng.integers(3, size=n_rows),
        rng.integers(2, size=(n_rows, 2)),
        rng.normal(size=(n_rows, 3)),
    ]
    views = [kinds[kind] for kind in rng.integers(3, size=2)]
    model = clone(model).set_params(n_clusters=k, view_clusters=["auto", 2][seed // 32])
    with np.errstate(divide="raise", invalid="raise", over="raise"):
        refusal = None
        try:
            model.fit(views)
        except ValueError as error:
            refusal = str(error)
    if refusal:
        assert "distinct rows" in refusal
    else:
        assert set(model.labels_) == set(range(model.n_clusters_ if k == "auto" else k))
        assert ((model.confidence_ >= 0) & (model.confidence_ <= 1)).all()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"n_clusters": 0}, "n_clusters must be a positive integer"),
        ({"n_clusters": 2.5}, "n_clusters must be a positive integer"),
        ({"view_clusters": [3]}, "view_clusters has 1 entries, but there are 2 views"),
        ({"view_weights": [1, -1]}, "view_weights must be zero or more"),
        ({"view_weights": {"colour": 2}}, "view_weights names view 'colour', but there is no such"),
        ({"view_weights": [1, 2], "input": "vectors"}, "can only be equal or zero"),
        ({"prepare": "tfidf"}, "prepare must be True or False"),
        ({"view_clusterer": "kmeans"}, "view_clusterer must have fit_predict"),
        ({"algorithm": "louvain"}, "algorithm must be one of 'auto'"),
        ({"algorithm": "mixture", "input": "vectors"}, 'need algorithm="paper"'),
        ({"input": "Z"}, "input must be one of 'labels'"),
        ({"k_rule": "knee"}, "k_rule must be one of"),
        ({"k_rule": lambda scree: 0}, "k_rule's result must be a positive integer"),
        ({"input": "vectors", "final_step": "likelihood"}, "With input='vectors', final_step"),
        ({"final_step": lambda cells, k: [0]}, "a cluster for each of the 6 cells"),
    ],
)
def test_bad_options_are_refused_by_fit(options, cause):
    model = Krafty(**options)
    with pytest.raises(ValueError, match=cause):
        model.fit(DATA.view_labels)


def test_the_scree_plot_shows_the_values_and_the_cut():
    model = Krafty().fit(DATA.view_labels)
    ax = model.plot_scree()
    _, kept, cut, line = ax.lines
    plt.close(ax.figure)
    assert np.array_equal(np.append(kept.get_ydata(), cut.get_ydata()), model.singular_values_)
    assert line.get_xdata()[0] == 6.5
