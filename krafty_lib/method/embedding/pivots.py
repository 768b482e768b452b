"""FastMap's arithmetic, in NumPy alone.

Faloutsos and Lin (1995), "FastMap: a fast algorithm for indexing, data-mining and visualization
of traditional and multimedia datasets".
"""

from collections.abc import Callable

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, squared_lengths

# An axis shorter than this share of the first is rounding error: the objects are used up.
SHORTEST_AXIS = 1e-6


def fastmap(
    distances_from: Callable[[int], Floats], n: int, n_components: int, rng: np.random.Generator
) -> tuple[Floats, Ints, list[float]]:
    """Place `n` objects, given a function from one's position to its distances from all.

    Returns the (n, n_components) coordinates, and for each axis that the distances fill, the
    positions of its two pivots and their squared distance.
    """
    placed = np.zeros((n, n_components))
    pivots: list[tuple[int, int]] = []
    spans: list[float] = []

    def left_from(position: int) -> Floats:
        filled = placed[:, : len(pivots)]
        return left_over(distances_from(position), filled, filled[position])

    for axis in range(n_components):
        a = int(left_from(int(rng.integers(n))).argmax())
        from_a = left_from(a)
        b = int(from_a.argmax())
        if from_a[b] <= SHORTEST_AXIS**2 * max(spans, default=0.0):
            break
        placed[:, axis] = along(from_a, left_from(b), from_a[b])
        pivots.append((a, b))
        spans.append(from_a[b])
    return placed, np.array(pivots, dtype=np.intp).reshape(-1, 2), spans


def left_over(distances: Floats, placed: Floats, origin: Floats) -> Floats:
    """What the axes so far leave of each squared distance; none where they overshoot it."""
    left: Floats = np.maximum(distances**2 - squared_lengths(placed - origin), 0)
    return left


def along(from_a: Floats, from_b: Floats, span: float) -> Floats:
    """The cosine law, on squared distances."""
    coordinates: Floats = (from_a + span - from_b) / (2 * np.sqrt(span))
    return coordinates
