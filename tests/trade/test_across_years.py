"""One side's views of two years, clustered jointly."""

import numpy as np
import pytest

from krafty_lib.errors import KraftyError
from krafty_lib.trade.across_years import fit_across_years
from krafty_lib.trade.matrix import Recipe
from tests.trade.matrices import CHICKEN, matrix_of, random_years, three_markets


def test_those_who_switched_supplier_get_a_cluster_of_their_own():
    before = three_markets()
    switched = {f"A{n}" for n in range(4)}
    after = {("B" if to in switched else by, to): amount for (by, to), amount in before.items()}
    a, b = matrix_of(before, 2010), matrix_of(after, 2023)
    _, imports = fit_across_years([a, b], (2010, 2023), Recipe())
    assert (imports.side, imports.from_year, imports.to_year) == ("import", 2010, 2023)
    theirs = imports.krafty_labels == imports.krafty_labels[a.names.index("A0")]
    assert set(np.array(a.names)[theirs]) == switched


@pytest.mark.slow
def test_the_default_views_are_the_ones_published_for_each_year(sample, fitted):
    (a, old), (b, new) = fitted(CHICKEN, 2010), fitted(CHICKEN, 2023)
    exports, imports = fit_across_years(list(sample[CHICKEN].values()), (2010, 2023), Recipe())
    both, in_a, in_b = np.intersect1d(a.countries, b.countries, return_indices=True)
    assert exports.countries.tolist() == imports.countries.tolist() == both.tolist()
    assert exports.from_labels.tolist() == old.export_labels[in_a].tolist()
    assert imports.to_labels.tolist() == new.import_labels[in_b].tolist()
    brazil, poland = (exports.krafty_labels[both == code] for code in (21, 173))
    assert brazil != poland


def with_route_from_a_to_b(matrix):
    ends = np.array(matrix.names)[[matrix.exporters, matrix.importers]].T.tolist()
    routes = dict(zip(map(tuple, ends), matrix.amounts, strict=True))
    return matrix_of({("A", "B"): 1} | routes, matrix.year)


@pytest.mark.parametrize("name", ["default", "paper"])
@pytest.mark.parametrize("seed", range(12))
def test_any_two_years_with_a_route_in_common_get_labels(name, seed):
    a, b = (with_route_from_a_to_b(matrix) for matrix in random_years(seed, (2010, 2023)))
    for fit in fit_across_years([a, b], (2010, 2023), Recipe(name)):
        assert len(fit.from_labels) == len(fit.to_labels) == len(fit.countries)
        for labels in (fit.krafty_labels, fit.mase_labels):
            assert len(labels) == len(fit.countries)
            assert set(labels) == set(range(labels.max() + 1))


def test_years_with_nothing_to_compare_are_refused():
    a = matrix_of({("A", "B"): 1}, 2010)
    with pytest.raises(KraftyError, match="No country trades this item in both 2010 and 2023"):
        fit_across_years([a, matrix_of({("C", "D"): 1}, 2023)], (2010, 2023), Recipe())
    with pytest.raises(KraftyError, match="no trade with each other in 2010"):
        fit_across_years([a, matrix_of({("A", "D"): 1}, 2023)], (2010, 2023), Recipe("paper"))
