"""The picture of a Markdown report: both years' maps, which need no script."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from krafty_lib.report.pages.assets import world
from krafty_lib.report.pages.colours import PALETTE
from krafty_lib.report.pages.item_page import ItemData
from krafty_lib.report.pages.rendering import render
from krafty_lib.report.queries.change import Change
from krafty_lib.report.queries.columns import rows_of


@dataclass(frozen=True)
class Label:
    name: str
    colour: str


def paired_clusters(data: ItemData, change: Change) -> tuple[dict[int, Label], dict[int, Label]]:
    """Each period's clusters by id, so that one name and one colour mean one cluster in both."""
    rows, heirs = rows_of(data.tables["clusters"]), change.verdicts.heirs
    earlier, later = (
        {r["id"]: Label(r["name"], data.colours[r["id"]]) for r in rows if r["year"] == period.last}
        for period in change.periods
    )
    names, colours = ({getattr(new, key) for new in later.values()} for key in ("name", "colour"))
    in_use = colours | {old.colour for old_id, old in earlier.items() if old_id not in heirs}
    spare = (colour for colour in PALETTE if colour not in in_use)

    def ended(old: Label) -> Label:
        name = f"{old.name} ({change.periods[0].last})" if old.name in names else old.name
        return Label(name, next(spare, old.colour) if old.colour in colours else old.colour)

    return {n: later[heirs[n]] if n in heirs else ended(old) for n, old in earlier.items()}, later


def change_picture(data: ItemData, change: Change) -> str:
    areas = {area["code"]: area for area in rows_of(data.areas)}
    members = defaultdict(list)
    for row in rows_of(data.tables["merged"]):
        members[row["country"]].append(row["member"])

    @cache
    def territory(code: int) -> list[str]:
        if code not in areas:
            return []
        if areas[code]["m49"] in world()["places"]:
            return [areas[code]["m49"]]
        return [
            m49 for part in members[code] + areas[code]["successors"] for m49 in territory(part)
        ]

    maps, assigned = [], data.tables["members"]
    paired = paired_clusters(data, change)
    for period, labels in zip(change.periods, paired, strict=True):
        rows = zip(assigned["year"], assigned["country"], assigned["cluster"], strict=True)
        colours = {code: labels[n].colour for year, code, n in rows if year == period.last}
        silent = change.silent(period)
        # A former state or a group comes first, so that a part with its own trade paints over it.
        codes = sorted({*colours, *silent}, key=lambda code: (-len(territory(code)), code))
        painted = {
            m: (colours.get(code), code in silent) for code in codes for m in territory(code)
        }
        maps.append((data.item.label(period.last), painted))

    legend = list(dict.fromkeys([*paired[1].values(), *paired[0].values()]))
    return render("change.svg", source=data.source, item=data.item, maps=maps, legend=legend)
