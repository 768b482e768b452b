"""FastMap, MDS, distortion and clustroids."""

import pickle
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cityblock, pdist, squareform
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score

from krafty_lib import FastMap, Krafty, clustroids, distortion, edit_distance, make_labels, mds

POINTS = np.random.default_rng(0).normal(size=(40, 3))


def misspelt(word, rng):
    return "".join(c if rng.random() > 0.12 else rng.choice(["", "x", c + "e"]) for c in word)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("dimension", range(1, 5))
def test_euclidean_points_are_recovered_in_their_own_dimension(seed, dimension):
    points = np.random.default_rng(seed).normal(size=(20, dimension))
    placed = FastMap(dimension + 2, random_state=seed).fit_transform(points)
    np.testing.assert_allclose(pdist(placed), pdist(points), atol=1e-6)
    assert not placed[:, dimension:].any()
    assert (pdist(placed[:, :1]) <= pdist(points) + 1e-9).all()


@pytest.mark.parametrize(("n", "k"), [(20, 2), (80, 2), (80, 5)])
def test_distance_calls_grow_as_n_times_k(n, k):
    metric = Mock(side_effect=lambda a, b: np.abs(a - b).sum())
    points = np.random.default_rng(0).normal(size=(n, 8))
    fitted = FastMap(k, metric=metric).fit(points)
    assert metric.call_count == 3 * n * k
    fitted.transform(points[:10])
    assert metric.call_count == 3 * n * k + 2 * 10 * k


def test_a_function_a_name_and_a_matrix_agree_on_old_and_new_objects():
    matrix = squareform(pdist(POINTS, "cityblock"))
    named = pickle.loads(pickle.dumps(clone(FastMap(4, metric="cityblock")).fit(POINTS[:30])))
    expected = named.transform(POINTS)
    assert expected[:30] == pytest.approx(named.embedding_)
    called = FastMap(4, metric=lambda a, b: np.abs(a - b).sum()).fit(POINTS[:30])
    assert called.transform(POINTS) == pytest.approx(expected)
    looked_up = FastMap(4, metric="precomputed").fit(matrix[:30, :30])
    assert looked_up.transform(matrix[:, :30]) == pytest.approx(expected)


def test_identical_objects_share_the_origin():
    assert not FastMap(metric=edit_distance).fit_transform(["same"] * 3).any()


@pytest.mark.parametrize(
    "embed",
    [
        FastMap(4, metric=edit_distance).fit_transform,
        lambda words: mds(words, 4, metric=edit_distance),
    ],
    ids=["FastMap", "MDS"],
)
def test_strings_under_edit_distance_are_a_view(embed):
    rng = np.random.default_rng(0)
    data = make_labels(50, 5, (3, 2), random_state=rng)
    roots = ["buckwheat groats", "sunflower seeds", "chicken livers"]
    words = pd.Series([misspelt(roots[z], rng) for z in data.views[0]], index=range(50, 0, -1))
    other = pd.Series(data.views[1], words.index).sort_index()
    labels = Krafty().fit_predict([embed(words), other])
    assert adjusted_rand_score(data.labels, labels) == 1


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [("", "abc", 3), ("flaw", "lawn", 2), ("ab", "ba", 2), ("Sunday", "Saturday", 3)],
)
def test_edit_distance(first, second, expected):
    assert edit_distance(first, second) == edit_distance(second, first) == expected


@pytest.mark.parametrize("metric", ["cityblock", "precomputed", cityblock])
def test_a_clustroid_has_the_least_sum_of_distances_in_its_cluster(metric):
    matrix, labels = squareform(pdist(POINTS, "cityblock")), np.arange(40) % 3
    sums = (matrix * (labels[:, None] == labels)).sum(axis=1)
    expected = [np.where(labels == label, sums, np.inf).argmin() for label in range(3)]
    objects = matrix if metric == "precomputed" else POINTS
    assert clustroids(objects, labels, metric=metric).tolist() == expected
    assert clustroids(objects, labels, metric=metric, embedding=POINTS).tolist() == expected


def test_distortion_is_expansion_times_contraction():
    line = [[0], [1], [3]]
    assert distortion(line, [[0], [5], [15]]) == pytest.approx(1)
    assert distortion(line, [[0], [2], [3]]) == pytest.approx(2 * 2)
    assert distortion(line, [[0], [0], [3]]) == np.inf
    assert distortion([[0], [0], [3]], line) == np.inf
    assert distortion([[0], [0], [3]], [[1], [1], [2]]) == 1
    assert distortion(POINTS, mds(POINTS, 3)) == pytest.approx(1)


def test_the_metric_overrules_the_embedding_on_a_clustroid():
    words, labels = ["cat", "cut", "cute", "dog"], ["b", "b", "b", "a"]
    misleading = [[0], [-1], [1], [9]]  # puts "cat" in the middle
    options = {"metric": edit_distance, "embedding": misleading}
    assert clustroids(words, labels, metric=edit_distance).tolist() == [3, 1]
    assert clustroids(words, labels, **options).tolist() == [3, 1]
    assert clustroids(words, labels, n_candidates=1, **options).tolist() == [3, 0]
    with pytest.raises(ValueError, match="a row for each of the 4 objects"):
        clustroids(words, labels[:2], metric=edit_distance)


@pytest.mark.parametrize(
    ("objects", "metric", "cause"),
    [
        (["a", "b"], "euclidean", "pass a function"),
        ([], edit_distance, "no objects"),
        ([1, 2], lambda a, b: -1, "negative"),
        ([[0, 1], [np.nan, 0]], "euclidean", "NaN"),
        (POINTS, "seuclidean", "rescale"),
        (np.ones((2, 3)), "precomputed", "3 columns"),
        (np.eye(3), "precomputed", "similarity"),
        ([[0, 1], [2, 0]], "precomputed", "symmetric"),
    ],
)
def test_bad_distances_are_refused(objects, metric, cause):
    with pytest.raises(ValueError, match=cause):
        FastMap(metric=metric).fit(objects)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_an_embedding_finds_the_true_spelling_in_linear_time(seed):
    rng = np.random.default_rng(seed)
    words = [misspelt("sunflower seeds", rng) for _ in range(100)]
    points = FastMap(2, metric=edit_distance).fit_transform(words)
    metric = Mock(side_effect=edit_distance)
    (central,) = clustroids(words, [0] * 100, metric=metric, embedding=points)
    assert words[central] == "sunflower seeds"
    assert metric.call_count <= 30 * 100


@pytest.mark.parametrize("metric", ["euclidean", "precomputed"])
def test_fastmap_matches_a_dataframes_columns_by_name(metric):
    points = np.random.default_rng(0).normal(size=(4, 4))
    values = points if metric == "euclidean" else np.linalg.norm(points[:, None] - points, axis=2)
    frame = pd.DataFrame(values, list("abcd"), list("abcd"))
    fitted = FastMap(metric=metric).fit(frame[list("badc")])
    assert np.allclose(fitted.transform(frame.iloc[:, ::-1]), fitted.embedding_)
    assert fitted.get_feature_names_out().tolist() == ["fastmap0", "fastmap1"]
    with pytest.raises(ValueError, match="aren't those that it was fitted with"):
        fitted.transform(frame.add_prefix("x"))
