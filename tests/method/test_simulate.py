import numpy as np
import pytest

from krafty_lib import make_block_graph, make_labels, make_mixture


def test_the_mixture_occupies_the_diagonal_and_has_the_stated_noise():
    data = make_mixture(5000, 9, variance=0.25, random_state=0)
    cells = set(zip(*data.view_labels, strict=True))
    assert len(cells) == len(set(data.labels)) == 9
    assert cells >= {(i, i) for i in range(4)}
    assert data.views[0][data.view_labels[0] == 0].var(axis=0).mean() == pytest.approx(0.25, 0.03)


def test_shares_are_the_largest_roots_of_one_uniform_draw_per_cell():
    rng = np.random.default_rng(0)
    roots = np.sort(np.sqrt(rng.random((5000, 16))))[:, -12:]
    expected = (roots / roots.sum(axis=1, keepdims=True)).mean(axis=0)
    drawn = [
        np.sort(np.bincount(make_labels(20_000, 12, random_state=rng).labels)) for _ in range(100)
    ]
    assert np.mean(drawn, axis=0) / 20_000 == pytest.approx(expected, abs=0.003)


@pytest.mark.parametrize("directed", [False, True])
def test_edges_follow_the_blocks_and_the_degrees(directed):
    blocks, degrees = np.arange(800) % 2, np.where(np.arange(800) < 400, 0.5, 1.5)
    table = np.array([[0.4, 0.1], [0.3 if directed else 0.1, 0.2]])
    graph = make_block_graph(
        blocks, table, degrees=degrees, directed=directed, random_state=0
    ).toarray()
    assert not graph.diagonal().any()
    assert np.array_equal(graph, graph.T) != directed
    for (a, b), probability in np.ndenumerate(table):
        assert graph[a:400:2, 400 + b :: 2].mean() == pytest.approx(0.75 * probability, abs=0.01)


def test_impossible_requests_are_refused():
    with pytest.raises(ValueError, match="4 to 16 joint clusters, not 17"):
        make_labels(n_clusters=17)
    with pytest.raises(ValueError, match="every block, counted from 0"):
        make_block_graph([0, -1], np.eye(2))
    with pytest.raises(ValueError, match="degrees must be zero or more"):
        make_block_graph([0, 1], np.eye(2), degrees=[1, -1])
    with pytest.raises(ValueError, match="directed=True"):
        make_block_graph([0, 1], [[0.1, 0.2], [0.3, 0.4]])
