import numpy as np
import pytest
from sklearn.cluster import KMeans

from krafty_lib import make_mixture
from krafty_lib.method.views.kmeans import kmeans, squared_distances


@pytest.mark.parametrize("seed", range(3))
def test_weighted_inertia_is_as_low_as_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    points, weights = make_mixture(300, 6, (6, 1), random_state=rng).views[0], rng.random(300)
    inertia = squared_distances(kmeans(points, weights, 6, 10, rng), points).min(axis=0) @ weights
    peer = KMeans(6, n_init=10, random_state=0).fit(points, sample_weight=weights)
    assert inertia <= 1.001 * peer.inertia_


def test_more_centres_than_distinct_points_cover_them_all():
    points = np.repeat(np.eye(2), 3, axis=0)
    centres = kmeans(points, np.ones(6), 4, 2, np.random.default_rng(0))
    assert squared_distances(centres, points).min(axis=0).max() == 0
