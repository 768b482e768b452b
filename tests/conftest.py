import os
import shutil
import tempfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from krafty_lib.cli import main
from krafty_lib.warehouse.connection import open_for_writing

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

# Tests see none of the developer's own settings, and can't reach FAO.
for name in [name for name in os.environ if name.startswith(("KRAFTY_", "PREFECT_"))]:
    del os.environ[name]
_HOME = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
os.environ.update(
    DO_NOT_TRACK="1",
    MPLBACKEND="agg",
    KRAFTY_CACHE_DIR=f"{_HOME.name}/cache",
    KRAFTY_FAO_URL="http://127.0.0.1:9/",
    KRAFTY_RETRY_HOURS="0",
    PREFECT_HOME=_HOME.name,
)


def pytest_unconfigure():
    _HOME.cleanup()


@pytest.fixture(autouse=True)
def own_variables():
    """A command hands some options on through variables, which the next test must not inherit."""
    before = {name: value for name, value in os.environ.items() if name.startswith("KRAFTY_")}
    yield
    for name in [name for name in os.environ if name.startswith("KRAFTY_")]:
        del os.environ[name]
    os.environ.update(before)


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


@pytest.fixture(scope="session")
def prefect_api():
    """One temporary server for all tests, whose address this gives."""
    from krafty_lib.flows.server import ensure_server
    from krafty_lib.flows.settings import quieten_console

    quieten_console()
    ensure_server()
    from prefect.settings import get_current_settings

    return get_current_settings().api.url


@pytest.fixture(scope="session")
def refreshed_sample(prefect_api, tmp_path_factory):
    """A folder after `krafty refresh --sample` of both items; copy it before changing it."""
    from krafty_lib.flows import refresh

    folder = tmp_path_factory.mktemp("sample")
    refresh(
        folder / "krafty.duckdb",
        sample=True,
        items=[1058, 15],
        reports=folder / "reports",
        workers=1,
    )
    return folder


@pytest.fixture
def in_sample(refreshed_sample, tmp_path):
    shutil.copytree(refreshed_sample, tmp_path, dirs_exist_ok=True)


@pytest.fixture
def krafty(tmp_path, monkeypatch):
    """Runs a command in the test's folder; returns its output, or the message if it `fails`."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, fails=False):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result.stderr if fails else result.stdout

    return run
