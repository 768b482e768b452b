"""The paper's recipe against what its authors' own functions give on the same matrices."""

from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from krafty_lib.fao.sample import SAMPLE_PATH
from krafty_lib.trade.matrix import TradeMatrix, Trader
from krafty_lib.trade.paper import spectral_views
from tests.trade.matrices import CHICKEN, fit_last, matrix_of

COLUMNS = {
    "Reporter Country Code": "exporter_code",
    "Partner Country Code": "importer_code",
    "Item Code": "item",
    "Year": "year",
    "Value": "tonnes",
}
AUTHORS_RESULTS = [
    (2010, [1010930, 654318, 433595, 347971, 164789], 3),
    (2023, [1314629, 758314, 468461, 293494, 226115], 2),
]


def matrix_as_in_the_paper(year):
    """Chicken meat among the countries of both 2010 and 2023, self-trade kept."""
    with ZipFile(SAMPLE_PATH) as sample:
        flows = pd.read_csv(sample.open("Sample_All_Data_(Normalized).csv"), usecols=COLUMNS)
    flows = flows.rename(columns=COLUMNS).sort_values(["exporter_code", "importer_code"])
    flows = flows.query(f"item == {CHICKEN} and year in (2010, 2023) and tonnes > 0")
    both = np.intersect1d(
        *(np.union1d(f.exporter_code, f.importer_code) for _, f in flows.groupby("year"))
    )
    kept = flows.query("year == @year and exporter_code in @both and importer_code in @both")
    ends = np.searchsorted(both, [kept.exporter_code, kept.importer_code])
    return TradeMatrix(
        year, both, tuple(Trader(str(code)) for code in both), *ends, kept.tonnes.to_numpy()
    )


@pytest.mark.slow
@pytest.mark.parametrize(("year", "singular_values", "k"), AUTHORS_RESULTS)
def test_the_authors_singular_values_and_k(year, singular_values, k):
    matrix = matrix_as_in_the_paper(year)
    assert len(matrix.countries) == 189
    fits = [fit_last(matrix, name="paper", seed=seed) for seed in range(5)]
    for scree in fits[0].screes[:2]:
        in_tonnes = np.array(scree.singular_values[:5]) * matrix.amounts.sum()
        np.testing.assert_allclose(in_tonnes, singular_values, atol=1)
        assert (len(scree.singular_values), scree.elbow) == (20, k)
    assert len(fits[0].export_names) == len(fits[0].import_names) == k
    assert len(fits[0].clusters) == 3
    assert len({tuple(fit.labels) for fit in fits}) == 1


def test_views_are_the_directions_of_u_root_s(sample):
    matrix = sample[CHICKEN][2010]
    left, values, right = np.linalg.svd(matrix.to_dense())
    for view, vectors in zip(spectral_views(matrix, 0), (left, right.T), strict=True):
        rows = vectors[:, : view.scree.elbow] * np.sqrt(values[: view.scree.elbow])
        lengths = np.linalg.norm(rows, axis=1, keepdims=True)
        np.testing.assert_allclose(view.points * lengths, rows, atol=1e-9)


def test_each_year_is_clustered_by_itself(sample):
    years = [sample[CHICKEN][year] for year in (2021, 2022)]
    alone, after = fit_last(years[1], name="paper"), fit_last(*years, name="paper")
    assert alone.labels.tolist() == after.labels.tolist()


def test_rounding_error_gives_no_country_a_direction():
    """Those that export nothing, or only outside the kept vectors, are all one point."""
    giants = {("A", "X"): 900, ("A", "Y"): 500, ("B", "Y"): 400, ("B", "Z"): 900}
    matrix = matrix_of(giants | {(f"s{n}", f"b{n}"): 1 + n / 7 for n in range(9)})
    labels = dict(zip(matrix.names, fit_last(matrix, name="paper").export_labels, strict=True))
    assert len({label for name, label in labels.items() if name not in "AB"}) == 1
