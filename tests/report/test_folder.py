"""The reports folder: whose files are whose, and who may read them."""

import json
import os
import shutil
import stat
from pathlib import Path

import pytest

from krafty_lib.errors import KraftyError
from krafty_lib.report.folder import ReportFolder, Stamp
from krafty_lib.report.publish import publish_reports
from tests.report.drawing import contents


@pytest.fixture
def path(tmp_path):
    return tmp_path / "project" / "reports"


def write(path, name, db="krafty.duckdb", item_code=None):
    folder = ReportFolder(path, path.parent / db)
    folder.write(Stamp(name, folder.warehouse, "digest", item_code), f"from {db}")
    return folder.path / name


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_copy_of_the_warehouse_under_the_same_name_leaves_its_reports_alone(small, drawn, krafty):
    before = contents(drawn)
    (small.parent / "copy").mkdir()
    twin = Path(shutil.copy(small, small.parent / "copy"))
    krafty("drop", "nuts", "--db", twin)
    assert publish_reports(twin, drawn, force=True).index.parent.parent == drawn
    assert contents(drawn) == before


@pytest.mark.parametrize("other", ["other.duckdb", "elsewhere/krafty.duckdb"])
def test_another_warehouse_keeps_to_a_subfolder(path, other):
    first, second = write(path, "index.html"), write(path, "index.html", other)
    assert second.parent.parent == first.parent == path
    assert first.read_text().endswith("from krafty.duckdb")
    assert write(path, "index.html", other) == second


def test_a_warehouse_that_moves_with_its_folder_keeps_it(path, tmp_path):
    write(path, "index.html")
    moved = path.parent.rename(tmp_path / "moved") / "reports"
    assert write(moved, "index.html") == moved / "index.html"


def test_reports_of_the_first_release_belong_to_the_warehouse_that_they_name(path):
    path.mkdir(parents=True)
    stamp = {"name": "a.html", "warehouse": "krafty.duckdb", "digest": "0", "headline": "Up."}
    opening = "<!-- Drawn by krafty, which will redraw it; keep edits in a copy."
    (path / "a.html").write_text(f"{opening} {json.dumps(stamp)} -->\n")
    assert write(path, "a.html", "other.duckdb").parent != path
    assert write(path, "index.html") == path / "index.html"
    assert write(path, "a.html", "elsewhere/krafty.duckdb").parent != path
    assert write(path, "a.html") == path / "a.html"


@pytest.mark.parametrize("name", ["index.html", "countries.html"])
def test_a_users_file_in_the_way_is_named_and_kept(small, path, name):
    path.mkdir(parents=True)
    (path / name).write_text("mine")
    with pytest.raises(KraftyError, match=f"{name} was not written by krafty"):
        publish_reports(small, path)
    assert contents(path) == {name: b"mine"}


def test_a_file_in_place_of_the_folder_is_a_clear_error(path):
    path.parent.mkdir()
    path.write_text("mine")
    with pytest.raises(KraftyError, match=r"Can't use .*reports as the reports folder"):
        write(path, "index.html")


def test_private_reports_stay_private_and_so_do_their_items_new_ones(path):
    write(path, "index.html").chmod(0o644)
    write(path, "nuts.html", item_code=1).chmod(0o600)
    assert mode_of(write(path, "nuts.html", item_code=1)) == 0o600
    assert mode_of(write(path, "nuts_2020-2021.md", item_code=1)) == 0o600
    assert mode_of(write(path, "pods.html", item_code=2)) == 0o644
    (path / "index.html").chmod(0o640)
    assert mode_of(write(path, "seeds.html", item_code=3)) == 0o640


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_reports_keep_their_owner_and_group(path):
    os.chown(write(path, "index.html"), 1234, 5678)
    for name in ("index.html", "new.html"):
        found = write(path, name).stat()
        assert (found.st_uid, found.st_gid) == (1234, 5678)
