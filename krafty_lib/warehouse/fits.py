"""Stores and removes an item's fits. Callers hold the transaction."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from krafty_lib.trade.results import CrossYearFit, YearFit
from krafty_lib.warehouse.cluster_ids import Match, lasting_ids
from krafty_lib.warehouse.history import Why, archive_assignments, delete_history
from krafty_lib.warehouse.sql_files import read_sql

# Each table of successive years' changes, and the macro that fills it.
CHANGE_TABLES = {
    "successive_country_changes": "judge_countries",
    "successive_cluster_changes": "cluster_events",
}
_YEAR_TABLES = ("fit_years", "fit_countries", "fit_clusters", "fit_screes")
_PAIR_TABLES = ("fit_cross_years", *CHANGE_TABLES)


def fitted_digests(con: DuckDBPyConnection, item_code: int) -> dict[int, str]:
    """The digest that each stored fit was given, by year in rising order."""
    query = "select year, digest from krafty_internal.fit_years where item_code = ? order by year"
    return dict(con.execute(query, [item_code]).fetchall())


def store_fits(
    con: DuckDBPyConnection, item_code: int, fits: Sequence[tuple[str, YearFit]], run_id: int
) -> None:
    """Store new or revised years, each with its digest. What they replace goes to the history."""
    if not fits:
        return
    fits = sorted(fits, key=lambda entry: entry[1].year)
    year_fits = [fit for _, fit in fits]
    ids = _give_ids(con, item_code, year_fits)
    _take_down(con, item_code, [fit.year for fit in year_fits], run_id, "refitted")

    years = [
        {"year": fit.year, "run_id": run_id, "digest": digest, "note": fit.note}
        for digest, fit in fits
    ]
    _insert(con, "fit_years", item_code, pa.Table.from_pylist(years))
    _insert(con, "fit_countries", item_code, _country_rows(year_fits, ids))
    _insert(con, "fit_clusters", item_code, _cluster_rows(year_fits, ids))
    _insert(con, "fit_screes", item_code, _scree_rows(year_fits))


def remove_years(
    con: DuckDBPyConnection, item_code: int, years: Sequence[int], run_id: int
) -> None:
    """Take down years that the source no longer has."""
    _take_down(con, item_code, years, run_id, "year_removed")


def retire_fits(con: DuckDBPyConnection, item_code: int, run_id: int) -> None:
    """Take down every year for new settings. Later fits match nothing, so their ids are new."""
    _take_down(con, item_code, list(fitted_digests(con, item_code)), run_id, "new_settings")


def delete_fits(con: DuckDBPyConnection, item_code: int) -> None:
    """Remove the item's fits, changes and history."""
    _delete_years(con, item_code, list(fitted_digests(con, item_code)))
    delete_history(con, item_code)


def store_cross_year(con: DuckDBPyConnection, item_code: int, fits: Sequence[CrossYearFit]) -> None:
    """Store cross-year analyses in place of any of the same years and side."""
    for fit in fits:
        con.execute(
            "delete from krafty_internal.fit_cross_years "
            "where item_code = ? and from_year = ? and to_year = ? and side = ?",
            [item_code, fit.from_year, fit.to_year, fit.side],
        )
        n_countries = len(fit.countries)
        columns = {
            "from_year": np.full(n_countries, fit.from_year),
            "to_year": np.full(n_countries, fit.to_year),
            "side": [fit.side] * n_countries,
            "country_code": fit.countries,
            "from_view_cluster": fit.from_labels + 1,
            "to_view_cluster": fit.to_labels + 1,
            "krafty_cluster": fit.krafty_labels + 1,
            "mase_cluster": fit.mase_labels + 1,
        }
        _insert(con, "fit_cross_years", item_code, pa.table(columns))


def _give_ids(
    con: DuckDBPyConnection, item_code: int, fits: Sequence[YearFit]
) -> dict[int, list[int]]:
    """Each year's lasting ids, in the order of its `clusters`."""
    stand_ins = {fit.year: [-1 - label for label in range(len(fit.clusters))] for fit in fits}
    with _registered(con, "arriving_countries", _country_rows(fits, stand_ins)):
        matches = con.execute(read_sql("clusters/id_matches"), {"item_code": item_code}).fetchall()
    published = con.execute(
        "select year, list(cluster_id) from krafty_internal.fit_clusters "
        "where item_code = ? group by year",
        [item_code],
    ).fetchall()
    issued = con.execute(
        "delete from krafty_internal.issued_cluster_ids where item_code = ? "
        "returning last_cluster_id",
        [item_code],
    ).fetchall()

    unused_ids = count(issued[0][0] + 1 if issued else 1)
    ids = lasting_ids(dict(published) | stand_ins, [Match(*row) for row in matches], unused_ids)
    con.execute(
        "insert into krafty_internal.issued_cluster_ids values (?, ?)",
        [item_code, next(unused_ids) - 1],
    )
    return {year: [ids[year, each] for each in stand_ins[year]] for year in stand_ins}


