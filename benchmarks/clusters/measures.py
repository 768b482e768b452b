"""How a way of clustering countries is scored, given that trade has no true clusters."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from time import process_time

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix

from krafty_lib.trade.matrix import TradeMatrix
from krafty_lib.trade.results import YearFit

Labels = NDArray[np.int64]
Method = Callable[[TradeMatrix, int], Labels]

NOISE_SIGMA = 0.1
TOP_TRADERS = 30
GIANT_SHARE = 0.02
DWARF_SHARE = 0.0002


@dataclass(frozen=True)
class Scores:
    """Plain means over an item's years, or over its pairs of consecutive years."""

    hidden_giants: float
    seed_agreement: float
    noise_agreement: float
    mean_k: float
    largest_cluster: float
    persistence: float
    next_year_fit: float
    export_fit: float
    top_30: float
    cpu_ms: float


def score_item(method: Method, years: list[TradeMatrix]) -> Scores:
    started = process_time()
    fits = [(matrix, method(matrix, 0)) for matrix in years]
    cpu_ms = 1000 * (process_time() - started) / len(years)
    pairs = [(*earlier, *later) for earlier, later in pairwise(fits)]
    side_fits = np.array([next_year_fit(a, labels, b) for a, labels, b, _ in pairs])
    return Scores(
        hidden_giants=np.mean([hides_a_giant(*fit) for fit in fits]),
        seed_agreement=np.mean([adjusted_rand_score(z, method(m, 1)) for m, z in fits]),
        noise_agreement=np.mean(
            [adjusted_rand_score(z, method(with_noise(m), 0)) for m, z in fits]
        ),
        mean_k=np.mean([len(np.unique(z)) for _, z in fits]),
        largest_cluster=np.mean([np.bincount(z).max() / len(z) for _, z in fits]),
        persistence=np.mean([persistence(*pair) for pair in pairs]),
        next_year_fit=side_fits.mean(),
        export_fit=side_fits[:, 0].mean(),
        top_30=np.mean([persistence(*pair, top=TOP_TRADERS) for pair in pairs]),
        cpu_ms=cpu_ms,
    )


def with_noise(matrix: TradeMatrix) -> TradeMatrix:
    # A stream of its own: a method must not be able to draw the same numbers from its seed.
    rng = np.random.default_rng([matrix.year, len(matrix.amounts)])
    factors = rng.lognormal(sigma=NOISE_SIGMA, size=len(matrix.amounts))
    return replace(matrix, amounts=matrix.amounts * factors)


def hides_a_giant(matrix: TradeMatrix, labels: Labels) -> bool:
    """Whether a large exporter's cluster consists mostly of countries that export nothing much."""
    shares = matrix.to_dense().sum(axis=1) / matrix.amounts.sum()
    return any(
        np.mean(shares[labels == label] < DWARF_SHARE) > 0.5
        for label in labels[shares >= GIANT_SHARE]
    )


def persistence(
    a: TradeMatrix, labels_a: Labels, b: TradeMatrix, labels_b: Labels, top: int | None = None
) -> float:
    """The agreement of two years on the countries of both, or on the first year's `top` traders."""
    flows = a.to_dense()
    largest = np.argsort(-(flows.sum(axis=0) + flows.sum(axis=1)), kind="stable")[:top]
    _, in_a, in_b = np.intersect1d(a.countries[largest], b.countries, return_indices=True)
    return adjusted_rand_score(labels_a[largest][in_a], labels_b[in_b])


def stays_put(earlier: YearFit, later: YearFit) -> NDArray[np.float64]:
    """Two rows, for the countries of both years: earlier confidence, and 1 if the country stayed.

    It stayed if its two clusters are each other's best Jaccard overlap.
    """
    _, in_a, in_b = np.intersect1d(earlier.countries, later.countries, return_indices=True)
    a, b = (
        np.unique(z, return_inverse=True)[1] for z in (earlier.labels[in_a], later.labels[in_b])
    )
    shared = contingency_matrix(a, b)
    overlap = shared / (shared.sum(axis=0) + shared.sum(axis=1, keepdims=True) - shared)
    stayed = (overlap.argmax(axis=1)[a] == b) & (overlap.argmax(axis=0)[b] == a)
    return np.array([earlier.confidence[in_a], stayed])


def next_year_fit(a: TradeMatrix, labels: Labels, b: TradeMatrix) -> tuple[float, float]:
    """How well a's clusters predict b's partners: for exports, and for imports."""
    _, in_a, in_b = np.intersect1d(a.countries, b.countries, return_indices=True)
    flows = b.to_dense()
    return (
        _left_out_fit(flows[in_b], labels[in_a]),
        _left_out_fit(flows.T[in_b], labels[in_a]),
    )


def _left_out_fit(flows: NDArray[np.float64], labels: Labels) -> float:
    trades = flows.any(axis=1)
    flows, labels = flows[trades], labels[trades]
    profiles = np.sqrt(flows / flows.sum(axis=1, keepdims=True))
    overall = profiles.mean(axis=0)
    mates = (labels[:, None] == labels) & ~np.eye(len(labels), dtype=bool)
    n_mates = mates.sum(axis=1, keepdims=True)
    predicted = np.where(n_mates > 0, mates @ profiles / np.maximum(n_mates, 1), overall)
    return 1 - np.square(profiles - predicted).sum() / np.square(profiles - overall).sum()
