"""Each view's own clusters, as unions of the joint clusters that it can't tell apart."""

from dataclasses import replace

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, Matrix, compact, indicators
from krafty_lib.method.views.mixture import Mixture
from krafty_lib.method.views.view_models import Clusters

# A view lumps two joint clusters if it links them this densely, against each within itself.
LUMPED = 0.5


def view_clusters(
    model: Clusters, rows: Matrix, weights: Floats, joint: Ints, links: Matrix
) -> Clusters:
    """Refit a view's mixture to the `joint` labels, merged as its own graph of `links` has it."""
    points = model.projection(rows)
    present = ~np.isnan(points[:, 0])
    points, labels = points[present], _lumped(joint, links)[present]
    members = indicators(compact(labels)) * weights[present]
    mixture = Mixture.of_groups(points, members, model.mixture.is_plain)
    mixture = mixture.refitted(points, members, mixture.distances(points), shaped=True)[0]
    return replace(model, mixture=mixture.by_size())


def _lumped(labels: Ints, links: Matrix) -> Ints:
    members = np.eye(labels.max() + 1)[labels]
    flows, groups = members.T @ (links @ members), np.arange(members.shape[1])
    while len(flows) > 1:
        density = flows / np.outer(flows.sum(axis=0), flows.sum(axis=0))
        mixing = 2 * density / (np.add.outer(density.diagonal(), density.diagonal()) + 1e-12)
        kept, gone = np.unravel_index(np.triu(mixing, 1).argmax(), mixing.shape)
        if kept == gone or mixing[kept, gone] < LUMPED:
            break
        merged = np.arange(len(flows))
        merged[gone] = kept
        merged[gone + 1 :] -= 1
        joins = np.eye(len(flows) - 1)[merged]
        flows, groups = joins.T @ flows @ joins, merged[groups]
    return groups[labels]
