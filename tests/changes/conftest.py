import pytest

from benchmarks.changes.made_sources import analyse
from krafty_lib.ingest.sources import SourceRequest, obtain
from krafty_lib.trade.matrix import Recipe
from krafty_lib.warehouse.connection import open_for_reading, open_for_writing
from krafty_lib.warehouse.load import load
from krafty_lib.warehouse.routes import judge_reports
from tests.changes.small_world import build
from tests.warehouse.made_fits import rolled_back


@pytest.fixture(scope="session")
def built_world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("world")
    with open_for_writing(folder / "world.duckdb") as con:
        build(con, folder)
        yield con


@pytest.fixture
def world(built_world):
    """The cases of small_world.py, with whatever the test does undone afterwards."""
    with rolled_back(built_world):
        yield built_world


@pytest.fixture(scope="session")
def sample_path(tmp_path_factory):
    """The sample's wheat and chicken, analysed in every year."""
    path = tmp_path_factory.mktemp("changes") / "sample.duckdb"
    with open_for_writing(path) as con:
        load(con, obtain(SourceRequest("sample")))
        judge_reports(con)
        analyse(con, [15, 1058], Recipe())
    return path


@pytest.fixture(scope="session")
def sample(sample_path):
    with open_for_reading(sample_path) as con:
        yield con
