"""Reads, stores and removes an item's fits. Callers hold the transaction."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from duckdb import DuckDBPyConnection

from krafty_lib.trade.matrix import METHOD_VERSION
from krafty_lib.trade.results import CrossYearFit, ItemFit, PublishedIds, YearFit
from krafty_lib.warehouse.database.sql_files import read_sql

# Some rows of a table, by column. A single value stands for all of them.
NewRows: TypeAlias = Mapping[str, Any]
Why = Literal["refitted", "year_removed", "new_settings", "new_method"]

_YEAR_TABLES = ("fit_years", "fit_countries", "fit_clusters", "fit_screes")


def fitted_digests(con: DuckDBPyConnection, item_code: int) -> dict[int, str]:
    """The digest that each stored fit was given, by year in rising order."""
    query = "select year, digest from krafty_internal.fit_years where item_code = ? order by year"
    return dict(con.execute(query, [item_code]).fetchall())


def method_version(con: DuckDBPyConnection, item_code: int) -> int:
    """The version of the method that made the item's fits, of which there must be some."""
    query = "select min(method_version) from krafty_internal.fit_years where item_code = ?"
    return int(con.execute(query, [item_code]).fetchall()[0][0])


def published_ids(con: DuckDBPyConnection, item_code: int) -> PublishedIds:
    query = """
        select year, list([country_code, cluster_id] order by country_code)
        from krafty_internal.fit_countries where item_code = ? group by year order by year
    """
    return {year: dict(pairs) for year, pairs in con.execute(query, [item_code]).fetchall()}


def first_free_id(con: DuckDBPyConnection, item_code: int) -> int:
    query = "select last_cluster_id from krafty_internal.issued_cluster_ids where item_code = ?"
    issued = con.execute(query, [item_code]).fetchall()
    return int(issued[0][0]) + 1 if issued else 1


def compared_years(con: DuckDBPyConnection, item_code: int) -> tuple[tuple[int, int], ...]:
    query = """
        select distinct from_year, to_year from krafty_internal.fit_cross_years
        where item_code = ? order by all
    """
    return tuple(con.execute(query, [item_code]).fetchall())


def store_fit(con: DuckDBPyConnection, fit: ItemFit, run_id: int) -> None:
    """Store the item's new and revised years. What they replace goes to the history."""
    code = fit.item_code
    stored = fitted_digests(con, code).keys()
    if fit.has_new_settings or fit.is_new_method:
        retire_fits(con, code, run_id, "new_method" if fit.is_new_method else "new_settings")
    else:
        _take_down(con, code, stored - set(fit.published_years), run_id, "year_removed")
        _take_down(con, code, stored & set(fit.outdated_years), run_id, "refitted")
    if not fit.outdated_years:
        return

    def year_row(year: YearFit) -> NewRows:
        made = {"run_id": run_id, "method_version": METHOD_VERSION}
        return {**made, "digest": [fit.digests[year.year]], "note": [year.note]}

    outdated = [year for year in fit.years if year.year in fit.outdated_years]
    row_makers = year_row, _country_rows, _cluster_rows, _scree_rows
    for table, rows_of in zip(_YEAR_TABLES, row_makers, strict=True):
        _insert(con, table, code, [{"year": year.year, **rows_of(year)} for year in outdated])
    store_cross_year(con, code, fit.cross_years)
    con.execute(
        """
        merge into krafty_internal.issued_cluster_ids as issued
        using (values (?, ?)) as used (item_code, last_cluster_id) using (item_code)
        when matched then update
            set last_cluster_id = greatest(issued.last_cluster_id, used.last_cluster_id)
        when not matched then insert
        """,
        [code, max(cluster.id for year in fit.years for cluster in year.clusters)],
    )


def retire_fits(
    con: DuckDBPyConnection, item_code: int, run_id: int, why: Why = "new_settings"
) -> None:
    """Take down every year. Later fits have no ids to take over, so theirs are new."""
    _take_down(con, item_code, fitted_digests(con, item_code), run_id, why)


def delete_fits(con: DuckDBPyConnection, item_code: int) -> None:
    """Remove the item's fits and their history."""
    _delete_years(con, item_code, list(fitted_digests(con, item_code)))
    con.execute("delete from krafty_internal.past_assignments where item_code = ?", [item_code])


