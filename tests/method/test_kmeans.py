import numpy as np
import pytest
from sklearn.cluster import KMeans

from krafty_lib import make_mixture
from krafty_lib.method.core.kmeans import distances_to_means, kmeans, lloyd
from krafty_lib.method.core.product import JointSpace


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("is_gram", [False, True])
def test_weighted_inertia_is_as_low_as_scikit_learns(seed, is_gram):
    rng = np.random.default_rng(seed)
    points, weights = make_mixture(300, 6, (6, 1), random_state=rng).views[0], rng.random(300)
    space = JointSpace(points @ points.T if is_gram else points, is_gram)
    labels = kmeans(space, weights, 6, 10, rng)
    inertia = distances_to_means(space, weights, labels, 6).min(axis=0) @ weights
    peer = KMeans(6, n_init=10, random_state=0).fit(points, sample_weight=weights)
    assert inertia == pytest.approx(peer.inertia_, rel=1e-3)


def test_there_are_no_more_clusters_than_distinct_points():
    space = JointSpace(np.repeat(np.eye(2), 3, axis=0))
    labels = kmeans(space, np.ones(6), 4, 2, np.random.default_rng(0))
    assert labels.tolist() in ([0, 0, 0, 1, 1, 1], [1, 1, 1, 0, 0, 0])


def test_each_run_has_its_own_start_and_discounts():
    space = JointSpace(np.array([[0.0], [0], [0], [3], [4], [4]]))
    starts = np.array([[0, 0, 0, 0, 1, -1]] * 2)
    discounts = np.zeros((2, 3, 6))
    discounts[1, 0, 3] = 10
    labels, costs = lloyd(space, np.ones(6), starts, 3, discounts)
    assert labels.tolist() == [[0, 0, 0, 1, 1, 1], [0, 0, 0, 0, 1, 1]]
    assert np.isinf(costs[:, 2]).all()
