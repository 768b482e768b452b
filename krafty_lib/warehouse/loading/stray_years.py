"""Leaves out the few flows of a year that the source can't mean, such as one row dated 2032."""

from datetime import UTC, datetime

from duckdb import DuckDBPyConnection

from krafty_lib.text.words import counted
from krafty_lib.warehouse.database.sql_files import read_sql

# Shares of the fullest year's flows. A table of forecasts fills its future years.
STRAY_IN_THE_FUTURE = 0.2
# FAO's thinnest year has a fifth of the flows of its fullest.
STRAY_IN_A_RELEASE = 0.01


def leave_out_stray_years(con: DuckDBPyConnection, *, is_release: bool) -> list[str]:
    """Call before the years and reporters are counted. Returns a sentence for each such year."""
    limits = {"future_share": STRAY_IN_THE_FUTURE, "release_share": STRAY_IN_A_RELEASE}
    facts = {"this_year": datetime.now(UTC).year, "is_release": is_release}
    strays = con.execute(read_sql("releases/stray_years"), limits | facts).fetchall()
    for year, _ in strays:
        for table in ("reported_flows", "unspecified_flows"):
            con.execute(f"delete from krafty_internal.{table} where year = ?", [year])
    return [
        f"Left out {counted(n_flows, 'flow')} dated {year}: too few for a year of this source."
        for year, n_flows in strays
    ]
