import os
from pathlib import Path

import pytest
from hypothesis import settings

from krafty_lib.warehouse.connection import open_for_writing

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

# No test may reach FAO: one that serves its own catalogue sets this again.
os.environ["KRAFTY_FAO_URL"] = "http://127.0.0.1:9/"


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public files beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public test files are not beside the checkout")
    return folder


@pytest.fixture
def empty_warehouse(tmp_path):
    with open_for_writing(tmp_path / "test.duckdb") as con:
        yield con
