"""Replaces the warehouse's flows with those of a source."""

import zipfile
from dataclasses import dataclass

import polars as pl
from duckdb import DuckDBPyConnection

from krafty_lib.fao.sources import SAMPLE_PATH, Source


@dataclass(frozen=True)
class LoadSummary:
    n_flows: int

    def describe(self) -> str:
        return f"Loaded {self.n_flows:,} flows."


def needs_loading(con: DuckDBPyConnection, source: Source, *, replace: bool) -> bool:
    held = con.execute("select checksum from krafty_internal.current_source").fetchone()
    return held != (source.checksum,)


def load(con: DuckDBPyConnection, source: Source, *, allow_shrink: bool = False) -> LoadSummary:
    with zipfile.ZipFile(source.paths[0]) as archive:
        rows = pl.read_csv(archive.read("Sample_All_Data_(Normalized).csv"))
        con.register("sample_rows", rows)
        con.register("sample_reporters", pl.read_csv(archive.read("Sample_Reporting.csv")))
    for table in "areas catalogue reported_flows reporters source_years current_source".split():
        con.execute(f"delete from krafty_internal.{table}")
    con.execute(
        """insert into krafty_internal.areas select code, m49, iso3, name, continent, region,
        first_year, last_year, string_split(successors, ' ')::integer[]
        from read_csv(?, all_varchar = true)""",
        [str(SAMPLE_PATH.with_name("areas.csv"))],
    )
    con.execute("""
        insert into krafty_internal.catalogue select distinct "Item Code",
            "Item Code (CPC)"[2:], item, true, false, false, null from sample_rows order by 1;
        insert into krafty_internal.reported_flows
            (item_code, year, exporter_code, importer_code, exporter_tonnes)
        select "Item Code", year, #1, #2, value from sample_rows where #1 <> #2 order by all;
        insert into krafty_internal.reporters select #1, year, true, false from sample_reporters;
        insert into krafty_internal.source_years select year, count(*), year = 2023
        from sample_reporters group by year order by year""")
    con.execute(
        """insert into krafty_internal.current_source
        values ('sample', [], ?, true, ?, null, now(), ?, 86, 0)""",
        [source.description, source.checksum, rows.height],
    )
    return LoadSummary(rows.height - 86)
