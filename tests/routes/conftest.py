import shutil
from pathlib import Path

import pytest

from krafty_lib.ingest.sources import SourceRequest
from krafty_lib.pipeline.commands import load_source
from krafty_lib.pipeline.request import Request
from krafty_lib.warehouse.opening import open_for_writing
from tests.routes.made_reports import MadeSource


@pytest.fixture(scope="session")
def open_copy(built_once, bare_schema, tmp_path_factory):
    def load(folder):
        db = Path(shutil.copy(bare_schema, folder))
        load_source(db, SourceRequest("sample"), Request(), wait=0)

    loaded = built_once("loaded sample", load) / bare_schema.name
    with open_for_writing(Path(shutil.copy(loaded, tmp_path_factory.mktemp("loaded")))) as con:
        con.execute("set threads = 1")
        yield con


@pytest.fixture
def sample(open_copy):
    """The sample, loaded and reconciled. Whatever the test does is undone afterwards."""
    open_copy.begin()
    yield open_copy
    open_copy.rollback()


@pytest.fixture
def source(sample):
    return MadeSource(sample)
