"""One lasting colour for each cluster that carries much of the trade in some year."""

from collections import defaultdict

from krafty_lib.report.queries.columns import PageTable, rows_of

# Mid tones, which show on a light page and a dark one. The first differ most from each other.
PALETTE = (
    *("#3b75c4", "#e8833a", "#2f9e77", "#d1495b", "#8e6bbf", "#e9c046", "#56bcd9", "#96643a"),
    *("#9cc95a", "#ee9fc0", "#17727f", "#b5388f", "#8a8f2a", "#4a4f9e", "#f6c39b", "#86d8bd"),
    *("#9c3424", "#b9a8ec", "#44753a", "#d17fd6", "#f2867c"),
)
# A colour is free again after this long, which is more than lies between 2010 and 2023.
YEARS_OF_REST = 15


def cluster_colours(clusters: PageTable) -> dict[int, str]:
    """Colours by id. The latest year's clusters choose first, in their order.

    Each takes the first free colour, or else the one that is used furthest away in time.
    """
    years_of: dict[int, list[int]] = defaultdict(list)
    for row in sorted(rows_of(clusters), key=lambda row: -row["year"]):
        if row["is_main"]:
            years_of[row["id"]].append(row["year"])

    in_use: dict[str, set[int]] = {colour: set() for colour in PALETTE}
    colours = {}
    for cluster_id, years in years_of.items():
        colours[cluster_id] = _furthest(in_use, years)
        in_use[colours[cluster_id]].update(years)
    return colours


def _furthest(in_use: dict[str, set[int]], years: list[int]) -> str:
    def distance(colour: str) -> int:
        return min([YEARS_OF_REST, *(abs(a - b) for a in in_use[colour] for b in years)])

    return max(in_use, key=distance)
