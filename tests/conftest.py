import gc
import json
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from filelock import FileLock
from hypothesis import settings

from krafty_lib.cli import main
from krafty_lib.warehouse.opening import open_for_writing
from tests.trade_tables import trade_rows, write_table

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

# The first process makes the folder that the whole run shares, and its workers inherit the name.
if "PYTEST_XDIST_WORKER" not in os.environ:
    _REMOVED_AT_EXIT = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    os.environ["TEST_RUN_FOLDER"] = _REMOVED_AT_EXIT.name
RUN_FOLDER = Path(os.environ["TEST_RUN_FOLDER"]).resolve()

# Tests see none of the developer's own settings, and can't reach FAO.
for name in [name for name in os.environ if name.startswith(("KRAFTY_", "PREFECT_"))]:
    del os.environ[name]
os.environ.update(
    DO_NOT_TRACK="1",
    MPLBACKEND="agg",
    KRAFTY_CACHE_DIR=str(RUN_FOLDER / "cache"),
    KRAFTY_FAO_URL="http://127.0.0.1:9/",
    KRAFTY_RETRY_HOURS="0",
    PREFECT_HOME=str(RUN_FOLDER),
)
# As in the command: collections among all that is imported would take a tenth of the run.
gc.set_threshold(200_000)


def pytest_configure(config):
    config.option.loadscopereorder = False  # xdist would undo the order below


def pytest_collection_modifyitems(items):
    """One worker starts Prefect and refreshes the sample, while the others need neither."""
    with_prefect = {item.path for item in items if "prefect_api" in item.fixturenames}
    first = next((item.path for item in items if "refreshed_sample" in item.fixturenames), None)
    items.sort(key=lambda item: (item.path != first, item.path in with_prefect))


def pytest_collection_finish():
    gc.freeze()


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


@pytest.fixture(scope="session")
def built_once():
    """`built_once(name, build)` gives a folder that `build(folder)` fills for all workers."""

    def folder_of(name, build):
        folder, done = RUN_FOLDER / name, RUN_FOLDER / f"{name}.done"
        with FileLock(RUN_FOLDER / f"{name}.lock"):
            if not done.exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                build(folder)
                done.touch()
        return folder

    return folder_of


@pytest.fixture(scope="session")
def bare_schema(built_once):
    """A warehouse without rows. Copying it takes far less time than creating one."""

    def build(folder):
        with open_for_writing(folder / "krafty.duckdb"):
            pass

    return built_once("bare", build) / "krafty.duckdb"


@pytest.fixture
def in_bare_schema(bare_schema, tmp_path):
    return Path(shutil.copy(bare_schema, tmp_path))


@pytest.fixture
def empty_warehouse(bare_schema, tmp_path):
    with open_for_writing(shutil.copy(bare_schema, tmp_path / "test.duckdb")) as con:
        yield con


@pytest.fixture(scope="session")
def prefect_api(built_once):
    """The address of one temporary server for all tests. Workers all end together, as it does."""
    from krafty_lib.flows.server import ensure_server
    from krafty_lib.flows.settings import export, quieten_console

    def start(folder):
        ensure_server()
        names = ("PREFECT_API_URL", "PREFECT_API_AUTH_STRING", "no_proxy")
        (folder / "access.json").write_text(json.dumps({name: os.environ[name] for name in names}))

    quieten_console()
    export(json.loads((built_once("server", start) / "access.json").read_text()))
    return os.environ["PREFECT_API_URL"]


@pytest.fixture(scope="session")
def refresh_in(prefect_api):
    from krafty_lib.flows import refresh

    def run(folder, **options):
        refresh(folder / "krafty.duckdb", reports=folder / "reports", workers=1, **options)

    return run


@pytest.fixture(scope="session")
def refreshed_sample(built_once, refresh_in):
    """A folder after `krafty refresh --sample` of both items; copy it before changing it."""
    return built_once("sample", lambda folder: refresh_in(folder, sample=True, items=[1058, 15]))


@pytest.fixture(scope="session")
def refreshed_table(built_once, refresh_in):
    """A folder after a refresh of its trade.csv, which has nuts and seeds from 2019 to 2021."""

    def build(folder):
        table = write_table(folder / "trade.csv", trade_rows(["nuts", "seeds"]))
        refresh_in(folder, source=table, all_items=True)

    return built_once("table", build)


@pytest.fixture
def in_table(refreshed_table, tmp_path):
    """As if that refresh had run in the test's folder, whose trade.csv is now the source."""
    shutil.copytree(refreshed_table, tmp_path, dirs_exist_ok=True)
    with open_for_writing(tmp_path / "krafty.duckdb") as con:
        moved = "update krafty_internal.current_source set locations = [?]"
        con.execute(moved, [str(tmp_path / "trade.csv")])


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
