"""What holds of any fit, under either recipe."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

from krafty_lib import elbows
from krafty_lib.trade.fit import fit_year
from krafty_lib.trade.matrix import Recipe
from tests.trade.matrices import (
    CHICKEN,
    WHEAT,
    YEARS,
    assert_same,
    mates,
    matrices,
    matrix_of,
    three_markets,
)

both_recipes = pytest.mark.parametrize("name", ["default", "paper"])


def joint_scree(fit):
    return next(scree for scree in fit.screes if scree.matrix == "joint")


@both_recipes
@given(matrix=matrices(), k=st.none() | st.integers(1, 15))
def test_any_matrix_gets_a_whole_fit(name, matrix, k):
    fit = fit_year(matrix, Recipe(name, k))
    flows = matrix.to_dense()
    sold, bought = flows.sum(axis=1), flows.sum(axis=0)
    for labels, names, trade in (
        (fit.labels, [cluster.name for cluster in fit.clusters], sold + bought),
        (fit.export_labels, fit.export_names, sold),
        (fit.import_labels, fit.import_names, bought),
    ):
        assert set(labels) == set(range(len(names)))
        assert len(set(names)) == len(names)
        assert (np.diff(np.bincount(labels, trade)) <= 1e-6 * trade.sum()).all()
    for label, cluster in enumerate(fit.clusters):
        assert cluster.typical_country_code in fit.countries[fit.labels == label]
        assert 0 <= cluster.stability <= 1
    assert ((fit.confidence >= 0) & (fit.confidence <= 1)).all()
    assert fit.coordinates.shape == (len(fit.countries), 2)
    assert np.isfinite(fit.coordinates).all()
    assert [scree.matrix for scree in fit.screes] == ["export", "import", "joint", "mase"]
    assert joint_scree(fit).elbow == len(fit.clusters)
    if k is not None and len(fit.clusters) != k:
        assert len(fit.clusters) < k
        assert f"Of the {k} clusters asked for" in fit.note


@both_recipes
@given(matrix=matrices())
def test_k_is_the_first_elbow_of_any_joint_scree(name, matrix):
    fit = fit_year(matrix, Recipe(name))
    values = joint_scree(fit).singular_values
    assert len(fit.clusters) == min(elbows(values, 1)[0], np.count_nonzero(values))


@pytest.mark.parametrize("item", [CHICKEN, WHEAT])
def test_k_is_the_first_elbow_in_the_sample(fitted, item):
    fits = [fitted(item, year)[1] for year in YEARS]
    counts = [len(fit.clusters) for fit in fits]
    assert counts == [elbows(joint_scree(fit).singular_values, 1)[0] for fit in fits]
    assert len(set(counts)) > 2


@both_recipes
@given(matrix=matrices(), factor=st.sampled_from([1000, 0.001, 2204.62]))
def test_the_unit_changes_nothing(name, matrix, factor):
    scaled = replace(matrix, amounts=matrix.amounts * factor)
    assert_same(fit_year(scaled, Recipe(name)), fit_year(matrix, Recipe(name)))


@both_recipes
def test_kilograms_and_threads_change_nothing_in_real_trade(sample, name):
    tonnes = sample[WHEAT, 2021]
    with threadpool_limits(1):
        expected = fit_year(tonnes, Recipe(name))
    with threadpool_limits(4):
        assert_same(
            fit_year(replace(tonnes, amounts=tonnes.amounts * 1000), Recipe(name)), expected
        )


@both_recipes
def test_the_seed_moves_confidence_but_no_country(sample, name):
    a, b = (fit_year(sample[CHICKEN, 2010], Recipe(name, seed=seed)) for seed in (0, 1))
    assert a.labels.tolist() == b.labels.tolist()
    assert a.confidence.tolist() != b.confidence.tolist()


def test_the_order_of_country_codes_changes_no_group(fitted):
    matrix, fit = fitted(CHICKEN, 2022)
    flipped = np.flip(matrix.to_dense())
    exporters, importers = np.nonzero(flipped)
    reordered = replace(
        matrix, exporters=exporters, importers=importers, amounts=flipped[exporters, importers]
    )
    assert adjusted_rand_score(fit_year(reordered, Recipe()).labels[::-1], fit.labels) == 1


@both_recipes
@pytest.mark.parametrize("k", [1, 2, 5, 14, 30])
def test_a_forced_k_is_met(sample, name, k):
    fit = fit_year(sample[CHICKEN, 2023], Recipe(name, k))
    assert (len(fit.clusters), fit.note) == (k, None)


def test_two_clusters_are_the_sellers_and_the_rest():
    matrix = matrix_of(three_markets())
    assert mates(matrix, fit_year(matrix, Recipe(k=2)), "A") == {"A", "B", "C"}


def test_one_exporter_stands_apart_from_its_customers():
    matrix = matrix_of({("A", buyer): 10 * n for n, buyer in enumerate("BCDE", 1)})
    fit = fit_year(matrix, Recipe(k=4))
    names = {cluster.name for cluster in fit.clusters}
    assert names == {"Sells to E and D; few imports", "Buys from A; few exports"}
    assert mates(matrix, fit, "B") == set("BCDE")
    assert fit.note == (
        "Only 5 countries trade, too few to show lasting blocs. "
        "There is only one exporter, so its customers differ only in size. "
        "Of the 4 clusters asked for, the year's trade tells 2 apart."
    )


def test_one_importer_is_noted():
    fit = fit_year(matrix_of({(f"S{n}", "A"): 1 for n in range(12)}), Recipe())
    assert len(fit.clusters) == 2
    assert fit.note == "There is only one importer, so its suppliers differ only in size."
