"""One lasting colour per cluster id."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from krafty_lib.report.queries.rows import Member

PALETTE = (
    *("#3569b5", "#c24a1a", "#1f8261", "#b52a6b", "#eeb930", "#74499e", "#62c0e0", "#7d5226"),
    *("#a5cc5c", "#f2a0c0", "#14305c", "#801a24", "#1c5230", "#b5a0e8", "#f7a56a", "#0f7a90"),
    *("#c983c9", "#787818", "#86dbc0", "#f07670", "#adc8f5", "#47204f", "#566070"),
)
# The crowd of countries that hardly trade is grey, so that it doesn't draw the eye.
QUIET = "#c4c1b8"
QUIET_TRADE_PER_MEMBER = 0.05  # as a fraction of the mean country's trade

# A new id takes an ended cluster's colour when their members overlap this much (Jaccard).
RETURNING_OVERLAP = 0.3
# Otherwise a colour rests this many years, so that a new cluster isn't taken for an old one.
REST_YEARS = 4


@dataclass(frozen=True)
class Colour:
    fill: str
    ink: str


def cluster_colours(members: Iterable[Member]) -> dict[int, Colour]:
    """Colours in order of appearance, so that a later year never recolours an earlier one.

    Clusters of one year differ while the palette lasts. A group that returns under a new id gets
    its old colour; any other gets the rested colour that is least like those in use.
    """
    years: dict[int, dict[int, list[Member]]] = defaultdict(lambda: defaultdict(list))
    for member in members:
        years[member.year][member.cluster_id].append(member)

    fills: dict[int, str] = {}
    last_members: dict[str, set[int]] = {fill: set() for fill in (*PALETTE, QUIET)}
    last_used = dict.fromkeys(PALETTE, -REST_YEARS - 1)
    for step, (_, clusters) in enumerate(sorted(years.items())):
        n_countries = sum(map(len, clusters.values()))
        taken = {fills[cluster_id] for cluster_id in clusters if cluster_id in fills}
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
                    rested = [f for f in free if step - last_used[f] > REST_YEARS]
                    candidates = rested or [min(free, key=last_used.__getitem__)]
                    fills[cluster_id] = max(candidates, key=partial(_contrast, others=taken))
                taken.add(fills[cluster_id])
            last_members[fills[cluster_id]], last_used[fills[cluster_id]] = codes, step
    return {cluster_id: Colour(fill, _ink(fill)) for cluster_id, fill in fills.items()}


def paired_colours(
    colours: Mapping[int, Colour], later: Collection[int], ended: Collection[int]
) -> dict[int, Colour]:
    """Colours for two years side by side: the later year's by id, and by minus its id each of the
    earlier year's that didn't carry over. One of those changes colour only if a stranger has it.
    """
    paired = {cluster_id: colours[cluster_id] for cluster_id in later}
    for cluster_id in ended:
        fill = colours[cluster_id].fill
        taken = {colour.fill for colour in paired.values()}
        if fill in taken:
            taken |= {colours[other].fill for other in ended}
            fill = max(PALETTE, key=partial(_contrast, others=taken))
        paired[-cluster_id] = Colour(fill, _ink(fill))
    return paired


def _jaccard(a: set[int], b: set[int]) -> float:
    return len(a & b) / len(a | b)


def _contrast(fill: str, others: set[str]) -> float:
    """The distance to the nearest other colour, with channels weighted as the eye weighs them."""
    red, green, blue = bytes.fromhex(fill[1:])
    channels = (bytes.fromhex(other[1:]) for other in others)
    return min(
        (3 * (red - r) ** 2 + 4 * (green - g) ** 2 + 2 * (blue - b) ** 2 for r, g, b in channels),
        default=0,
    )


def _ink(fill: str) -> str:
    """Black or white, whichever has more contrast by WCAG 2's relative luminance."""
    red, green, blue = (((byte / 255 + 0.055) / 1.055) ** 2.4 for byte in bytes.fromhex(fill[1:]))
    return "#000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 else "#fff"
