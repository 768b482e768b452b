"""Each recipe's way from two sides' flows to two views and their joint clusters."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from krafty_lib.errors import KraftyError
from krafty_lib.trade.blocs import fit_blocs
from krafty_lib.trade.joint import Joint, join_sides, join_years
from krafty_lib.trade.matrix import Recipe, TradeMatrix
from krafty_lib.trade.paper import fit_spectral_views, join_spectral_views
from krafty_lib.trade.results import CrossYearFit
from krafty_lib.trade.sides import SideFlows, View, by_trade

V = TypeVar("V", bound=View)


def cluster_year(matrix: TradeMatrix, recipe: Recipe) -> tuple[View, View, Joint]:
    """The export view, the import view and their joint clusters."""
    sides = SideFlows.both_sides(matrix)
    if recipe.name == "paper":
        first, second = _with_room(partial(fit_spectral_views, *sides, recipe.seed), recipe.k)
        return first, second, join_spectral_views(first, second, recipe.k)
    exports, imports = _with_room(partial(fit_blocs, *sides), recipe.k)
    return exports, imports, join_sides(exports, imports, recipe.k)


def cluster_two_years(
    a: TradeMatrix, b: TradeMatrix, both: NDArray[np.int64], recipe: Recipe
) -> Iterator[CrossYearFit]:
    """The export views of two years joined on the countries `both`, then the import views."""
    # The paper fits its views on those countries only. Blocs are fitted on all of a year's, so
    # that they are the ones published for it.
    if recipe.name == "paper":
        a, b = _among(a, both), _among(b, both)
    in_a, in_b = np.searchsorted(a.countries, both), np.searchsorted(b.countries, both)
    sides_a, sides_b = SideFlows.both_sides(a), SideFlows.both_sides(b)

    def described(old: View, new: View, joint: Joint) -> CrossYearFit:
        sizes = old.flows.sizes[in_a] + new.flows.sizes[in_b]
        return CrossYearFit(
            side=old.flows.side,
            from_year=a.year,
            to_year=b.year,
            countries=both,
            from_labels=by_trade(old.states, old.flows.sizes)[in_a],
            to_labels=by_trade(new.states, new.flows.sizes)[in_b],
            krafty_labels=by_trade(joint.labels, sizes),
            mase_labels=by_trade(joint.mase_labels, sizes),
        )

    if recipe.name == "paper":
        spectral = (fit_spectral_views(*sides, recipe.seed) for sides in (sides_a, sides_b))
        for first, second in zip(*spectral, strict=True):
            yield described(first, second, join_spectral_views(first, second, None))
    else:
        trade = sides_a[0].sizes[in_a] + sides_a[1].sizes[in_a]
        trade += sides_b[0].sizes[in_b] + sides_b[1].sizes[in_b]
        for old, new in zip(fit_blocs(*sides_a), fit_blocs(*sides_b), strict=True):
            yield described(old, new, join_years(old, new, in_a, in_b, trade))


def _with_room(fit: Callable[[int], tuple[V, V]], k: int | None) -> tuple[V, V]:
    """Fit both views, with extra clusters if `k` needs more cells than the usual ones make."""

    def n_cells(views: tuple[V, V]) -> int:
        return len(set(zip(views[0].states, views[1].states, strict=True)))

    best, extra = fit(0), 1
    while k is not None and n_cells(best) < k and extra < 2 * min(k, len(best[0].states)):
        best = max(best, fit(extra), key=n_cells)
        extra *= 2
    return best


def _among(matrix: TradeMatrix, countries: NDArray[np.int64]) -> TradeMatrix:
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
        names=tuple(compress(matrix.names, is_kept)),
        exporters=position[matrix.exporters[routes]],
        importers=position[matrix.importers[routes]],
        amounts=matrix.amounts[routes],
    )
