"""The fast paths against the literal method, and the paper's guarantees."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from krafty_lib import Krafty, Mase, elbows, make_labels, make_mixture
from tests.method import oracle
from tests.method.partitions import flipped, n_mislabelled, same_partition

seeds = st.integers(0, 9999)


@pytest.mark.parametrize("estimator", [Krafty, Mase])
@pytest.mark.parametrize("kind", ["vectors", "scaled"])
@pytest.mark.parametrize(("n_rows", "counts"), [(70, (3, 4)), (70, (3, 2, 3)), (40, (4, 4, 4))])
def test_vectors_match_the_explicit_svd(estimator, kind, n_rows, counts):
    views = make_mixture(n_rows, 6, counts, random_state=1).views
    factors = [oracle.factor(view, k, kind) for view, k in zip(views, counts, strict=True)]
    matrix = oracle.khatri_rao(factors) if estimator is Krafty else np.hstack(factors)
    values, k, labels = oracle.joint_step(matrix)
    model = estimator(input=kind, view_clusters=counts, final_step="agglomerative", n_init=2)
    model.set_params(**({"k_rule": "zhu-ghodsi"} if estimator is Krafty else {})).fit(views)
    assert model.singular_values_ == pytest.approx(values, abs=1e-6)
    assert model.n_clusters_ == k
    assert same_partition(model.labels_, labels)
    assert model.embedding_.T @ model.embedding_ == pytest.approx(np.eye(k), abs=1e-6)


@settings(max_examples=10)
@given(seeds, st.sampled_from(["kmeans", "agglomerative"]))
def test_labels_match_the_explicit_svd(seed, final_step):
    rng = np.random.default_rng(seed)
    views = [flipped(z, 0.03, rng) for z in make_labels(150, 7, random_state=rng).views]
    product = oracle.khatri_rao([oracle.one_hot(view) for view in views])
    values, k, labels = oracle.joint_step(product, elbow=1)
    model = Krafty(k_rule="zhu-ghodsi", elbow=1, final_step=final_step).fit(views)
    assert model.singular_values_ == pytest.approx(values, abs=1e-6)
    assert model.n_clusters_ == k
    if not np.isclose(values[0], values[1]):  # cut rows join the largest cell, if there is one
        assert same_partition(model.labels_, labels)


@pytest.mark.parametrize("kind", ["labels", "vectors", "scaled"])
def test_label_views_give_the_scree_of_their_one_hot_matrices(kind):
    views = make_labels(300, 7, random_state=0).views
    factors = [oracle.one_hot(view) for view in views]
    if kind != "labels":
        factors = [oracle.factor(z, 4, kind) for z in factors]
    for estimator, matrix in [(Krafty, oracle.khatri_rao(factors)), (Mase, np.hstack(factors))]:
        scree = estimator(input=kind).fit(views).singular_values_
        assert scree == pytest.approx(np.linalg.svd(matrix, compute_uv=False), abs=1e-6)


@settings(max_examples=8)
@given(seeds, st.sampled_from([(4, 4), (2, 6), (3, 2, 2)]), st.integers(6, 12), st.booleans())
def test_exact_views_give_the_exact_partition(seed, counts, k, as_features):
    rng = np.random.default_rng(seed)
    # Many cells far smaller than the rest look like mislabelling, so there K has to be given.
    for n_clusters, shares in [("auto", rng.uniform(1, 3, k)), (k, rng.pareto(2, k) + 0.2)]:
        data = make_mixture(
            1000, k, counts, n_features=6, variance=0, shares=shares, random_state=rng
        )
        views = data.views if as_features else data.view_labels
        for kind in ["labels", "vectors", "scaled"]:
            assert same_partition(Krafty(n_clusters, input=kind).fit_predict(views), data.labels)


def test_the_paper_is_k_means_on_u_then_the_product_then_the_second_elbow():
    views = make_mixture(300, 9, variance=1.5, random_state=0).views
    k_means = KMeans(4, n_init=10, random_state=0)
    own = [k_means.fit_predict(oracle.factor(view, 4, "vectors")) for view in views]
    model = Krafty(algorithm="paper", view_clusters=4, final_step="agglomerative").fit(views)
    assert min(map(adjusted_rand_score, model.view_labels_, own)) > 0.95
    product = oracle.khatri_rao([oracle.one_hot(labels) for labels in model.view_labels_])
    values, k, labels = oracle.joint_step(product)
    assert model.singular_values_ == pytest.approx(values, abs=1e-6)
    assert model.n_clusters_ == k
    assert same_partition(model.labels_, labels)


def test_a_views_dimension_is_apart_from_its_cluster_count():
    views = make_mixture(200, random_state=0).views
    model = Krafty(3, input="vectors", view_clusters=4, view_dims=[2, 3]).fit(views)
    assert (len(model.singular_values_), model.view_clusters_) == (6, [4, 4])


@settings(max_examples=15)
@given(seeds, st.floats(0, 0.2))
def test_all_cells_mislabel_at_most_the_sum_of_the_views_errors(seed, rate):
    rng = np.random.default_rng(seed)
    data = make_labels(300, 8, (3, 3, 2), random_state=rng)
    views = [flipped(labels, rate, rng) for labels in data.views]
    errors = sum((view != true).sum() for view, true in zip(views, data.views, strict=True))
    assert n_mislabelled(data.labels, Krafty(k_rule=len).fit_predict(views)) <= errors


def test_only_the_product_finds_more_clusters_than_the_views_sum_to():
    data = make_mixture(400, 14, variance=0.1, random_state=0)
    assert Mase(input="vectors").fit(data.views).n_clusters_ <= 8
    assert adjusted_rand_score(data.labels, Krafty().fit_predict(data.views)) == 1


@pytest.mark.parametrize("elbow", [1, 2])
def test_the_papers_k_is_an_elbow_of_the_published_scree(elbow):
    views = make_mixture(variance=2, random_state=0).views
    model = Krafty(k_rule="zhu-ghodsi", elbow=elbow, view_clusters=4).fit(views)
    assert model.n_clusters_ == elbows(model.singular_values_, elbow)[-1]
