import shutil
from functools import cache

import pytest

from krafty_lib.ingest.sources import SourceRequest, obtain
from krafty_lib.trade.fit import fit_years
from krafty_lib.trade.matrix import Recipe
from krafty_lib.warehouse.loading.sources import load
from krafty_lib.warehouse.naming.subjects import known_subjects
from krafty_lib.warehouse.opening import open_for_writing
from krafty_lib.warehouse.results.matrices import to_matrices
from krafty_lib.warehouse.results.routes import judge_reports, settle_item
from tests.trade.matrices import CHICKEN, WHEAT


@pytest.fixture(scope="session")
def loaded(tmp_path_factory, bare_schema):
    """A warehouse that holds the sample and no analysis. Roll back what you change."""
    with open_for_writing(shutil.copy(bare_schema, tmp_path_factory.mktemp("matrices"))) as con:
        load(con, obtain(SourceRequest("sample")))
        judge_reports(con)
        yield con


@pytest.fixture(scope="session")
def settled(loaded):
    subjects = known_subjects(loaded)
    return {item: settle_item(loaded, subjects[item]) for item in (CHICKEN, WHEAT)}


@pytest.fixture(scope="session")
def sample(loaded, settled):
    """Each item's matrices, by year."""
    return {
        item: {matrix.year: matrix for matrix in to_matrices(loaded, each.routes)}
        for item, each in settled.items()
    }


@pytest.fixture(scope="session")
def fitted(sample):
    """Gives an item and year's matrix with its default fit."""

    @cache
    def fits(item):
        return {fit.year: fit for fit in fit_years(list(sample[item].values()), Recipe())}

    return lambda item, year: (sample[item][year], fits(item)[year])
