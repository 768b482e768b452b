"""The facts that an operator checks, as pairs of a label and a text."""

from pathlib import Path

from krafty_lib.warehouse.connection import open_for_reading
from krafty_lib.warehouse.state import StateFolder

MOST_ITEMS_LISTED = 10


def describe_contents(db: Path) -> list[tuple[str, str]]:
    with open_for_reading(db) as con:
        source, release, loaded_at, first, last, is_provisional = con.execute("""
            select source, release_date, loaded_at, min(year), max(year), bool_or(is_provisional)
            from krafty_internal.current_source, krafty_internal.source_years
            group by all
        """).fetchall()[0]
        items = con.execute("""
            select item, item_code, count(year), recipe, unit, reported_by, k, stale_reason
            from analyses left join krafty_internal.fit_years using (item_code)
            group by all
            order by stale_reason nulls last, item
        """).fetchall()

    facts = [
        ("Warehouse", f"{db} ({db.stat().st_size / 1e6:,.0f} MB)"),
        ("Source", source),
        *([("Release", str(release))] if release else []),
        ("Loaded", f"{loaded_at:%Y-%m-%d %H:%M:%S} UTC"),
        ("Years", f"{first} to {last}{' (provisional)' if is_provisional else ''}"),
        ("Items", f"{len(items)} analysed, {sum(bool(row[-1]) for row in items)} stale"),
    ]
    for item, code, n_years, recipe, unit, side, k, stale in items[:MOST_ITEMS_LISTED]:
        settings = f"{recipe} recipe, in {unit}, reported by {side}, K {k or 'at the elbow'}"
        warning = f". STALE: {stale}" if stale else ""
        facts.append((f"  {code}", f"{item}: {n_years} years, {settings}{warning}"))
    if len(items) > MOST_ITEMS_LISTED:
        facts.append(("  The rest", 'krafty sql "from analyses"'))
    return facts


def describe_attempts(db: Path) -> list[tuple[str, str]]:
    state, facts = StateFolder(db), []
    if serving := state.running("serving"):
        facts.append(("Serving", f"{serving.message!r} (UTC), since {serving.at:%F %T} UTC"))
    if running := state.running():
        facts.append(("Refreshing", f"since {running.at:%F %T} UTC"))
    if success := state.last_success():
        facts.append(("Last success", f"{success.at:%F %T} UTC"))
    if failure := state.last_failure():
        facts.append(("Last failure", f"{failure.at:%F %T} UTC. {failure.message}"))
    return facts
