"""The paper's cross-year analyses: one side's views of two years, clustered jointly."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import Literal

import numpy as np

from krafty_lib.errors import KraftyError
from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.method.tracking.tracker import KraftyTracker
from krafty_lib.trade.default import SideTracker, weights_of
from krafty_lib.trade.matrix import Recipe, TradeMatrix
from krafty_lib.trade.names import by_trade
from krafty_lib.trade.results import CrossYearFit, Side
from krafty_lib.trade.views import ViewBuilder

SIDES: tuple[Side, Side] = ("export", "import")

# A side's labels in the two years, and its joint labels by KRAFTY and by MASE.
Labelings = tuple[Ints, Ints, Ints, Ints]


def fit_across_years(
    matrices: Sequence[TradeMatrix], years: tuple[int, int], recipe: Recipe
) -> list[CrossYearFit]:
    """Cluster exports in one of `years` with exports in the other, and then imports.

    `matrices` are all of the item's years. K is always at the elbow: `recipe.k` is about a year's
    own clusters.
    """
    by_year = {matrix.year: matrix for matrix in matrices}
    a, b = by_year[years[0]], by_year[years[1]]
    both = np.intersect1d(a.countries, b.countries)
    if not both.size:
        raise KraftyError(f"No country trades this item in both {a.year} and {b.year}.")
    if recipe.name == "paper":
        found = _by_the_paper(_among(a, both), _among(b, both), recipe.seed)
    else:
        found = _by_default([each for each in matrices if each.year <= max(years)], years, both)
    return [
        CrossYearFit(side, a.year, b.year, both, *labelings)
        for side, labelings in zip(SIDES, found, strict=True)
    ]


def _by_default(
    matrices: Sequence[TradeMatrix], years: tuple[int, int], both: Ints
) -> Iterator[Labelings]:
    """Each year's labels are the published ones, which were found among all of its countries."""
    history = list(map(ViewBuilder(matrices).add, matrices))
    for side in SIDES:
        tracker, labels, views, sizes = SideTracker(side), {}, [], np.zeros(len(both))
        for year in history:
            profiles = year.sales if side == "export" else year.purchases
            ids, _ = tracker.update(profiles, year.matrix)
            if year.matrix.year in years:
                rows = np.searchsorted(year.matrix.countries, both)
                trade = _trade(year.matrix, side)
                labels[year.matrix.year] = by_trade(ids, trade)[rows]
                view = year.export_view if side == "export" else year.import_view
                views.append((view * (trade > 0)[:, None])[rows])
                sizes += year.sizes[rows]
        krafty, mase = _join(views, sizes, "khatri-rao"), _join(views, sizes, "mase")
        yield labels[years[0]], labels[years[1]], krafty, mase


def _join(views: Sequence[Floats], sizes: Floats, joint: Literal["khatri-rao", "mase"]) -> Ints:
    """Those that trade on the side in only the first year, only the second or neither are apart."""
    in_first, in_second = (view.any(axis=1) for view in views)
    ids = np.select([in_first, in_second], [-1, -2])
    active = in_first & in_second
    if active.any():
        tracker = KraftyTracker(likeness="inner", joint=joint)
        weights = weights_of(sizes[active])
        ids[active] = tracker.update([view[active] for view in views], sample_weight=weights).ids
    return by_trade(ids, sizes)


def _by_the_paper(a: TradeMatrix, b: TradeMatrix, seed: int) -> Iterator[Labelings]:
    from krafty_lib.trade.paper import join, spectral_views

    for side, old, new in zip(SIDES, spectral_views(a, seed), spectral_views(b, seed), strict=True):
        before, after = _trade(a, side), _trade(b, side)
        yield (
            by_trade(old.labels, before),
            by_trade(new.labels, after),
            by_trade(join("joint", old, new)[0], before + after),
            by_trade(join("mase", old, new)[0], before + after),
        )


def _trade(matrix: TradeMatrix, side: Side) -> Floats:
    totals: Floats = matrix.to_dense().sum(axis=1 if side == "export" else 0)
    return totals


def _among(matrix: TradeMatrix, countries: Ints) -> TradeMatrix:
    """The routes between `countries`, some of which may then have none."""
    is_kept = np.isin(matrix.countries, countries)
    routes = is_kept[matrix.exporters] & is_kept[matrix.importers]
    if not routes.any():
        raise KraftyError(
            f"The countries that trade in both years had no trade with each other in "
            f"{matrix.year}, and the paper's recipe uses no other."
        )
    position = np.cumsum(is_kept) - 1
    return replace(
        matrix,
        countries=countries,
        traders=tuple(compress(matrix.traders, is_kept)),
        exporters=position[matrix.exporters[routes]],
        importers=position[matrix.importers[routes]],
        amounts=matrix.amounts[routes],
    )
