"""Comparing partitions, whatever their labels."""

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn.metrics.cluster import contingency_matrix


def same_partition(first, second):
    return np.array_equal(pd.factorize(np.asarray(first))[0], pd.factorize(np.asarray(second))[0])


def n_mislabelled(truth, labels):
    table = contingency_matrix(truth, labels)
    return len(truth) - table[linear_sum_assignment(-table)].sum()


def flipped(labels, rate, rng):
    count = labels.max() + 1
    return (labels + (rng.random(len(labels)) < rate) * rng.integers(1, count, len(labels))) % count


def is_right(truth, labels):
    """Which rows agree, once each cluster is matched with a class of its own."""
    meaning = linear_sum_assignment(-contingency_matrix(labels, truth))[1]
    return meaning[labels] == truth
