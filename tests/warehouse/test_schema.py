import tomllib
from collections import Counter
from pathlib import Path

import duckdb
import pytest

from krafty_lib.errors import KraftyError
from krafty_lib.warehouse.database.definitions import definitions, glossary, with_readers
from krafty_lib.warehouse.database.format import SCHEMA_VERSION
from krafty_lib.warehouse.database.sql_files import SQL_ROOT
from krafty_lib.warehouse.opening import open_for_reading, open_for_writing
from tests.trade_tables import query

SOME_TABLES = ("clusters", "assignment_revisions", "runs")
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
def test_a_newer_warehouse_is_refused(in_bare_schema, opener):
    db = in_bare_schema
    with open_for_writing(db) as con:
        con.execute("update krafty_internal.format set schema_version = schema_version + 1")
    expected = f"version {SCHEMA_VERSION + 1}, from a newer krafty"
    with pytest.raises(KraftyError, match=expected), opener(db):
        pass


def test_views_of_another_release_are_made_anew(in_bare_schema):
    db = in_bare_schema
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


def test_the_users_relations_keep_their_names_and_ours_work_beside_them(in_table, krafty, capsys):
    db = Path("krafty.duckdb")
    before = {table: query(db, f"from {table} order by all") for table in SOME_TABLES}
    ours = [each for each in definitions().values() if each.is_public and each.kind != "table"]
    with duckdb.connect(db) as con:
        for each in ours:
            con.execute(f"drop {each.kind.replace('macro', 'macro table')} {each.full_name}")
        for name in definitions().keys() - {"runs"}:
            con.execute(f'create table "{name}" as select 7 as mine')
        con.execute("""
            create view my_view as from trade_shocks;
            create table "my.notes" as select 8;
            create table krafty_internal.notes as select 9;
            update krafty_internal.format set definitions_digest = 'another'
        """)

    with open_for_writing(db):
        assert "krafty's is krafty_own.trade_shocks" in capsys.readouterr().err
    assert {table: query(db, f"from {table} order by all") for table in SOME_TABLES} == before
    assert "nuts" in krafty("country", "Mexico")
    theirs = 'from my_view, clusters, limits, "my.notes", krafty_internal.notes'
    assert krafty("sql", theirs, "--format", "csv").split()[1] == "7,7,7,8,9"

    with duckdb.connect(db) as con:
        con.execute("drop table clusters")
    with open_for_writing(db) as con:
        assert con.execute("from main.clusters order by all").fetchall() == before["clusters"]


# The public names that every warehouse has had from its start, so that no user's table has one.
FIRST_NAMES = """
    analyses assignment_history assignment_revisions cluster_assignments cluster_changes
    cluster_flows cluster_partners clusters compare_clusters compare_flows compare_summary
    compare_trade compare_years country_changes country_exposure coverage cross_year_clusters
    export_view import_view reporting runs scree trade_flows year_changes
"""


def test_a_name_that_a_user_may_have_taken_displaces_nothing_else():
    public = {name for name, each in definitions().items() if each.is_public}
    for name in public.difference(FIRST_NAMES.split()):
        assert with_readers([name]) == {name}
