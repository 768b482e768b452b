"""Array types and small operations on them, and what makes arithmetic repeat bit for bit."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from threading import Lock
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Bools: TypeAlias = NDArray[np.bool_]
Matrix: TypeAlias = Any  # a dense array or a SciPy CSR array; SciPy ships no types
Seed: TypeAlias = int | np.random.Generator | np.random.RandomState | None

# Numbers per temporary array in a pass over all rows: few enough to stay in the processor's cache.
BLOCK_SIZE = 100_000
# Odds are held above exp of this: zeros have no logarithm, and subnormal numbers are slow.
LEAST_LOG = -300.0

_lock, _limits, _n_holders = Lock(), ExitStack(), 0


def row_blocks(n_rows: int, width: int) -> Iterator[slice]:
    """Cut `n_rows` into runs short enough to hold `width` numbers a row."""
    step = max(1, BLOCK_SIZE // max(1, width))
    return (slice(start, start + step) for start in range(0, n_rows, step))


def generator(seed: Seed) -> np.random.Generator:
    """Accept what scikit-learn accepts as a `random_state`, and NumPy's generators."""
    if isinstance(seed, np.random.RandomState):
        return np.random.default_rng(seed.randint(2**31))
    return np.random.default_rng(seed)


@contextmanager
def one_thread() -> Iterator[None]:
    """Hold BLAS to one thread, since its rounding depends on how it divides the work.

    The limit is the whole process's, so it lasts until the last of its holders leaves.
    """
    global _n_holders
    with _lock:
        _limits.enter_context(_libraries(len(sys.modules)).limit(limits=1, user_api="blas"))
        _n_holders += 1
    try:
        yield
    finally:
        with _lock:
            _n_holders -= 1
            if not _n_holders:
                _limits.close()


@lru_cache(maxsize=1)
def _libraries(n_modules: int) -> Any:
    """The scan takes milliseconds, so it is repeated only after an import."""
    return ThreadpoolController()


def softmax(scores: Floats) -> tuple[Floats, Floats]:
    """Turn (k, n) log-odds into probabilities; also return the log of each column's total."""
    top = scores.max(axis=0)
    odds = np.exp(np.maximum(scores - top, LEAST_LOG))
    totals = odds.sum(axis=0)
    odds /= totals
    return odds, top + np.log(totals)


def indicators(labels: Ints, count: int | None = None) -> Bools:
    """Mark the rows of each of `count` labels, as (count, rows). A label of -1 is in none."""
    marks: Bools = labels == np.arange(labels.max() + 1 if count is None else count)[:, None]
    return marks


def compact(labels: Any) -> Ints:
    """Number the distinct labels from 0, in their sorted order."""
    return np.unique(labels, return_inverse=True)[1]


def by_weight(labels: Ints, weights: Floats) -> Ints:
    """Renumber labels from the heaviest."""
    ranks: Ints = np.argsort(np.argsort(-np.bincount(labels, weights), kind="stable"))
    return ranks[labels]


def squared_lengths(rows: Floats) -> Floats:
    squares: Floats = np.einsum("ij,ij->i", rows, rows)
    return squares


def unit_rows(rows: Floats, shortest: float = 1e-300) -> Floats:
    """Scale each row to length one. A row of zeros stays so, and one under `shortest` short."""
    scaled: Floats = rows / np.maximum(np.sqrt(squared_lengths(rows)), shortest)[:, None]
    return scaled


def effective_weights(weights: Floats) -> Floats:
    """Scale weights to sum to Kish's effective sample size: uneven ones hold less evidence."""
    scaled: Floats = weights * (weights.sum() / (weights @ weights))
    return scaled
