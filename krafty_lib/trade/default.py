"""The default recipe: KRAFTY on remembered partners, carried over from year to year."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.method.core.product import JointSpace
from krafty_lib.method.tracking.scree import RunningScree
from krafty_lib.method.tracking.tracker import KraftyTracker, Snapshot
from krafty_lib.trade import tuning
from krafty_lib.trade.matrix import Recipe, TradeMatrix
from krafty_lib.trade.results import Grouping, Scree, Side
from krafty_lib.trade.views import Profiles, ViewBuilder, YearViews

# On one side, the id of the countries that have no trade on it.
IDLE = 0


def follow_years(matrices: Sequence[TradeMatrix], recipe: Recipe) -> Iterator[Grouping]:
    """Each year's joint clusters, each side's own, and MASE's scree as the baseline."""
    joint = new_tracker(recipe.k)
    exporters, importers = SideTracker("export"), SideTracker("import")
    mase = RunningScree(tuning.SCREE_MEMORY)
    for year in map(ViewBuilder(matrices).add, matrices):
        matrix = year.matrix
        found = cluster_jointly(joint, year)
        export_ids, export_scree = exporters.update(year.sales, matrix)
        import_ids, import_scree = importers.update(year.purchases, matrix)
        weights = weights_of(year.sizes)
        beside = JointSpace.side_by_side([year.export_view, year.import_view])
        baseline, baseline_elbow = mase.update(beside, weights, matrix.year)
        screes = (
            export_scree,
            import_scree,
            Scree("joint", tuple(found.singular_values.tolist()), found.n_clusters),
            _head("mase", baseline, baseline_elbow),
        )
        yield Grouping(found.ids, export_ids, import_ids, found.confidence, found.stability, screes)


def new_tracker(k: int | None = None, n_runs: int = tuning.N_RUNS) -> KraftyTracker:
    return KraftyTracker(
        k or "auto",
        likeness="inner",
        loyalty=tuning.LOYALTY,
        memory=tuning.SCREE_MEMORY,
        n_runs=n_runs,
    )


def cluster_jointly(tracker: KraftyTracker, year: YearViews) -> Snapshot:
    """A country is loyal to last year's cluster as far as its own trade is still the same."""
    return tracker.update(
        [year.export_view, year.import_view],
        rows=year.matrix.countries.tolist(),
        time=year.matrix.year,
        sample_weight=weights_of(year.sizes),
        loyalty=tuning.LOYALTY * year.steadiness**tuning.STEADINESS_POWER,
        id_weight=year.matrix.id_weights(),
    )


def weights_of(sizes: Floats) -> Floats:
    weights: Floats = sizes**tuning.WEIGHT_POWER
    return weights / float(weights.sum())


def _head(matrix: Side | Literal["mase"], values: Floats, elbow: int) -> Scree:
    """Only the joint scree decides K, so of the others it is enough to keep what a chart shows."""
    return Scree(matrix, tuple(values[: 3 * elbow].tolist()), elbow)


class SideTracker:
    """Follows the clusters of one side alone, among the countries that trade on it.

    They only explain the joint clusters, and no move is read from them, so one run is enough.
    """

    def __init__(self, side: Side) -> None:
        self._side = side
        self._tracker = new_tracker(n_runs=1)

    def update(self, profiles: Profiles, matrix: TradeMatrix) -> tuple[Ints, Scree]:
        active = profiles.trades_now
        partners = profiles.partners[active]
        found = self._tracker.update(
            [partners[:, partners.any(axis=0)]],
            rows=matrix.countries[active].tolist(),
            time=matrix.year,
            sample_weight=weights_of(profiles.sizes[active]),
        )
        ids = np.full(len(matrix.countries), IDLE)
        ids[active] = found.ids
        return ids, _head(self._side, found.singular_values, found.n_clusters)
