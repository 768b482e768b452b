"""The simulated problems that the method's benchmarks share."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from krafty_lib.method.simulate import Planted, make_labels, make_mixture

Draw = Callable[[np.random.Generator], Planted]

# The paper's grids, as (features, K, variance). Its settings with two features are left out.
GRIDS = {
    "vary_k": list(product([20], range(4, 17), [0.01, 0.05, 0.1, 0.25, 0.5, 1])),
    "vary_features": list(product([4, 6, 8, 10, 20, 30, 40, 50], [6, 12], [0.01, 0.25, 1, 5])),
}


@dataclass(frozen=True)
class Case:
    name: str
    draw: Draw


def mixture(n_rows=1000, k=9, view_clusters=(4, 4), **options) -> Draw:
    options = {"variance": 0.5, **options}
    return lambda rng: make_mixture(n_rows, k, view_clusters, random_state=rng, **options)


def with_noise(noise, **options) -> Draw:
    """The paper's mixture, with `noise(rng, shape, view labels)` in place of its own."""

    def draw(rng):
        exact = mixture(variance=0, **options)(rng)
        pairs = zip(exact.views, exact.view_labels, strict=True)
        return replace(exact, views=[x + noise(rng, x.shape, labels) for x, labels in pairs])

    return draw


def unequal_spreads(rng, shape, labels):
    return rng.normal(size=shape) * rng.permutation([0.15, 0.3, 0.6, 1.2])[labels, None]


def heavy_tails(rng, shape, labels):
    """Student's t with 3 degrees of freedom, whole rows at a time."""
    return 0.5 * rng.normal(size=shape) / np.sqrt(rng.chisquare(3, (shape[0], 1)) / 3)


def heavy_entries(rng, shape, labels):
    return 0.5 * rng.standard_t(2.5, shape)


def skewed(rng, shape, labels):
    return 0.4 * rng.lognormal(sigma=0.8, size=shape)


def correlated(rng, shape, labels):
    axes = np.linalg.qr(rng.normal(size=(shape[1], shape[1])))[0]
    return rng.normal(size=shape) * np.geomspace(2.5, 0.1, shape[1]) @ axes


def outliers(rng, shape, labels):
    return rng.normal(size=shape) * np.where(rng.random((shape[0], 1)) < 0.02, 15, 0.6)


def with_noise_view(noise) -> Draw:
    def draw(rng):
        data = mixture()(rng)
        one_cluster = np.zeros_like(data.labels)
        return Planted([*data.views, noise(rng)], data.labels, [*data.view_labels, one_cluster])

    return draw


def identical_views(rng):
    data = mixture(k=4)(rng)
    return Planted([data.views[0]] * 2, data.labels, [data.view_labels[0]] * 2)


def small_view_cluster(rng):
    """The 2% cluster is alone in both views, so each view has to find it."""
    return mixture(k=5, view_clusters=(5, 5), shares=[2, 20, 23, 25, 30])(rng)


def unequal_units(rng):
    data = mixture()(rng)
    return replace(data, views=[x * 10 ** rng.uniform(-2, 2, x.shape[1]) for x in data.views])


def mostly_zero(rng):
    data = mixture()(rng)
    return replace(data, views=[np.maximum(x - 0.5, 0) for x in data.views])


def mislabelled(rate, k=9, view_clusters=(4, 4)) -> Draw:
    def draw(rng):
        data = make_labels(1000, k, view_clusters, random_state=rng)
        views = [
            (labels + (rng.random(len(labels)) < rate) * rng.integers(1, count, len(labels)))
            % count
            for labels, count in zip(data.views, view_clusters, strict=True)
        ]
        return replace(data, views=views)

    return draw


CASES = [
    Case("three views", mixture(k=12, view_clusters=(3, 3, 3))),
    Case("four views", mixture(k=20, view_clusters=(3, 3, 3, 3))),
    Case("2 and 7 clusters per view", mixture(k=10, view_clusters=(2, 7))),
    Case("15 clusters per view", mixture(2000, k=30, view_clusters=(15, 15))),
    Case("three joint clusters of 2%", mixture(shares=[*[94 / 6] * 6, 2, 2, 2])),
    Case("a view cluster of 2%", small_view_cluster),
    Case("spreads from 1 to 8", with_noise(unequal_spreads)),
    Case("heavy-tailed rows", with_noise(heavy_tails)),
    Case("heavy-tailed entries", with_noise(heavy_entries)),
    Case("skewed noise", with_noise(skewed)),
    Case("correlated noise", with_noise(correlated)),
    Case("2% gross outliers", with_noise(outliers)),
    Case("features in unequal units", unequal_units),
    Case("features that are mostly zero", mostly_zero),
    Case("a view of normal noise", with_noise_view(lambda rng: rng.normal(size=(1000, 20)))),
    Case("a view of uniform noise", with_noise_view(lambda rng: rng.random((1000, 2)))),
    Case("identical views", identical_views),
    Case("K = 1", mixture(k=1, view_clusters=(1, 1))),
    Case("100 rows", mixture(100, k=6, view_clusters=(3, 3))),
    Case("500 features", mixture(n_features=500, variance=8)),
    Case("2 features", mixture(n_features=2, variance=0.01)),
    Case("overlapping clusters", mixture(variance=3)),
    Case("labels, 5% wrong", mislabelled(0.05)),
    Case("labels, five views, 15% wrong", mislabelled(0.15, view_clusters=(4,) * 5)),
]
