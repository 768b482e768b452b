"""Each recipe's way from two sides' flows to two views and their joint clusters."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import compress
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from krafty_lib.errors import KraftyError
from krafty_lib.trade.blocs import fit_blocs
from krafty_lib.trade.joint import Joint, join_blocs
from krafty_lib.trade.matrix import Recipe, TradeMatrix
from krafty_lib.trade.paper import fit_spectral_view, join_spectral_views
from krafty_lib.trade.results import CrossYearFit
from krafty_lib.trade.sides import SideFlows, View, by_trade

V = TypeVar("V", bound=View)

# What a seller buys is usually a small and fickle part of its trade: when cells merge, distances
# between its suppliers count this much.
SELLERS_IMPORTS_SCALE = 0.3


def cluster_year(matrix: TradeMatrix, recipe: Recipe) -> tuple[View, View, Joint]:
    """The export view, the import view and their joint clusters."""
    sides = SideFlows.both_sides(matrix)
    if recipe.name == "paper":
        first, second = _with_room(
            lambda flows, extra: fit_spectral_view(flows, recipe.seed, extra), sides, recipe.k
        )
        return first, second, join_spectral_views(first, second, recipe.k)
    exports, imports = _with_room(fit_blocs, sides, recipe.k)
    joint = join_blocs(
        (exports.states, imports.states),
        (exports.centres, imports.centres),
        exports.flows.sizes + imports.flows.sizes,
        SELLERS_IMPORTS_SCALE,
        recipe.k,
    )
    return exports, imports, joint


def cluster_two_years(
    a: TradeMatrix, b: TradeMatrix, both: NDArray[np.int64], recipe: Recipe
) -> Iterator[CrossYearFit]:
    """Each side's two views and their joint clusters, on the countries `both`."""
    # The paper fits its views on those countries only. Blocs are fitted on all of a year's, so
    # that they are the ones published for it.
    if recipe.name == "paper":
        a, b = _among(a, both), _among(b, both)
    in_a, in_b = np.searchsorted(a.countries, both), np.searchsorted(b.countries, both)
    sides = list(zip(SideFlows.both_sides(a), SideFlows.both_sides(b), strict=True))
    sizes = np.array([old.sizes[in_a] + new.sizes[in_b] for old, new in sides])
    for (old, new), size in zip(sides, sizes, strict=True):
        if recipe.name == "paper":
            first, second = (fit_spectral_view(flows, recipe.seed) for flows in (old, new))
            states = first.states, second.states
            joint = join_spectral_views(first, second, None)
        else:
            before, after = fit_blocs(old), fit_blocs(new)
            states = before.states, after.states
            shared = before.states[in_a], after.states[in_b]
            joint = join_blocs(shared, (before.centres, after.centres), sizes.sum(axis=0), 1, None)
        yield CrossYearFit(
            side=old.side,
            from_year=a.year,
            to_year=b.year,
            countries=both,
            from_labels=by_trade(states[0], old.sizes)[in_a],
            to_labels=by_trade(states[1], new.sizes)[in_b],
            krafty_labels=by_trade(joint.labels, size),
            mase_labels=by_trade(joint.mase_labels, size),
        )


def _with_room(
    fit: Callable[[SideFlows, int], V], sides: tuple[SideFlows, SideFlows], k: int | None
) -> tuple[V, V]:
    """Fit both views, with more clusters than usual if `k` needs more cells than those make."""

    def n_cells(views: tuple[V, V]) -> int:
        return len(set(zip(views[0].states, views[1].states, strict=True)))

    best, extra = (fit(sides[0], 0), fit(sides[1], 0)), 1
    while k is not None and n_cells(best) < k and extra < 2 * min(k, sides[0].n_countries):
        best = max(best, (fit(sides[0], extra), fit(sides[1], extra)), key=n_cells)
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
