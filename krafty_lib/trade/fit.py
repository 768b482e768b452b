"""The two fits that the pipeline runs: one year, and one year against another."""

import numpy as np

from krafty_lib import FastMap, Krafty, Mase, elbows
from krafty_lib.method.arrays import one_thread
from krafty_lib.method.kmeans import kmeans, nearest
from krafty_lib.trade.matrix import Recipe, TradeMatrix
from krafty_lib.trade.results import Cluster, CrossYearFit, Scree, YearFit


def _profiles(flows):
    return np.sqrt(flows / np.maximum(flows.sum(1, keepdims=True), 1e-300))


def _view(flows, floor, k):
    size = flows.sum(1) / flows.sum()
    big = size >= min(floor, size.max())
    points = _profiles(flows)[big]
    labels = np.full(len(flows), k)
    rng = np.random.default_rng(0)
    labels[big] = nearest(kmeans(points, size[big] ** 0.25, min(k, big.sum()), 10, rng), points)
    values = np.linalg.svd(points, compute_uv=False)[:20]
    return _by_trade(labels, size), big, values


def _by_trade(labels, size):
    labels = np.unique(labels, return_inverse=True)[1]
    return np.argsort(np.argsort(-np.bincount(labels, size), kind="stable"))[labels]


def fit_year(matrix: TradeMatrix, recipe: Recipe) -> YearFit:
    with one_thread():
        flows = matrix.to_dense() / matrix.amounts.sum()
        sold, bought = flows.sum(1), flows.sum(0)
        exports, sells, export_values = _view(flows, 5e-3, 3)
        imports, buys, import_values = _view(flows.T, 2e-4, 6)
        weights = (sold + bought) ** (1 / 3)
        joint = Krafty(recipe.k or "auto", k_rule="zhu-ghodsi").fit(
            [exports, imports], sample_weight=weights
        )
        mase = Mase().fit([exports, imports], sample_weight=weights)
        labels = _by_trade(joint.labels_, sold + bought)
        points = np.hstack([_profiles(flows) * sells[:, None], _profiles(flows.T) * buys[:, None]])

        def phrase(members, side):
            f, big, verb = (flows, sells, "sells to") if side else (flows.T, buys, "buys from")
            if big[members].mean() < 0.5:
                return "few exports" if side else "few imports"
            return f"{verb} {matrix.names[_profiles(f)[members].sum(0).argmax()]}"

        def capital(text):
            return text[0].upper() + text[1:]

        clusters, confidence = [], np.ones(len(labels))
        for label in range(labels.max() + 1):
            members = labels == label
            side = bool(sold[members].sum() > bought[members].sum())
            name = capital(f"{phrase(members, side)}; {phrase(members, not side)}")
            if name in [cluster.name for cluster in clusters]:
                name += f" ({label})"
            gaps = np.square(points[members] - points[members].mean(0)).sum(1)
            confidence[members] = np.exp(-gaps / 2)
            typical = int(matrix.countries[members][gaps.argmin()])
            clusters.append(Cluster(name, typical, float(confidence[members].mean())))
        return YearFit(
            matrix.year,
            matrix.countries,
            labels,
            exports,
            imports,
            confidence,
            FastMap(2).fit_transform(points),
            tuple(clusters),
            tuple(capital(phrase(exports == c, True)) for c in range(exports.max() + 1)),
            tuple(capital(phrase(imports == c, False)) for c in range(imports.max() + 1)),
            (
                Scree("export", tuple(export_values.tolist()), elbows(export_values)[-1]),
                Scree("import", tuple(import_values.tolist()), elbows(import_values)[-1]),
                Scree("joint", tuple(joint.singular_values_.tolist()), int(joint.n_clusters_)),
                Scree("mase", tuple(mase.singular_values_.tolist()), int(mase.n_clusters_)),
            ),
        )


def fit_across_years(
    a: TradeMatrix, b: TradeMatrix, recipe: Recipe
) -> tuple[CrossYearFit, CrossYearFit]:
    both, in_a, in_b = np.intersect1d(a.countries, b.countries, return_indices=True)
    x, y = fit_year(a, recipe), fit_year(b, recipe)

    def across(side, views):
        joint = Krafty(k_rule="zhu-ghodsi").fit(views).labels_
        return CrossYearFit(side, a.year, b.year, both, *views, joint, Mase().fit(views).labels_)

    return (
        across("export", [x.export_labels[in_a], y.export_labels[in_b]]),
        across("import", [x.import_labels[in_a], y.import_labels[in_b]]),
    )
