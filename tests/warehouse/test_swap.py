import os

import duckdb
import pytest

from krafty_lib.errors import KraftyError
from krafty_lib.pipeline import publish as publish_stage
from krafty_lib.pipeline.check import check
from krafty_lib.warehouse.publishing.swap import editing
from krafty_lib.warehouse.state.folder import StateFolder
from tests.processes import holding
from tests.trade_tables import query


@pytest.fixture
def db(in_bare_schema):
    path = in_bare_schema.rename(in_bare_schema.with_name("it's a warehouse.duckdb"))
    with duckdb.connect(path) as con:
        con.execute("create table notes as select 'old' as note")
    return path


def publish(db, statement, wait=0):
    state = StateFolder(db)
    with state.write_lock(), editing(state, wait) as edit:
        edit.begin().execute(statement)
        edit.publish()


def test_a_reader_neither_blocks_a_swap_nor_sees_it(db):
    with holding(db, read_only=True) as reader:
        publish(db, "update notes set note = 'new'")
        assert reader.ask("from notes") == "[('old',)]"
    assert query(db, "from notes") == [("new",)]


def test_a_reader_in_this_process_does_not_hide_the_new_file(db):
    with duckdb.connect(db, read_only=True):
        publish(db, "update notes set note = 'new'")
        assert query(db, "from notes") == [("new",)]


def test_a_writer_is_waited_for_then_named_and_loses_nothing(db, capsys):
    with holding(db, "insert into notes values ('mine')", read_only=False) as writer:
        with pytest.raises(KraftyError, match=r"holds .* for writing"):
            publish(db, "delete from notes", wait=0.3)
        assert "waiting" in capsys.readouterr().err
        writer.ask("insert into notes values ('later')")
        writer.communicate()
    assert query(db, "from notes") == [("old",), ("mine",), ("later",)]


def test_a_writer_in_this_process_is_named_too(db):
    with duckdb.connect(db), pytest.raises(KraftyError, match="for writing"):
        publish(db, "delete from notes")


def test_a_writer_that_arrives_after_the_copy_is_refused(db):
    state = StateFolder(db)
    with state.write_lock(), editing(state, wait=0) as edit:
        edit.begin()
        with holding(db, read_only=False) as writer:
            assert "Could not set lock" in writer.first_answer


def test_what_a_crashed_writer_committed_is_recovered(db):
    with holding(db, "insert into notes values ('committed')", read_only=False):
        pass
    log = db.with_name(db.name + ".wal")
    assert log.exists()
    publish(db, "insert into notes values ('new')")
    assert query(db, "from notes") == [("old",), ("committed",), ("new",)]
    assert not log.exists()


def test_a_failed_data_check_publishes_nothing(db):
    before = db.read_bytes()
    state = StateFolder(db)
    with state.write_lock(), editing(state, wait=0) as edit:
        edit.begin().execute(
            "insert into krafty_internal.reported_flows"
            " (item_code, year, exporter_code, importer_code, exporter_tonnes)"
            " values (15, 2020, 21, 21, -1)"
        )
        with pytest.raises(KraftyError, match="data checks failed"):
            publish_stage.publish(edit, publish_stage.Run(1, "load"), check(edit.con))
    assert db.read_bytes() == before
    assert not StateFolder(db).draft.exists()


def test_a_link_and_the_file_mode_survive(db, tmp_path):
    link = tmp_path / "link.duckdb"
    link.symlink_to(db)
    db.chmod(0o640)
    publish(link, "update notes set note = 'new'")
    assert link.is_symlink()
    assert (db.stat().st_mode & 0o777, query(db, "from notes")) == (0o640, [("new",)])


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_the_owner_and_group_survive(db):
    os.chown(db, 1234, 5678)
    publish(db, "update notes set note = 'new'")
    assert (db.stat().st_uid, db.stat().st_gid, query(db, "from notes")) == (1234, 5678, [("new",)])


def test_a_group_that_cannot_be_kept_stops_the_swap_if_it_matters(db, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "chown", refuse)
    db.chmod(0o640)
    with pytest.raises(KraftyError, match="shared with group"):
        publish(db, "update notes set note = 'new'")
    db.chmod(0o644)
    publish(db, "update notes set note = 'newer'")
    assert query(db, "from notes") == [("newer",)]


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    path = tmp_path / "trade.csv"
    path.write_text("exporter,importer\n")
    with pytest.raises(KraftyError, match="not a valid DuckDB"):
        publish(path, "create table notes (note text)")
    assert path.read_text() == "exporter,importer\n"


def test_a_database_made_meanwhile_is_not_overwritten(tmp_path):
    state = StateFolder(tmp_path / "new.duckdb")
    with state.write_lock(), editing(state, wait=0) as edit:
        with duckdb.connect(state.db) as other:
            other.execute("create table mine as select 1")
        with pytest.raises(KraftyError, match="Another program created"):
            edit.publish()


def test_a_users_database_is_adopted_unless_a_name_clashes(tmp_path):
    path = tmp_path / "mine.duckdb"
    with duckdb.connect(path) as con:
        con.execute("create view Clusters as select 7")
    with pytest.raises(KraftyError, match="its own clusters"):
        publish(path, "create table notes (note text)")
    with duckdb.connect(path) as con:
        con.execute("alter view Clusters rename to my_clusters")
    publish(path, "create table notes (note text)")
    assert query(path, "from my_clusters") == [(7,)]
