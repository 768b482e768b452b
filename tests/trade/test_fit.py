"""What holds of any fit, under either recipe."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from krafty_lib.trade.fit import fit_years
from krafty_lib.trade.geometry import typical_members
from krafty_lib.trade.matrix import Recipe, TradeMatrix, Trader
from tests.trade.matrices import CHICKEN, assert_same, fit_last, mates, matrix_of, random_years

both_recipes = pytest.mark.parametrize("name", ["default", "paper"])


@both_recipes
@pytest.mark.parametrize(("seed", "k"), list(enumerate([None] * 5 + [1, 2, 3, 7, 15])))
def test_any_trade_gets_a_whole_fit(name, seed, k):
    years = random_years(seed)
    for matrix, fit in zip(years, fit_years(years, Recipe(name, k)), strict=True):
        flows = matrix.to_dense()
        sold, bought = flows.sum(axis=1), flows.sum(axis=0)
        for labels, names, trade in (
            (fit.labels, [cluster.name for cluster in fit.clusters], sold + bought),
            (fit.export_labels, fit.export_names, sold),
            (fit.import_labels, fit.import_names, bought),
        ):
            assert set(labels) == set(range(len(names)))
            assert len(set(names)) == len(names)
            assert (np.diff(np.bincount(labels, trade)) <= 1e-6).all()
        for label, cluster in enumerate(fit.clusters):
            assert cluster.typical_country_code in fit.countries[fit.labels == label]
            assert 0 <= cluster.stability <= 1
        assert ((fit.confidence >= 0) & (fit.confidence <= 1)).all()
        assert fit.coordinates.shape == (len(fit.countries), 2)
        assert np.isfinite(fit.coordinates).all()
        assert [scree.matrix for scree in fit.screes] == ["export", "import", "joint", "mase"]
        assert fit.screes[2].elbow == len(fit.clusters) <= len(fit.screes[2].singular_values)
        if k is not None and len(fit.clusters) != k:
            assert len(fit.clusters) < k
            assert f"Of the {k} clusters asked for" in fit.note


@both_recipes
@pytest.mark.parametrize(("seed", "factor"), list(enumerate([1000, 0.001, 2204.62], 10)))
def test_the_unit_changes_nothing(name, seed, factor):
    years = random_years(seed)
    scaled = [replace(matrix, amounts=matrix.amounts * factor) for matrix in years]
    assert_same(fit_last(*scaled, name=name), fit_last(*years, name=name))


def planted_trade(groups, seed):
    """Each group sells to the next, with uneven sizes, noisy amounts and some stray routes."""
    rng, shape = np.random.default_rng(seed), (len(groups),) * 2
    sizes = rng.lognormal(size=len(groups))
    is_usual = (groups[:, None] + 1) % (groups.max() + 1) == groups
    flows = np.where(is_usual, 1, 0.1 * (rng.random(shape) < 0.05)) * (1 - np.eye(len(groups)))
    flows *= np.outer(sizes, sizes) * rng.lognormal(sigma=0.5, size=shape)
    ends = np.array(flows.nonzero())
    traders = {code: Trader(str(code)) for code in range(len(groups))}
    return TradeMatrix.of_routes(2020, ends, flows[*ends], traders)


@pytest.mark.parametrize("k", range(4, 21, 4))
def test_k_follows_the_number_of_planted_groups(k):
    groups = np.arange(160) % k
    fit = fit_last(planted_trade(groups, seed=k))
    # The largest sellers of all groups have something in common, and may make one more cluster.
    assert k <= len(fit.clusters) <= k + 1
    assert adjusted_rand_score(groups, fit.labels) > 0.9


@pytest.mark.parametrize("k", [4, 12, 20])
def test_k_is_the_number_of_planted_markets_and_their_sellers(k):
    rng = np.random.default_rng(k)
    routes = {
        (f"s{market}.{seller}", f"b{market}.{buyer}"): rng.lognormal(sigma=0.5)
        for market in range(k // 2)
        for seller in range(3)
        for buyer in range(10)
    }
    matrix = matrix_of(routes)
    groups = [name.split(".")[0] for name in matrix.names]
    assert adjusted_rand_score(groups, fit_last(matrix).labels) == 1


@both_recipes
@pytest.mark.parametrize("k", [1, 2, 14, 30])
def test_a_forced_k_is_met(sample, name, k):
    fit = fit_last(sample[CHICKEN][2023], name=name, k=k)
    assert (len(fit.clusters), fit.note) == (k, None)


def test_one_exporter_stands_apart_from_its_customers():
    matrix = matrix_of({("A", buyer): 10 * n for n, buyer in enumerate("BCDE", 1)})
    fit = fit_last(matrix, k=4)
    assert [cluster.name for cluster in fit.clusters] == [
        "A, exporter to E and D",
        "E and other buyers from A",
    ]
    assert mates(matrix, fit, "B") == set("BCDE")
    assert fit.note == (
        "Only 5 countries trade, too few to show lasting blocs. "
        "There is only one exporter, so its customers differ only in size. "
        "Of the 4 clusters asked for, the year's trade tells 2 apart."
    )


def test_of_two_equally_typical_members_the_larger_is_named():
    cosines = np.array(
        [[1, 0.1, 0.7, 0.3], [0.1, 1, 0.3, 0.7], [0.7, 0.3, 1, 0.9], [0.3, 0.7, 0.9, 1]]
    )
    for trade, expected in (([9, 9, 2, 1], 2), ([9, 9, 1, 2], 3)):
        assert typical_members(cosines, np.zeros(4, int), np.array(trade)).tolist() == [expected]


def test_one_importer_is_noted():
    fit = fit_last(matrix_of({(f"S{n}", "A"): 1 for n in range(12)}))
    assert len(fit.clusters) == 2
    assert fit.note == "There is only one importer, so its suppliers differ only in size."
