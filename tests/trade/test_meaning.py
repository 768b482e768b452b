"""Names, typical countries, confidence and stability."""

from itertools import pairwise

import numpy as np
import pytest

from benchmarks.clusters.measures import stays_put
from krafty_lib.trade.blocs import fit_blocs
from krafty_lib.trade.confidence import stability
from krafty_lib.trade.fit import fit_year
from krafty_lib.trade.geometry import clustroid
from krafty_lib.trade.matrix import Recipe
from krafty_lib.trade.names import name_clusters
from krafty_lib.trade.sides import SideFlows
from tests.trade.matrices import CHICKEN, WHEAT, YEARS, cluster_of, matrix_of, three_markets


def names_of(routes, *groups):
    """The names of the given groups, with everyone else in one more."""
    matrix = matrix_of(routes)
    labels = [
        next((n for n, group in enumerate(groups) if name in group), len(groups))
        for name in matrix.names
    ]
    views = fit_blocs(*SideFlows.both_sides(matrix))
    return name_clusters(np.array(labels), *views, matrix.names)[: len(groups)]


def test_planted_markets_are_named_for_their_partners():
    matrix = matrix_of(three_markets())
    fit = fit_year(matrix, Recipe())
    assert cluster_of(matrix, fit, "B3").name == "Buys from B; few exports"
    assert cluster_of(matrix, fit, "B").name == "Sells to B7 and B6; few imports"
    assert cluster_of(matrix, fit, "D").name == "Small traders; few exports or imports"
    assert set(fit.import_names) == {"Buys from A", "Buys from B", "Buys from C", "Few imports"}
    assert "Few exports" in fit.export_names


@pytest.mark.parametrize(
    ("sold", "name"),
    [
        (10, "Buys from A; few exports"),
        (60, "Buys from A; sells to B"),
        (150, "Sells to B; buys from A"),
        (900, "Sells to B; few imports"),
    ],
)
def test_a_name_leads_with_the_larger_side(sold, name):
    assert names_of({("A", "H"): 100, ("H", "B"): sold}, "H") == (name,)


def test_clashing_names_take_on_partners_and_then_a_member():
    routes = {("A", "X"): 90, ("B", "X"): 10, ("A", "Y"): 90, ("C", "Y"): 10}
    assert names_of(routes, "X", "Y") == (
        "Buys from A and B; few exports",
        "Buys from A and C; few exports",
    )
    assert names_of({("A", "X"): 1, ("A", "Y"): 1}, "X", "Y") == (
        "Buys from A; few exports (with X)",
        "Buys from A; few exports (with Y)",
    )


def test_the_clustroid_is_the_most_central_and_then_the_largest():
    line = np.array([[0.0], [1], [2], [3], [50]])
    assert clustroid(line, np.array([9, 1, 1, 1, 9])) == 2
    assert clustroid(line[:2], np.array([1, 2])) == 1


def test_stability_counts_those_who_leave_and_those_who_join():
    members = np.array([True, True, False, False])
    draws = np.array([[1, 1, 0, 0], [1, 0, 0, 0], [1, 1, 1, 1], [0, 0, 1, 0]], dtype=bool).T
    assert stability(members, draws) == (1 + 0.5 + 0.5 + 0) / 4


def test_a_country_between_two_blocs_is_doubtful():
    # With a bloc to spare, it would get one to itself.
    two_more = {(seller, f"{seller}{n}"): 1000 for seller in "EF" for n in range(8)}
    matrix = matrix_of(three_markets() | two_more | {("A", "torn"): 510, ("B", "torn"): 490})
    confidence = dict(zip(matrix.names, fit_year(matrix, Recipe()).confidence, strict=True))
    assert confidence["A0"] == 1
    assert 0.3 < confidence["torn"] < 0.8


@pytest.mark.parametrize("item", [CHICKEN, WHEAT])
def test_doubtful_countries_move_far_more_often_than_confident_ones(fitted, item):
    fits = [fitted(item, year)[1] for year in YEARS]
    confidence, stayed = np.hstack([stays_put(*pair) for pair in pairwise(fits)])
    moved = 1 - stayed
    assert moved[confidence < 0.6].mean() > 2.5 * moved[confidence >= 0.95].mean()


def test_the_map_puts_a_cluster_together(fitted):
    _, fit = fitted(CHICKEN, 2022)
    distances = np.linalg.norm(fit.coordinates[:, None] - fit.coordinates, axis=2)
    in_bloc = fit.is_in_import_bloc | fit.is_in_export_bloc
    same = (fit.labels[:, None] == fit.labels)[in_bloc]
    assert distances[in_bloc][same].mean() < 0.5 * distances[in_bloc][~same].mean()
