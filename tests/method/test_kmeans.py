import numpy as np
import pytest
from sklearn.cluster import KMeans

from krafty_lib import make_mixture
from krafty_lib.method.core.kmeans import KMeansRuns, kmeans
from krafty_lib.method.core.product import JointSpace


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("is_gram", [False, True])
def test_weighted_inertia_is_as_low_as_scikit_learns(seed, is_gram):
    rng = np.random.default_rng(seed)
    points, weights = make_mixture(300, 6, (6, 1), random_state=rng).views[0], rng.random(300)
    space = JointSpace(points @ points.T if is_gram else points, is_gram)
    best = KMeansRuns(space, weights[None], 6)
    best.move(kmeans(space, weights, 6, 10, rng)[None])
    inertia = best.costs()[0] @ weights
    peer = KMeans(6, n_init=10, random_state=0).fit(points, sample_weight=weights)
    assert inertia == pytest.approx(peer.inertia_, rel=1e-3)


def test_there_are_no_more_clusters_than_distinct_points():
    space = JointSpace(np.repeat(np.eye(2), 3, axis=0))
    labels = kmeans(space, np.ones(6), 4, 2, np.random.default_rng(0))
    assert labels.tolist() in ([0, 0, 0, 1, 1, 1], [1, 1, 1, 0, 0, 0])


def test_each_run_has_its_own_homes():
    space = JointSpace(np.array([[0.0], [0], [0], [3], [4], [4]]))
    homes = np.array([[-1] * 6, [-1, -1, -1, 0, -1, -1]])
    runs = KMeansRuns(space, np.ones((2, 6)), 3, homes, loyalty=10)
    runs.settle(np.array([[0, 0, 0, 0, 1, -1]] * 2))
    assert runs.labels.tolist() == [[0, 0, 0, 1, 1, 1], [0, 0, 0, 0, 1, 1]]


@pytest.mark.parametrize("seed", range(5))
def test_moving_rows_gives_the_distances_of_a_fresh_start(seed):
    rng = np.random.default_rng(seed)
    space, weights = JointSpace(rng.normal(size=(12, 3))), rng.random((4, 12))
    moved, fresh = KMeansRuns(space, weights, 6), KMeansRuns(space, weights, 6)
    first, other = rng.integers(6, size=(2, 4, 12))
    second = np.where(rng.random((4, 12)) < 0.2, other, first)
    moved.move(first)
    moved.move(second)
    fresh.move(second)
    np.testing.assert_allclose(moved.distances, fresh.distances, atol=1e-12)