def store_cross_year(con: DuckDBPyConnection, item_code: int, fits: Sequence[CrossYearFit]) -> None:
    """Store cross-year analyses in place of any of the same years and side."""
    for fit in fits:
        con.execute(
            "delete from krafty_internal.fit_cross_years "
            "where item_code = ? and from_year = ? and to_year = ? and side = ?",
            [item_code, fit.from_year, fit.to_year, fit.side],
        )
        rows = {
            "from_year": fit.from_year,
            "to_year": fit.to_year,
            "side": [fit.side] * len(fit.countries),
            "country_code": fit.countries,
            "from_view_cluster": fit.from_labels + 1,
            "to_view_cluster": fit.to_labels + 1,
            "krafty_cluster": fit.krafty_labels + 1,
            "mase_cluster": fit.mase_labels + 1,
        }
        _insert(con, "fit_cross_years", item_code, [rows])


def _country_rows(fit: YearFit) -> NewRows:
    return {
        "country_code": fit.countries,
        "cluster_id": fit.ids,
        "export_cluster": fit.export_labels + 1,
        "export_cluster_name": np.array(fit.export_names, dtype=object)[fit.export_labels],
        "import_cluster": fit.import_labels + 1,
        "import_cluster_name": np.array(fit.import_names, dtype=object)[fit.import_labels],
        "confidence": fit.confidence,
        "fits_name": fit.fits_name,
        "fastmap_x": fit.coordinates[:, 0],
        "fastmap_y": fit.coordinates[:, 1],
    }


def _cluster_rows(fit: YearFit) -> NewRows:
    return {
        "cluster_id": [cluster.id for cluster in fit.clusters],
        "cluster_name": [cluster.name for cluster in fit.clusters],
        "typical_country_code": [cluster.typical_country_code for cluster in fit.clusters],
        "stability": [cluster.stability for cluster in fit.clusters],
        "is_mixed": [cluster.claim.is_mixed for cluster in fit.clusters],
    }


def _scree_rows(fit: YearFit) -> NewRows:
    lengths = [len(scree.singular_values) for scree in fit.screes]
    ranks = np.concatenate([np.arange(length) + 1 for length in lengths])
    return {
        "matrix": np.array([scree.matrix for scree in fit.screes], dtype=object).repeat(lengths),
        "rank": ranks,
        "singular_value": np.concatenate([scree.singular_values for scree in fit.screes]),
        "is_elbow": ranks == np.repeat([scree.elbow for scree in fit.screes], lengths),
    }


def _take_down(
    con: DuckDBPyConnection, item_code: int, years: Iterable[int], run_id: int, why: Why
) -> None:
    if listed := sorted(years):
        taken = {"item_code": item_code, "years": listed, "run_id": run_id, "why": why}
        con.execute(read_sql("runs/archive_assignments"), taken)
        _delete_years(con, item_code, listed)


def _delete_years(con: DuckDBPyConnection, item_code: int, years: list[int]) -> None:
    for table in _YEAR_TABLES:
        con.execute(
            f"delete from krafty_internal.{table} where item_code = ? and list_contains(?, year)",
            [item_code, years],
        )
    con.execute(
        "delete from krafty_internal.fit_cross_years "
        "where item_code = ? and list_has_any(?, [from_year, to_year])",
        [item_code, years],
    )


def _insert(con: DuckDBPyConnection, table: str, item_code: int, parts: Sequence[NewRows]) -> None:
    columns = zip(
        *(np.broadcast_arrays(*map(_array, part.values())) for part in parts), strict=True
    )
    con.register("arriving_rows", dict(zip(parts[0], map(np.concatenate, columns), strict=True)))
    con.execute(
        f"insert into krafty_internal.{table} by name select ? as item_code, * from arriving_rows",
        [item_code],
    )
    # Not in a `finally`: in an aborted transaction this fails too, and would hide the cause.
    con.unregister("arriving_rows")


def _array(values: Any) -> Any:
    array = np.asarray(values)
    return array.astype(object) if array.dtype.kind == "U" else array
