"""The scree plot."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from krafty_lib.method.arrays import Floats

# The tail is shown to this many times K, or this many values, so that the cut stays legible.
TAIL_MULTIPLE = 3
FEWEST_SHOWN = 20


def plot_scree(values: Floats, k: int, ax: Axes | None = None) -> Axes:
    """Draw singular values by rank: the first `k` filled, the rest hollow, a line between."""
    ax = plt.subplots(figsize=(6, 3.6), layout="constrained")[1] if ax is None else ax
    shown = values[: max(TAIL_MULTIPLE * k, FEWEST_SHOWN)]
    ranks = np.arange(1, len(shown) + 1)
    ax.plot(ranks, shown, color="0.75", linewidth=1)
    ax.plot(ranks[:k], shown[:k], "o", color="C0", label=f"kept (K = {k})", clip_on=False)
    if len(shown) > k:
        ax.plot(ranks[k:], shown[k:], "o", color="0.45", mfc="white", label="cut", clip_on=False)
        ax.axvline(k + 0.5, color="0.45", linestyle="--", linewidth=1)
    of_all = f" (first {len(shown):,} of {len(values):,})" if len(shown) < len(values) else ""
    ax.set(xlabel=f"Rank{of_all}", ylabel="Singular value")
    if shown[-1] < shown[0] / 2:  # a graph's values all lie near the first
        ax.set_ylim(bottom=0)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False, loc="best")
    return ax
