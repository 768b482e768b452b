"""How a way of clustering countries is scored, given that trade has no true clusters."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.method.tracking.lineage import matches
from krafty_lib.trade.matrix import TradeMatrix

TOP_TRADERS = 30
GIANT_SHARE = 0.02
DWARF_SHARE = 0.0002


@dataclass(frozen=True, eq=False)
class Year:
    """`labels` run from 0, without gaps."""

    matrix: TradeMatrix
    labels: Ints


def score_years(years: Sequence[Year]) -> dict[str, float]:
    """Means over the years, or over their consecutive pairs; `undone` and `checked` are counts."""
    pairs = list(pairwise(years))
    moves = [movers(a, b) for a, b in pairs]
    checked = [
        (moved & set(c.matrix.countries.tolist()), movers(a, c))
        for moved, a, c in zip(moves, years, years[2:], strict=False)
    ]
    return {
        "persistence": np.mean([agreement(a, b) for a, b in pairs]),
        "top_30": np.mean([agreement(a, b, TOP_TRADERS) for a, b in pairs]),
        "fit": np.mean([next_year_fit(a, b.matrix) for a, b in pairs]),
        "fit_by_weight": np.mean([next_year_fit(a, b.matrix, by_weight=True) for a, b in pairs]),
        "moves": np.mean(list(map(len, moves))),
        "undone": sum(len(moved - still_moved) for moved, still_moved in checked),
        "checked": sum(len(moved) for moved, _ in checked),
        "hidden_giants": np.mean(list(map(hides_a_giant, years))),
        "k": np.mean([year.labels.max() + 1 for year in years]),
        "largest": np.mean([np.bincount(year.labels).max() / len(year.labels) for year in years]),
    }


def hides_a_giant(year: Year) -> bool:
    """Whether a large exporter's cluster consists mostly of countries that export nothing much."""
    shares = year.matrix.to_dense().sum(axis=1)
    return any(
        np.mean(shares[year.labels == label] < DWARF_SHARE) > 0.5
        for label in year.labels[shares >= GIANT_SHARE]
    )


def agreement(a: Year, b: Year, top: int | None = None) -> float:
    """The adjusted Rand index on the countries of both, or on the first year's `top` traders."""
    flows = a.matrix.to_dense()
    largest = np.argsort(-(flows.sum(axis=0) + flows.sum(axis=1)), kind="stable")[:top]
    _, in_a, in_b = np.intersect1d(
        a.matrix.countries[largest], b.matrix.countries, return_indices=True
    )
    # Counted by pairs, since scikit-learn spends 20 times as long on checking its arguments.
    x, y = (
        (labels[:, None] == labels)[np.triu_indices(len(labels), 1)]
        for labels in (a.labels[largest][in_a], b.labels[in_b])
    )
    chance = x.mean() * y.mean()
    best = (x.mean() + y.mean()) / 2
    return ((x & y).mean() - chance) / (best - chance) if best > chance else 1.0


def movers(a: Year, b: Year) -> set[int]:
    """The countries of both years whose two clusters don't match."""
    both, in_a, in_b = np.intersect1d(a.matrix.countries, b.matrix.countries, return_indices=True)
    old, new = a.labels[in_a], b.labels[in_b]
    continues = matches(old, new, b.matrix.id_weights()[in_b])
    return set(both[old != [continues.get(label, -1) for label in new.tolist()]].tolist())


def next_year_fit(a: Year, b: TradeMatrix, by_weight: bool = False) -> tuple[float, float]:
    """How well a's clusters predict b's partners: for exports, and for imports."""
    _, in_a, in_b = np.intersect1d(a.matrix.countries, b.countries, return_indices=True)
    flows = b.to_dense()
    return (
        _left_out_fit(flows[in_b], a.labels[in_a], by_weight),
        _left_out_fit(flows.T[in_b], a.labels[in_a], by_weight),
    )


def _left_out_fit(flows: Floats, labels: Ints, by_weight: bool) -> float:
    trades = flows.any(axis=1)
    sizes, labels = flows[trades].sum(axis=1), labels[trades]
    profiles = np.sqrt(flows[trades] / sizes[:, None])
    weights = np.sqrt(sizes) if by_weight else np.ones(len(sizes))
    overall = weights @ profiles / weights.sum()
    mates = ((labels[:, None] == labels) & ~np.eye(len(labels), dtype=bool)) * weights
    mass = mates.sum(axis=1, keepdims=True)
    predicted = np.where(mass > 0, mates @ profiles / np.where(mass > 0, mass, 1), overall)
    errors, spread = (weights @ np.square(profiles - guess) for guess in (predicted, overall))
    return 1 - errors.sum() / spread.sum()
