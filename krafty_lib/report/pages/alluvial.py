"""Lays out the alluvial diagram. Heights count countries, as fractions of the chart."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any

from krafty_lib.report.queries.history import History
from krafty_lib.words import counted, listed

# Between bars: room for the label of a cluster of one country, while that leaves half for the bars.
GAP = 0.024
MOST_GAPS = 0.5

Bands = dict[tuple[int, int], list[int]]


def alluvial(history: History, years: Sequence[int]) -> dict[str, Any]:
    bands = [_bands(history, *pair) for pair in pairwise(years)]
    orders = _orders(history, years, bands)
    most_clusters = max(map(len, orders))
    gap = min(GAP, MOST_GAPS / most_clusters)
    unit = min(
        (1 - gap * len(order)) / len(history.members[year])
        for year, order in zip(years, orders, strict=True)
    )

    nodes = []
    tops: dict[tuple[int, int], float] = {}
    for column, (year, order) in enumerate(zip(years, orders, strict=True)):
        # Each column fills the height, so that a year with fewer countries has wider gaps.
        spacing = (1 - unit * len(history.members[year])) / len(order)
        top = spacing / 2
        for cluster in (history.clusters[year][cluster_id] for cluster_id in order):
            size = unit * cluster.n_countries
            tops[column, cluster.cluster_id] = top
            countries = counted(cluster.n_countries, "country", "countries")
            nodes.append(
                {
                    "column": column,
                    "year": year,
                    "cluster": cluster.cluster_id,
                    "group": history.group(year, cluster.cluster_id),
                    "name": cluster.name,
                    "isFirst": (column - 1, cluster.cluster_id) not in tops,
                    "top": round(top, 4),
                    "size": round(size, 4),
                    "tip": f"Cluster {cluster.cluster_id} in {year}\n{cluster.name}\n{countries}",
                }
            )
            top += size + spacing

    ribbons = []
    for column, between in enumerate(bands):
        left: Counter[int] = Counter()
        arrived: Counter[int] = Counter()
        for old, new in sorted(between, key=lambda b: (tops[column, b[0]], tops[column + 1, b[1]])):
            codes = between[old, new]
            ribbons.append(
                {
                    "column": column,
                    "cluster": old,
                    "to": new,
                    "group": history.group(years[column], old),
                    "codes": codes,
                    "start": round(tops[column, old] + unit * left[old], 4),
                    "end": round(tops[column + 1, new] + unit * arrived[new], 4),
                    "size": round(unit * len(codes), 4),
                    "tip": f"Cluster {old} in {years[column]} → {new} in {years[column + 1]}\n"
                    + listed(map(history.name, codes), most=8),
                }
            )
            left[old] += len(codes)
            arrived[new] += len(codes)

    columns = [
        {"year": year, "label": f"{year}*" if year in history.item.provisional_years else str(year)}
        for year in years
    ]
    most_countries = max(len(history.members[year]) for year in years)
    return {"columns": columns, "mostCountries": most_countries, "nodes": nodes, "ribbons": ribbons}


def _bands(history: History, earlier: int, later: int) -> Bands:
    bands = defaultdict(list)
    for code, member in history.members[later].items():
        if before := history.members[earlier].get(code):
            bands[before.cluster_id, member.cluster_id].append(code)
    return bands


def _orders(history: History, years: Sequence[int], bands: Sequence[Bands]) -> list[list[int]]:
    """Each year's clusters from top to bottom, so that few ribbons cross.

    The last year runs from sellers to buyers to small traders. Going back, a cluster that lasts
    keeps its place, and one that ends lies where its members go.
    """
    last = sorted(
        history.clusters[years[-1]].values(),
        key=lambda c: (c.export_share < c.import_share / 2, -c.export_share - c.import_share),
    )
    orders = [[cluster.cluster_id for cluster in last]]
    for year, between in zip(reversed(years[:-1]), reversed(bands), strict=True):
        later = {cluster_id: place for place, cluster_id in enumerate(orders[0])}
        targets: dict[int, list[int]] = defaultdict(list)
        for (old, new), codes in between.items():
            targets[old] += [later[new]] * len(codes)
        places = {
            cluster_id: later.get(cluster_id, fmean(targets[cluster_id] or [len(later)]))
            for cluster_id in history.clusters[year]
        }
        orders.insert(0, sorted(places, key=places.__getitem__))
    return orders
