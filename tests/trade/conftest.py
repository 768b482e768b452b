from functools import cache

import pytest

from krafty_lib.fao.sources import SourceRequest, obtain
from krafty_lib.trade.fit import fit_year
from krafty_lib.trade.matrix import Recipe
from krafty_lib.warehouse.connection import open_for_writing
from krafty_lib.warehouse.load import load
from krafty_lib.warehouse.matrices import read_matrices
from tests.trade.matrices import CHICKEN, WHEAT, YEARS


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The bundled sample's matrices, by item and year."""
    with open_for_writing(tmp_path_factory.mktemp("matrices") / "sample.duckdb") as con:
        load(con, obtain(SourceRequest("sample")))
        return {
            (item, matrix.year): matrix
            for item in (CHICKEN, WHEAT)
            for matrix in read_matrices(con, item, list(YEARS))
        }


@pytest.fixture(scope="session")
def fitted(sample):
    """Gives an item and year's matrix with its default fit."""
    return cache(lambda item, year: (sample[item, year], fit_year(sample[item, year], Recipe())))
