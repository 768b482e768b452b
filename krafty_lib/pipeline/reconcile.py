"""The reconcile stage: finds a source's silences and errors, and which reporters to believe.

Each item is then settled by these findings just before it is clustered.
"""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.results.routes import judge_reports


@dataclass(frozen=True)
class Reconciled:
    n_suspect_flows: int


def reconcile(con: DuckDBPyConnection) -> Reconciled:
    judge_reports(con)
    (n_suspect,), *_ = con.execute("select count(*) from krafty_internal.suspects").fetchall()
    return Reconciled(n_suspect)