def _country_rows(fits: Sequence[YearFit], ids: dict[int, list[int]]) -> pa.Table:
    return pa.concat_tables(
        pa.table(
            {
                "year": np.full(len(fit.countries), fit.year),
                "country_code": fit.countries,
                "cluster_id": np.take(ids[fit.year], fit.labels),
                "export_cluster": fit.export_labels + 1,
                "export_cluster_name": [fit.export_names[each] for each in fit.export_labels],
                "import_cluster": fit.import_labels + 1,
                "import_cluster_name": [fit.import_names[each] for each in fit.import_labels],
                "is_in_export_bloc": _is_in_bloc(fit, fit.is_in_export_bloc),
                "is_in_import_bloc": _is_in_bloc(fit, fit.is_in_import_bloc),
                "confidence": fit.confidence,
                "fastmap_x": fit.coordinates[:, 0],
                "fastmap_y": fit.coordinates[:, 1],
            }
        )
        for fit in fits
    ).combine_chunks()


def _is_in_bloc(fit: YearFit, flags: NDArray[np.bool_] | None) -> NDArray[np.bool_]:
    """A recipe with no "few" state places everyone by partners."""
    return np.ones(len(fit.countries), dtype=bool) if flags is None else flags


def _cluster_rows(fits: Sequence[YearFit], ids: dict[int, list[int]]) -> pa.Table:
    return pa.Table.from_pylist(
        [
            {
                "year": fit.year,
                "cluster_id": cluster_id,
                "cluster_name": cluster.name,
                "typical_country_code": cluster.typical_country_code,
                "stability": cluster.stability,
            }
            for fit in fits
            for cluster_id, cluster in zip(ids[fit.year], fit.clusters, strict=True)
        ]
    )


def _scree_rows(fits: Sequence[YearFit]) -> pa.Table:
    return pa.Table.from_pylist(
        [
            {
                "year": fit.year,
                "matrix": scree.matrix,
                "rank": rank,
                "singular_value": value,
                "is_elbow": rank == scree.elbow,
            }
            for fit in fits
            for scree in fit.screes
            for rank, value in enumerate(scree.singular_values, start=1)
        ]
    )


def _take_down(
    con: DuckDBPyConnection, item_code: int, years: Sequence[int], run_id: int, why: Why
) -> None:
    stored = sorted(fitted_digests(con, item_code).keys() & set(years))
    if stored:
        archive_assignments(con, item_code, stored, run_id, why)
        _delete_years(con, item_code, stored)


def _delete_years(con: DuckDBPyConnection, item_code: int, years: list[int]) -> None:
    for table in _YEAR_TABLES:
        con.execute(
            f"delete from krafty_internal.{table} where item_code = ? and list_contains(?, year)",
            [item_code, years],
        )
    for table in _PAIR_TABLES:
        con.execute(
            f"delete from krafty_internal.{table} "
            "where item_code = ? and list_has_any(?, [from_year, to_year])",
            [item_code, years],
        )


def _insert(con: DuckDBPyConnection, table: str, item_code: int, rows: pa.Table) -> None:
    if rows.num_rows:
        with _registered(con, "arriving_rows", rows):
            con.execute(
                f"insert into krafty_internal.{table} by name "
                "select ? as item_code, * from arriving_rows",
                [item_code],
            )


@contextmanager
def _registered(con: DuckDBPyConnection, name: str, rows: pa.Table) -> Iterator[None]:
    con.register(name, rows)
    yield
    # Not in a `finally`: in an aborted transaction this fails too, and would hide the cause.
    con.unregister(name)


def store_fit(con: DuckDBPyConnection, fit: Any, run_id: int) -> None:
    if fit.has_new_settings:
        retire_fits(con, fit.item_code, run_id)
    gone = fitted_digests(con, fit.item_code).keys() - set(fit.years)
    remove_years(con, fit.item_code, sorted(gone), run_id)
    store_fits(con, fit.item_code, fit.fitted, run_id)
