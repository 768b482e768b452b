"""One lasting colour per cluster id."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from krafty_lib.report.rows import Member

# The most distinct come first, since an item with few clusters uses only those.
PALETTE = (
    *("#3766ad", "#d9632b", "#2f8f6f", "#b5345f", "#e9b634", "#74499e", "#5cb8d6", "#8a5a2b"),
    *("#9cc25a", "#ec9bb6", "#16335c", "#7a1f1f", "#14603a", "#b39ddb", "#f3b27a", "#0e7c8c"),
    *("#c85fc0", "#8c8a1f", "#8fd8bf", "#e04a4f", "#a9c4f0", "#4a2553", "#57606c", "#efe07a"),
)
# The crowd of countries that hardly trade is grey, so that it doesn't draw the eye.
QUIET = "#c4c1b8"
QUIET_TRADE_PER_MEMBER = 0.05  # as a fraction of the mean country's trade

# A new id takes an ended cluster's colour when their members overlap this much (Jaccard).
RETURNING_OVERLAP = 0.3


@dataclass(frozen=True)
class Colour:
    fill: str
    ink: str


def cluster_colours(members: Iterable[Member]) -> dict[int, Colour]:
    """Colours in order of appearance, so that a later year never recolours an earlier one.

    Clusters of one year differ while the palette lasts. A colour is used again for a group that
    returns under a new id, and otherwise only after it has rested longest.
    """
    years: dict[int, dict[int, list[Member]]] = defaultdict(lambda: defaultdict(list))
    for member in members:
        years[member.year][member.cluster_id].append(member)

    fills: dict[int, str] = {}
    last_members: dict[str, set[int]] = {fill: set() for fill in (*PALETTE, QUIET)}
    last_year = dict.fromkeys(PALETTE, -1)
    for year, clusters in sorted(years.items()):
        n_countries = sum(map(len, clusters.values()))
        taken = {fills[cluster_id] for cluster_id in clusters if cluster_id in fills}
        # Two ids that shared a colour can't meet, because an id that ends never returns.
        for cluster_id, group in sorted(clusters.items()):
            codes = {member.country_code for member in group}
            if cluster_id not in fills:
                free = [fill for fill in PALETTE if fill not in taken] or list(PALETTE)
                overlap, returning = max((_jaccard(codes, last_members[f]), f) for f in free)
                trade = sum(member.trade_share for member in group) / len(group) * n_countries
                if trade < QUIET_TRADE_PER_MEMBER and QUIET not in taken:
                    fills[cluster_id] = QUIET
                elif overlap >= RETURNING_OVERLAP:
                    fills[cluster_id] = returning
                else:
                    fills[cluster_id] = min(free, key=last_year.__getitem__)
                taken.add(fills[cluster_id])
            last_members[fills[cluster_id]], last_year[fills[cluster_id]] = codes, year
    return {cluster_id: Colour(fill, _ink(fill)) for cluster_id, fill in fills.items()}


def _jaccard(a: set[int], b: set[int]) -> float:
    return len(a & b) / len(a | b)


def _ink(fill: str) -> str:
    """Black or white, whichever has more contrast by WCAG 2's relative luminance."""
    red, green, blue = (((byte / 255 + 0.055) / 1.055) ** 2.4 for byte in bytes.fromhex(fill[1:]))
    return "#000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 else "#fff"
