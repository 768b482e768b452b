"""The paper's steps word for word, at any cost, as the standard for the fast paths."""

from functools import reduce

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage


def one_hot(labels):
    return (np.asarray(labels)[:, None] == np.unique(labels)).astype(float)


def factor(matrix, rank, kind):
    left, values, _ = np.linalg.svd(matrix, full_matrices=False)
    return left[:, :rank] * values[:rank] ** {"vectors": 0, "scaled": 0.5}[kind]


def khatri_rao(matrices):
    return np.array([reduce(np.outer, rows).ravel() for rows in zip(*matrices, strict=True)])


def elbows(values, n):
    values, found = np.sort(values)[::-1], [0]
    while len(found) <= n and (len(tail := values[found[-1] :]) >= 2 or len(found) == 1):
        found.append(found[-1] + _elbow(tail))
    return found[1:]


def _elbow(values):
    p = len(values)
    if p <= 2:
        return p
    likelihoods = []
    for q in range(1, p + 1):
        residuals = np.concatenate(
            [part - part.mean() for part in np.split(values, [q]) if len(part)]
        )
        deviation = np.sqrt(residuals @ residuals / (p - 2 + (q == p)))
        if not deviation:
            return q
        densities = np.exp(-((residuals / deviation) ** 2) / 2) / (deviation * np.sqrt(2 * np.pi))
        likelihoods.append(np.log(densities).sum())
    return int(np.argmax(np.round(likelihoods, 9))) + 1


def joint_step(matrix, k=None, elbow=2):
    """Return the singular values, K and Ward's clusters of the top K left vectors."""
    left, values, _ = np.linalg.svd(matrix, full_matrices=False)
    k = k or elbows(values, elbow)[-1]
    return values, k, cut_tree(linkage(left[:, :k], "ward"), k).ravel()
