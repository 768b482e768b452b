"""An item's years, clustered by a recipe and then described."""

from collections.abc import Iterator, Sequence

import numpy as np

from krafty_lib.trade import default
from krafty_lib.trade.claims import YearTrade
from krafty_lib.trade.geometry import likenesses, map_countries, typical_members
from krafty_lib.trade.matrix import Recipe, TradeMatrix
from krafty_lib.trade.names import Namer
from krafty_lib.trade.results import Cluster, Grouping, YearFit

# With fewer countries than this, a year's fit carries a warning.
FEW_COUNTRIES = 10


def fit_years(matrices: Sequence[TradeMatrix], recipe: Recipe) -> Iterator[YearFit]:
    """Cluster each year, in rising order, by its exports and imports together.

    The matrices and the recipe decide all of it. Ids count from 1.
    """
    if recipe.name == "paper":
        # It needs scikit-learn, which takes longer to import than an item takes to fit.
        from krafty_lib.trade.paper import follow_years
    else:
        follow_years = default.follow_years
    describer = _Describer(recipe)
    return map(describer.describe, matrices, follow_years(matrices, recipe))


class _Describer:
    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._joint, self._exports, self._imports = Namer(), Namer("exporters"), Namer("buyers")

    def describe(self, matrix: TradeMatrix, found: Grouping) -> YearFit:
        flows = matrix.to_dense()
        facts = YearTrade(matrix, flows)
        joint = self._joint.name(facts, found.ids)
        exports = self._exports.name(facts, found.export_ids)
        imports = self._imports.name(facts, found.import_ids)
        cosines = likenesses(flows)
        typical = matrix.countries[typical_members(cosines, joint.labels, facts.totals[2])]
        described = zip(joint.ids, joint.names, joint.claims, typical.tolist(), strict=True)
        return YearFit(
            year=matrix.year,
            countries=matrix.countries,
            labels=joint.labels,
            export_labels=exports.labels,
            import_labels=imports.labels,
            confidence=found.confidence,
            fits_name=joint.fits,
            coordinates=map_countries(cosines, joint.labels, self._recipe.seed),
            clusters=tuple(Cluster(*each, found.stability[each[0]]) for each in described),
            export_names=tuple(exports.names),
            import_names=tuple(imports.names),
            screes=found.screes,
            note=_note(matrix, len(joint.ids), self._recipe.k),
        )


def _note(matrix: TradeMatrix, n_clusters: int, k: int | None) -> str | None:
    """Why the year's clusters say less than usual, if they do."""
    reasons, n_countries = [], len(matrix.countries)
    if n_countries < FEW_COUNTRIES:
        reasons.append(f"Only {n_countries} countries trade, too few to show lasting blocs.")
    if np.ptp(matrix.exporters) == 0:
        reasons.append("There is only one exporter, so its customers differ only in size.")
    if np.ptp(matrix.importers) == 0:
        reasons.append("There is only one importer, so its suppliers differ only in size.")
    if k is not None and n_clusters < k:
        reasons.append(f"Of the {k} clusters asked for, the year's trade tells {n_clusters} apart.")
    return " ".join(reasons) or None
