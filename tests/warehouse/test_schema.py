import tomllib
from collections import Counter

import duckdb
import pytest

from krafty_lib.errors import KraftyError
from krafty_lib.warehouse.connection import open_for_reading, open_for_writing
from krafty_lib.warehouse.definitions import glossary
from krafty_lib.warehouse.schema import SCHEMA_VERSION
from krafty_lib.warehouse.sql_files import SQL_ROOT

PUBLIC = "schema_name = 'main' and database_name = current_database() and not internal"


@pytest.mark.parametrize(
    ("catalog", "name"),
    [
        ("duckdb_tables", "table_name"),
        ("duckdb_views", "view_name"),
        ("duckdb_functions", "function_name"),
        ("duckdb_columns", "table_name || '.' || column_name"),
    ],
)
def test_everything_public_has_a_comment(empty_warehouse, catalog, name):
    comments = empty_warehouse.sql(f"select {name}, comment from {catalog}() where {PUBLIC}")
    assert len(comments) > 0
    assert [name for name, comment in comments.fetchall() if not comment] == []


def test_each_term_is_described_once():
    seen = Counter(
        (section, term)
        for path in (SQL_ROOT / "glossary").glob("*.toml")
        for section, terms in tomllib.loads(path.read_text(encoding="utf-8")).items()
        for term in terms
    )
    assert seen.total() == sum(map(len, glossary().values()))


@pytest.mark.parametrize("opener", [open_for_reading, open_for_writing])
def test_a_newer_warehouse_is_refused(tmp_path, opener):
    db = tmp_path / "newer.duckdb"
    with open_for_writing(db) as con:
        con.execute("update krafty_internal.format set schema_version = schema_version + 1")
    expected = f"version {SCHEMA_VERSION + 1}, from a newer krafty"
    with pytest.raises(KraftyError, match=expected), opener(db):
        pass


def test_views_of_another_release_are_made_anew(tmp_path):
    db = tmp_path / "older.duckdb"
    with open_for_writing(db) as con:
        con.execute("create or replace view export_view as select 1 as outdated")
        con.execute("comment on view export_view is 'As another release described it.'")
        con.execute("update krafty_internal.format set definitions_digest = 'another'")
    with open_for_writing(db) as con:
        assert "share" in con.table("export_view").columns


@pytest.mark.parametrize(
    "own",
    [
        "create macro Compare_Years(a) as a + 1",
        "create macro compare_years(a) as table select a",
        "create table compare_years (a integer)",
    ],
)
def test_a_users_relation_with_one_of_our_names_is_kept(tmp_path, own):
    db = tmp_path / "mine.duckdb"
    with duckdb.connect(db) as con:
        con.execute(own)
    with pytest.raises(KraftyError, match="its own compare_years"), open_for_writing(db):
        pass


def test_a_macro_that_the_user_put_in_place_of_ours_is_kept(tmp_path):
    db = tmp_path / "mine.duckdb"
    with open_for_writing(db) as con:
        con.execute("create or replace macro compare_years(a) as table select a")
        con.execute("update krafty_internal.format set definitions_digest = 'another'")
    with pytest.raises(KraftyError, match="its own compare_years"), open_for_writing(db):
        pass
