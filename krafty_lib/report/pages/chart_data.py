"""The data behind the charts that both kinds of page draw; assets/charts.js reads it."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from krafty_lib.report.findings.wording import percent
from krafty_lib.report.pages.alluvial import alluvial
from krafty_lib.report.pages.geography import is_on_map, map_frame, place
from krafty_lib.report.queries.history import History
from krafty_lib.report.queries.rows import Member
from krafty_lib.words import listed


def chart_data(history: History, years: Sequence[int]) -> dict[str, Any]:
    codes = sorted({code for year in years for code in history.members[year]})
    return map_frame() | {
        "places": {code: place(history.areas[code], history.areas) for code in codes},
        "colours": {group: asdict(colour) for group, colour in history.colours.items()},
        "alluvial": alluvial(history, years),
        "years": {
            year: {
                "label": history.item.label(year),
                "clusters": {c.cluster_id: c.name for c in history.clusters[year].values()},
                "members": [_member(history, member) for member in history.members[year].values()],
            }
            for year in years
        },
    }


def off_the_map(history: History, year: int) -> list[Member]:
    members = history.members[year].items()
    return [member for code, member in members if not is_on_map(history.areas[code], history.areas)]


def _member(history: History, member: Member) -> dict[str, Any]:
    sides = (
        ("Exports", member.exports, member.top_buyer_share, "to", member.top_buyer_code),
        ("Imports", member.imports, member.top_supplier_share, "from", member.top_supplier_code),
    )
    lines = [
        f"{side} {history.amount(amount)}, {percent(share)} {way} {history.mention(partner)}"
        for side, amount, share, way, partner in sides
        if partner is not None
    ]
    lines.append(f"Confidence in its cluster: {member.confidence:.0%}")
    silences = history.silences[member.year]
    silent_sides = [f"{s.side}s" for s in silences if s.country_code == member.country_code]
    if silent_sides:
        lines.append(f"It did not report its {listed(silent_sides)}")
    if member.is_likely_hub:
        lines.append("A likely re-export hub")
    return {
        "code": member.country_code,
        "cluster": member.cluster_id,
        "group": history.group(member.year, member.cluster_id),
        "isSilent": bool(silent_sides),
        "share": round(member.trade_share, 6),
        "x": round(member.fastmap_x, 4),
        "y": round(member.fastmap_y, 4),
        "details": "\n".join(lines),
    }
