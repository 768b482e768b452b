"""The facts that an operator checks, as pairs of a label and a text."""

from pathlib import Path

from krafty_lib.text.words import first_few
from krafty_lib.warehouse.loading.holds import held_items
from krafty_lib.warehouse.opening import open_for_reading
from krafty_lib.warehouse.state.folder import StateFolder
from krafty_lib.warehouse.state.waiting import waiting_release

MOST_ITEMS_LISTED = 10


def describe_contents(db: Path) -> list[tuple[str, str]]:
    with open_for_reading(db) as con:
        source, release, loaded_at, first, last, is_provisional = con.execute("""
            select source, release_date, loaded_at, min(year), max(year), bool_or(is_provisional)
            from krafty_internal.current_source, krafty_internal.source_years
            group by all
        """).fetchall()[0]
        items = con.execute("""
            select
                item, item_code, coalesce(n_years, 0), recipe, unit, reported_by, k,
                case
                    when is_held then '. HELD'
                    when is_retired then '. Retired: the source no longer has it'
                    else coalesce('. STALE: ' || stale_reason, '')
                end as warning,
                is_stale
            from analyses
            left join (
                select item_code, count(*) as n_years from krafty_internal.fit_years group by 1
            ) using (item_code)
            order by warning = '', item
        """).fetchall()
        held = list(held_items(con).values())

    facts = [
        ("Warehouse", f"{db} ({db.stat().st_size / 1e6:,.0f} MB)"),
        ("Source", source),
        *([("Release", str(release))] if release else []),
        ("Loaded", f"{loaded_at:%Y-%m-%d %H:%M:%S} UTC"),
        ("Years", f"{first} to {last}{' (provisional)' if is_provisional else ''}"),
        ("Items", f"{len(items)} analysed, {sum(row[-1] for row in items)} stale"),
    ]
    for item, code, n_years, recipe, unit, side, k, warning, _ in items[:MOST_ITEMS_LISTED]:
        settings = f"{recipe} recipe, in {unit}, reported by {side}, K {k or 'at the elbow'}"
        facts.append((f"  {code}", f"{item}: {n_years} years, {settings}{warning}"))
    if len(items) > MOST_ITEMS_LISTED:
        facts.append(("  The rest", 'krafty sql "from analyses"'))
    facts += [("Held", change) for change in first_few(held, MOST_ITEMS_LISTED)]
    if waiting := waiting_release(StateFolder(db)):
        why = "is held" if waiting.changes else "was rolled back"
        facts.append(("Kept out", f"{waiting.description} {why}; `krafty accept` lets it in."))
        facts += [("Held", change) for change in first_few(waiting.changes, MOST_ITEMS_LISTED)]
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
