import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from krafty_lib import AdjacencyEmbedding, Krafty, make_block_graph, make_labels
from krafty_lib.method.svd import LARGEST_FULL

LINKS = 0.05 + 0.5 * np.eye(3)
DATA = make_labels(180, 6, (3, 3), shares=np.ones(6), random_state=0)
DIRECTED = make_block_graph(
    DATA.views[0], LINKS, target_blocks=DATA.views[1], directed=True, random_state=0
)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("degree_spread", [pytest.param(0, marks=pytest.mark.slow), 0.5])
def test_two_block_models_give_their_joint_clusters(directed, degree_spread):
    rng = np.random.default_rng(0)
    degrees = rng.lognormal(0, degree_spread, 180)
    graphs = [
        make_block_graph(blocks, LINKS, degrees=degrees, directed=directed, random_state=rng)
        for blocks in DATA.views
    ]
    views = [AdjacencyEmbedding().fit_transform(graph) for graph in graphs]
    assert views[0].shape == (180, 6 if directed else 3)
    assert adjusted_rand_score(DATA.labels, Krafty().fit_predict(views)) > 0.95


def test_the_hubs_of_a_sparse_graph_do_not_take_its_vectors():
    rng = np.random.default_rng(0)
    blocks = np.arange(1500) % 3
    degrees = rng.pareto(1.5, 1500).clip(max=40) + 1
    graph = make_block_graph(blocks, 1e-4 + 16e-4 * np.eye(3), degrees=degrees, random_state=rng)
    labels = KMeans(3, n_init=3, random_state=0).fit_predict(
        AdjacencyEmbedding().fit_transform(graph)
    )
    assert adjusted_rand_score(blocks, labels) > 0.6


def test_one_directed_graph_is_two_views():
    views = [AdjacencyEmbedding(side=side).fit_transform(DIRECTED) for side in ("out", "in")]
    model = Krafty().fit(views)
    assert adjusted_rand_score(DATA.views[0], model.view_labels_[0]) > 0.99
    assert adjusted_rand_score(DATA.labels, model.labels_) > 0.99


@pytest.mark.parametrize("n_nodes", [60, LARGEST_FULL + 1])
def test_the_sides_multiply_to_the_best_low_rank_matrix(n_nodes):
    graph = make_block_graph(np.arange(n_nodes) % 3, LINKS, directed=True, random_state=0)
    left, values, right = np.linalg.svd(graph.toarray())
    for stored in (graph, graph.toarray()):
        points = AdjacencyEmbedding(3, normalize=False).fit_transform(stored)
        assert np.allclose(points[:, :3] @ points[:, 3:].T, left[:, :3] * values[:3] @ right[:3])


def test_a_networkx_graph_is_embedded_as_its_matrix_is_and_by_node():
    graph = nx.relabel_nodes(nx.DiGraph(DIRECTED), "node {}".format)
    embedding = AdjacencyEmbedding(3).fit(graph)
    points = embedding.transform(graph)
    assert points.index.tolist() == list(graph)
    assert np.allclose(points, AdjacencyEmbedding(3).fit_transform(DIRECTED))
    reordered = nx.DiGraph(list(graph.edges)[::-1])
    assert np.allclose(embedding.transform(reordered).loc[points.index], points)
    with pytest.raises(ValueError, match="must have the fitted nodes"):
        embedding.transform(nx.path_graph(180))
    with pytest.raises(ValueError, match="view 0 is a graph: pass AdjacencyEmbedding"):
        Krafty().fit([graph, DATA.views[1]])


def test_the_dimension_has_no_cap():
    cliques = np.kron(np.eye(30), np.ones((6, 6)))
    assert AdjacencyEmbedding().fit(cliques).n_components_ == 30


def test_nodes_that_the_vectors_miss_stay_at_zero():
    graph = np.zeros((63, 63))
    graph[:60, :60] = np.random.default_rng(0).random((60, 60)) * 1e6
    graph[60, 61] = 1
    lengths = np.linalg.norm(AdjacencyEmbedding(2, side="out").fit_transform(graph), axis=1)
    assert lengths.round(12).tolist() == [1] * 60 + [0] * 3


@pytest.mark.parametrize("side", ["both", "out", "in"])
def test_a_dataframe_is_read_by_its_names(side):
    names = [f"n{i}" for i in range(180)]
    frame = pd.DataFrame(DIRECTED.toarray(), names, names)
    points = AdjacencyEmbedding(3, side=side).fit_transform(frame.iloc[:, ::-1])
    assert np.allclose(points.loc[names], AdjacencyEmbedding(3, side=side).fit_transform(DIRECTED))


def test_new_nodes_are_placed_by_their_links():
    embedding = AdjacencyEmbedding(3, side="out").fit(DIRECTED[:150])
    model = Krafty().fit([embedding.transform(DIRECTED[:150]), DATA.views[1][:150]])
    labels = model.predict([embedding.transform(DIRECTED[150:]), DATA.views[1][150:]])
    assert adjusted_rand_score(DATA.labels, np.append(model.labels_, labels)) > 0.99
    with pytest.raises(ValueError, match="links with the 180 fitted nodes"):
        embedding.transform(DIRECTED[:, :9])


@pytest.mark.parametrize(
    ("graph", "cause"),
    [(np.ones((2, 3)), "two sets of nodes"), (np.zeros((3, 3)), "no edges"), ([[np.nan]], "NaN")],
)
def test_bad_graphs_are_refused(graph, cause):
    with pytest.raises(ValueError, match=cause):
        AdjacencyEmbedding().fit(graph)
