"""Data with known clusters: the paper's Gaussian mixtures, and block-model graphs."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from krafty_lib.method.arrays import Floats, Ints, Matrix, Seed, generator
from krafty_lib.method.checks import check_count


@dataclass(frozen=True)
class Planted:
    """Views, with the joint and per-view labels that they were drawn from."""

    views: list[Any]
    labels: Ints
    view_labels: list[Ints]


def make_labels(
    n_rows: int = 1000,
    n_clusters: int = 8,
    view_clusters: Sequence[int] = (4, 4),
    *,
    shares: ArrayLike | None = None,
    random_state: Seed = None,
) -> Planted:
    """Draw joint clusters as the paper does; the views are the exact labels.

    `view_clusters` has each view's number of clusters, and `n_clusters` must lie between the
    largest of them and their product. The result has `views`, `labels` and `view_labels`.

    The diagonal cells are occupied, so that every view has all its clusters, and the others are
    drawn at random. Unless `shares` gives their relative sizes, those are the largest of one draw
    of sqrt(Uniform) per cell, shuffled.
    """
    check_count("n_rows", n_rows)
    check_count("n_clusters", n_clusters)
    for count in view_clusters:
        check_count("view_clusters", count)
    n_cells = prod(map(int, view_clusters))
    if not max(view_clusters) <= n_clusters <= n_cells:
        raise ValueError(
            f"Views of {list(view_clusters)} clusters make {max(view_clusters)} to {n_cells} "
            f"joint clusters, not {n_clusters}."
        )
    rng = generator(random_state)
    cells = dict.fromkeys(tuple(i % k for k in view_clusters) for i in range(max(view_clusters)))
    while len(cells) < n_clusters:
        cells[tuple(rng.integers(view_clusters).tolist())] = None
    if shares is None:
        # The top order statistics of uniforms, without drawing one for each of 10^8 cells.
        steps = rng.random(n_clusters) ** (1 / (float(n_cells) - np.arange(n_clusters)))
        shares = rng.permutation(np.sqrt(steps.cumprod()))
    odds = np.asarray(shares, dtype=float)
    if odds.shape != (n_clusters,) or not (odds > 0).all():
        raise ValueError(f"shares must hold {n_clusters} positive numbers.")
    labels = rng.choice(n_clusters, n_rows, p=odds / odds.sum())
    view_labels = [column[labels] for column in np.array(list(cells)).T]
    return Planted(list(view_labels), labels, view_labels)


def make_mixture(
    n_rows: int = 1000,
    n_clusters: int = 8,
    view_clusters: Sequence[int] = (4, 4),
    *,
    n_features: int = 20,
    variance: float = 0.25,
    shares: ArrayLike | None = None,
    random_state: Seed = None,
) -> Planted:
    """Draw the paper's simulation: in each view, centres from N(0, I) plus noise of `variance`.

    Each view has `n_features` columns. The other arguments and the result are `make_labels`'s.

    >>> [view.shape for view in make_mixture(100, n_features=5).views]
    [(100, 5), (100, 5)]
    """
    check_count("n_features", n_features)
    if not variance >= 0:
        raise ValueError(f"variance must be zero or more, not {variance!r}.")
    rng = generator(random_state)
    truth = make_labels(n_rows, n_clusters, view_clusters, shares=shares, random_state=rng)
    views = []
    for k, labels in zip(view_clusters, truth.view_labels, strict=True):
        view = rng.normal(size=(k, n_features))[labels]
        view += rng.normal(scale=np.sqrt(variance), size=view.shape)
        views.append(view)
    return Planted(views, truth.labels, truth.view_labels)


def make_block_graph(
    blocks: ArrayLike,
    probabilities: ArrayLike,
    *,
    target_blocks: ArrayLike | None = None,
    degrees: ArrayLike | None = None,
    directed: bool = False,
    random_state: Seed = None,
) -> Matrix:
    """Draw a stochastic block model without loops, as a sparse adjacency matrix.

    Node i links to node j with probability `degrees[i] * degrees[j] * probabilities[a, b]`, where
    a is `blocks[i]` and b is `blocks[j]`. In a directed graph, b may come from `target_blocks`, so
    that nodes group one way as senders and another as receivers. Blocks count from 0, and
    `degrees` are ones by default.
    """
    sources = np.asarray(blocks)
    targets = sources if target_blocks is None else np.asarray(target_blocks)
    table = np.asarray(probabilities, dtype=float)
    n = len(sources)
    activity: Floats = np.ones(n) if degrees is None else np.asarray(degrees, dtype=float)
    if targets.shape != (n,) or activity.shape != (n,):
        raise ValueError(f"target_blocks and degrees need one entry for each of the {n} nodes.")
    if not (activity >= 0).all():
        raise ValueError("degrees must be zero or more.")
    if table.ndim != 2 or not (
        np.isin(sources, range(len(table))).all() and np.isin(targets, range(table.shape[1])).all()
    ):
        raise ValueError("probabilities needs a row and a column for every block, counted from 0.")
    if not ((table >= 0) & (table <= 1)).all():
        raise ValueError("probabilities must lie between 0 and 1.")
    if not directed and (target_blocks is not None or not np.array_equal(table, table.T)):
        raise ValueError("target_blocks and asymmetric probabilities need directed=True.")
    rng = generator(random_state)
    tails, heads = [], []
    for (a, b), probability in np.ndenumerate(table):
        senders, receivers = np.flatnonzero(sources == a), np.flatnonzero(targets == b)
        # Draw pairs at the block's highest rate and thin them: the work follows the edges.
        peak = activity[senders].max(initial=0) * activity[receivers].max(initial=0)
        rate, n_pairs = min(1.0, probability * peak), len(senders) * len(receivers)
        pairs = rng.choice(n_pairs, rng.binomial(n_pairs, rate), replace=False)
        i, j = senders[pairs // len(receivers)], receivers[pairs % len(receivers)]
        linked = rng.random(len(pairs)) * rate < probability * activity[i] * activity[j]
        linked &= (i != j) if directed else (i < j)
        tails.append(i[linked])
        heads.append(j[linked])
    i, j = np.concatenate(tails), np.concatenate(heads)
    graph = sparse.csr_array((np.ones(len(i)), (i, j)), shape=(n, n))
    return graph if directed else graph + graph.T
