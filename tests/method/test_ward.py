import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cut_tree, linkage

from krafty_lib.method.core.ward import ward
from tests.method.partitions import same_partition


@given(st.integers(0, 999), st.integers(1, 25))
def test_weighted_ward_is_scipys_on_repeated_points(seed, k):
    rng = np.random.default_rng(seed)
    points, repeats = rng.normal(size=(25, 3)), rng.integers(1, 5, 25)
    expected = cut_tree(linkage(np.repeat(points, repeats, axis=0), "ward"), k).ravel()
    assert same_partition(np.repeat(ward(points, repeats.astype(float), k), repeats), expected)


def test_ties_everywhere_still_give_k_clusters():
    assert len(set(ward(np.eye(30), np.ones(30), 7))) == 7
