"""One country's cluster, peers, partners and moves, in words."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.analyses import Analysis
from krafty_lib.warehouse.sql_files import read_sql

MOST_PEERS = 8
MOST_PARTNERS = 5


def tell_story(con: DuckDBPyConnection, analysis: Analysis, country_code: int) -> str | None:
    """None if the country never traded the item in a clustered year."""
    keys = {"item": analysis.item_code, "country": country_code}
    latest = con.execute(read_sql("report/country_latest"), keys).fetchall()
    if not latest:
        return None
    country, year, is_provisional, cluster_id, cluster, confidence, peers, sides = latest[0]
    lines = [
        f"{country}: {analysis.item}, {year}{' (provisional)' if is_provisional else ''}",
        f"  Cluster   {cluster_id}: {cluster} (confidence {confidence:.0%})",
        f"  Peers     {_first_of(peers, MOST_PEERS) or 'none; it stands alone'}",
    ]
    for side, total, unit, partners in sides or ():
        shares = [f"{name} {share:.0%}" for name, share in partners]
        listed = _first_of(shares, MOST_PARTNERS)
        lines.append(f"  {side.title()}s   {total:,.0f} {unit}: {listed}")

    lines.append("  Over the years")
    spells = con.execute(read_sql("report/country_spells"), keys).fetchall()
    for first, last, is_provisional, cluster_id, cluster, change, verdict, reason in spells:
        span = str(first) if first == last else f"{first}-{last}"
        note = f" ({last} is provisional)" if is_provisional else ""
        lines.append(f"    {span:<10} {cluster_id}: {cluster}{note}")
        if change:
            lines.append(f"{'':<15}{change}, {verdict.replace('_', ' ')}. {reason}")
    return "\n".join(lines)


def _first_of(names: Sequence[str], most: int) -> str:
    rest = f"; and {len(names) - most} more" if len(names) > most else ""
    return "; ".join(names[:most]) + rest
