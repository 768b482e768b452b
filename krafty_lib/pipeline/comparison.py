"""Compares two years of the items in a warehouse, and adds the paper's cross-year analyses."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.pipeline.run import Run
from krafty_lib.warehouse import fits
from krafty_lib.warehouse.analyses import Analysis
from krafty_lib.warehouse.lookup import named_or_all_analyses
from krafty_lib.warehouse.matrices import read_matrices


def items_to_compare(
    con: DuckDBPyConnection, items: Sequence[str], years: tuple[int, int]
) -> list[Analysis]:
    """The named items, or else all that have both years; raises unless they can be compared."""
    if years[0] == years[1]:
        raise KraftyError("Give two different years.")
    candidates = named_or_all_analyses(con, items)
    obstacles = {analysis: _obstacle(con, analysis, years) for analysis in candidates}
    ready = [analysis for analysis, obstacle in obstacles.items() if obstacle is None]
    if not ready or (items and len(ready) < len(candidates)):
        raise KraftyError(next(filter(None, obstacles.values())))
    return ready


def add_cross_year_clusters(run: Run, chosen: Sequence[Analysis], years: tuple[int, int]) -> None:
    from krafty_lib.trade.fit import fit_across_years

    con = run.edit.begin()
    for analysis in chosen:
        earlier, later = read_matrices(con, analysis.item_code, years)
        joint = fit_across_years(earlier, later, analysis.recipe)
        fits.store_cross_year(con, analysis.item_code, joint)
        run.n_items += 1


def _obstacle(con: DuckDBPyConnection, analysis: Analysis, years: tuple[int, int]) -> str | None:
    code = analysis.item_code
    query = "select stale_reason from analyses where item_code = ?"
    if reason := con.execute(query, [code]).fetchall()[0][0]:
        return f"{analysis.item} is stale. {reason} Run `krafty refresh` first."
    fitted = fits.fitted_digests(con, code)
    missing = [year for year in years if year not in fitted]
    if not missing:
        return None
    query = "select list(distinct year order by year) from export_view where item_code = ?"
    traded = con.execute(query, [code]).fetchall()[0][0]
    if absent := [year for year in missing if year not in traded]:
        return (
            f"The source has no trade in {analysis.item} for {absent[0]}; "
            f"it runs from {traded[0]} to {traded[-1]}."
        )
    listed = ",".join(map(str, missing))
    return (
        f"{analysis.item} isn't clustered for {listed}. "
        f"Add it with `krafty refresh --item {code} --years {listed}`."
    )
