"""Whether the views agree about more than the joint clusters.

In the paper's model they don't: within a joint cluster, each view's noise is its own. Real views
mostly do, because they share gradients and sub-types that no view's clusters hold.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, Matrix, compact, indicators, unit_rows
from krafty_lib.method.joint.assignment import ByLikelihood
from krafty_lib.method.views.view_models import Clusters

SAMPLE_ROWS = 3000
# Two views' residuals must correlate by this many standard errors, and by this much (their RV
# coefficient, less chance), since with many rows any misfit is significant.
LEAST_ERRORS = 5.0
LEAST_CORRELATION = 0.01


def agree_beyond(fit: ByLikelihood, rows: Sequence[Matrix], rng: np.random.Generator) -> bool:
    """Whether what a view's clusters leave unexplained says something of the other views."""
    rows = [part[:SAMPLE_ROWS] for part in rows]
    # Drawn clusters leave independent residuals if the model is right; the likeliest ones don't.
    odds = fit.probabilities(rows).cumsum(axis=1)
    drawn = (odds >= rng.random((len(odds), 1)) * odds[:, -1:]).argmax(axis=1)
    marks = np.eye(len(fit))[drawn]
    residuals: list[Floats] = []
    seen: list[Floats] = []
    for view, part, labels in zip(fit.views, rows, fit.model.cells[drawn].T, strict=True):
        if not isinstance(view, Clusters):
            continue
        points = view.projection(part)
        if any(np.array_equal(points, other) for other in seen):  # a copy tells nothing new
            continue
        seen.append(points)
        offsets = unit_rows(points - view.mixture.centres[labels], 1e-3)
        residuals.append(_within(drawn, offsets))
        # A view without valleys may still tell the other views' clusters apart.
        if len(view) == 1 and _correlate(_within(labels, offsets), _within(labels, marks)):
            return True
    return any(_correlate(first, second) for first, second in combinations(residuals, 2))


def _within(labels: Ints, values: Floats) -> Floats:
    """The values less their mean for each label."""
    members = indicators(compact(labels))
    centred: Floats = values - members.T @ (members @ values / members.sum(axis=1, keepdims=True))
    return centred


def _correlate(first: Floats, second: Floats) -> bool:
    """Whether two sets of centred columns have an RV coefficient well above chance."""
    n = len(first)
    chance = (first**2).sum(axis=1) @ (second**2).sum(axis=1)
    scale = np.linalg.norm(first.T @ first) * np.linalg.norm(second.T @ second)
    if scale < 1e-6:
        return False
    correlation = (((first.T @ second) ** 2).sum() - chance) / scale
    return bool(correlation > max(LEAST_ERRORS * np.sqrt(2) / n, LEAST_CORRELATION))
