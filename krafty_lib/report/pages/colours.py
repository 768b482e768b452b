"""One lasting colour per cluster id."""

from collections import defaultdict

from krafty_lib.report.queries.columns import Columns

# Mid tones, which show on a light page and a dark one. The first differ most from each other.
PALETTE = (
    *("#3b75c4", "#e8833a", "#2f9e77", "#d1495b", "#8e6bbf", "#e9c046", "#56bcd9", "#96643a"),
    *("#9cc95a", "#ee9fc0", "#17727f", "#b5388f", "#8a8f2a", "#b9a8ec", "#f6c39b", "#86d8bd"),
    *("#4a4f9e", "#9c3424", "#a9c6f0", "#44753a", "#d17fd6", "#c4ad7a", "#f2867c", "#6f8696"),
)


def cluster_colours(clusters: Columns) -> dict[int, str]:
    """Colours in order of appearance, so that a later year never recolours an earlier one.

    A new cluster takes the colour that has rested longest, so that it isn't taken for an old one.
    Clusters of one year differ while the palette lasts.
    """
    ids_by_year: dict[int, list[int]] = defaultdict(list)
    for year, cluster_id in zip(clusters["year"], clusters["id"], strict=True):
        ids_by_year[year].append(cluster_id)

    colours: dict[int, str] = {}
    longest_rested = list(PALETTE)
    for _, ids in sorted(ids_by_year.items()):
        for cluster_id in sorted(ids, key=lambda one: one not in colours):
            colour = colours.setdefault(cluster_id, longest_rested[0])
            longest_rested.remove(colour)
            longest_rested.append(colour)
    return colours
