"""Ward's agglomeration of weighted points, which SciPy and scikit-learn don't offer."""

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, compact, squared_lengths

# The time is quadratic: about ten seconds here.
MOST_POINTS = 20_000


def ward(points: Floats, weights: Floats, k: int) -> Ints:
    """Merge points into `k` clusters, always at the least rise in the weighted sum of squares."""
    if len(points) > MOST_POINTS:
        raise ValueError(
            f"Agglomeration takes quadratic time, so it stops at {MOST_POINTS:,} distinct rows; "
            f'these views have {len(points):,}. Use final_step="kmeans".'
        )
    parents = np.arange(len(points))
    merges = sorted(_merges(points, weights), key=lambda merge: merge[0])
    for _, kept, gone in merges[: len(points) - k]:
        parents[gone] = kept
    while (parents != parents[parents]).any():
        parents = parents[parents]
    return compact(parents)


def _merges(points: Floats, weights: Floats) -> list[tuple[float, int, int]]:
    """Follow chains of nearest neighbours, in linear memory. Returns (cost, kept, gone)."""
    centres = np.asfortranarray(points - points.mean(axis=0))  # BLAS is slow along short rows
    norms = squared_lengths(centres)  # infinite once a point is merged away
    lightness = 1 / weights
    heights = np.zeros(len(points))
    merges: list[tuple[float, int, int]] = []
    chain: list[int] = []
    while len(merges) < len(points) - 1:
        chain = chain or [0]
        tip = chain[-1]
        costs = (norms - centres @ (2 * centres[tip]) + norms[tip]) / (lightness + lightness[tip])
        costs[tip] = np.inf
        nearest = int(costs.argmin())
        if nearest not in chain:  # only rounding can lead further back than the last link
            chain.append(nearest)
            continue
        cost = costs[chain[-2]]
        kept, gone = sorted((chain.pop(), chain.pop()))
        share = lightness[kept] / (lightness[kept] + lightness[gone])
        centres[kept] += share * (centres[gone] - centres[kept])
        lightness[kept] = share * lightness[gone]
        norms[kept], norms[gone] = centres[kept] @ centres[kept], np.inf
        heights[kept] = max(cost, heights[kept], heights[gone])
        merges.append((heights[kept], kept, gone))
    return merges
