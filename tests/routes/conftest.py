import shutil

import pytest

from krafty_lib.ingest.sources import SourceRequest
from krafty_lib.pipeline.commands import load_source
from krafty_lib.pipeline.request import Request
from krafty_lib.warehouse.connection import open_for_writing
from tests.routes.made_reports import MadeSource


@pytest.fixture(scope="session")
def loaded_sample(tmp_path_factory):
    path = tmp_path_factory.mktemp("loaded") / "sample.duckdb"
    load_source(path, SourceRequest("sample"), Request(), wait=0)
    return path


@pytest.fixture(scope="session")
def open_copy(loaded_sample):
    copy = loaded_sample.with_stem("copy")
    shutil.copy(loaded_sample, copy)
    with open_for_writing(copy) as con:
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
