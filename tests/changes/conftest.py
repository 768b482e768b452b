import shutil
from pathlib import Path

import pytest

from krafty_lib.warehouse.opening import open_for_reading, open_for_writing
from tests.changes.small_world import build
from tests.warehouse.made_fits import rolled_back


@pytest.fixture(scope="session")
def built_world(built_once, bare_schema, tmp_path_factory):
    def fill(folder):
        with open_for_writing(Path(shutil.copy(bare_schema, folder))) as con:
            con.execute("set threads = 1")
            build(con, folder)

    built = built_once("world", fill) / bare_schema.name
    with open_for_writing(Path(shutil.copy(built, tmp_path_factory.mktemp("world")))) as con:
        con.execute("set threads = 1")
        yield con


@pytest.fixture
def world(built_world):
    """The cases of small_world.py, with whatever the test does undone afterwards."""
    with rolled_back(built_world):
        yield built_world


@pytest.fixture
def empty(bare_schema, tmp_path):
    with open_for_writing(Path(shutil.copy(bare_schema, tmp_path))) as con:
        con.execute("set threads = 1")
        yield con


@pytest.fixture(scope="session")
def sample_path(refreshed_sample):
    return refreshed_sample / "krafty.duckdb"


@pytest.fixture(scope="module")
def sample(sample_path):
    """The sample's wheat and chicken, analysed in every year."""
    with open_for_reading(sample_path) as con:
        con.execute("set threads = 1")
        yield con
