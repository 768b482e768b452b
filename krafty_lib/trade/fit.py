"""An item's years, clustered by a recipe and then described."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.trade import default
from krafty_lib.trade.claims import Facts
from krafty_lib.trade.geometry import likenesses, map_countries, typical_members
from krafty_lib.trade.matrix import Recipe, TradeMatrix
from krafty_lib.trade.names import ANY_ROLE, Name, name_clusters
from krafty_lib.trade.results import Claim, Cluster, Grouping, Precedent, Role, YearFit

# With fewer countries than this, a year's fit carries a warning.
FEW_COUNTRIES = 10
# A member that doesn't trade as its cluster's name says has its confidence multiplied by this.
MISFIT_CONFIDENCE = 0.5


def fit_years(
    matrices: Sequence[TradeMatrix],
    recipe: Recipe,
    precedents: Mapping[int, Precedent] | None = None,
    first_id: int = 1,
) -> Iterator[YearFit]:
    """Cluster each year, in rising order, by its exports and imports together.

    A year with a precedent keeps its clusters, ids and names as far as the data allows.
    """
    precedents = precedents or {}
    if recipe.name == "paper":
        # It needs scikit-learn, which takes longer to import than an item takes to fit.
        from krafty_lib.trade.paper import follow_years
    else:
        follow_years = default.follow_years
    describer = _Describer(recipe)
    groupings = follow_years(matrices, recipe, precedents, first_id)
    for matrix, grouping in zip(matrices, groupings, strict=True):
        yield describer.describe(matrix, grouping, precedents.get(matrix.year, Precedent()))


def by_trade(ids: Ints, trade: Floats) -> Ints:
    """Number the groups from 0 by falling trade; of equals, the one with the first row is first."""
    _, first_rows, labels = np.unique(ids, return_index=True, return_inverse=True)
    ranks: Ints = np.argsort(np.lexsort((first_rows, -np.bincount(labels, trade))))[labels]
    return ranks


class _Namer:
    """Names one kind of cluster year after year, remembering what it last claimed of each."""

    def __init__(self, roles: tuple[Role, ...]) -> None:
        self._roles = roles
        self._claims: dict[int, Claim] = {}

    def name(
        self, facts: Facts, ids: Ints, published: Mapping[int, Claim]
    ) -> tuple[Ints, dict[int, Name]]:
        """Labels by falling trade, and the names by id in that order."""
        labels = by_trade(ids, facts.totals[self._roles[-1]])
        groups = (np.flatnonzero(labels == label) for label in range(labels.max() + 1))
        members = {int(ids[group[0]]): group for group in groups}
        names = name_clusters(facts, members, {**self._claims, **published}, self._roles)
        self._claims = {id_: name.claim for id_, name in names.items()}
        return labels, {id_: names[id_] for id_ in members}


class _Describer:
    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._joint = _Namer(ANY_ROLE)
        self._exports, self._imports = _Namer(("exporters",)), _Namer(("buyers",))

    def describe(self, matrix: TradeMatrix, found: Grouping, precedent: Precedent) -> YearFit:
        flows = matrix.to_dense()
        facts, one_sided = Facts(matrix, flows), Facts(matrix, flows, is_one_sided=True)
        labels, names = self._joint.name(facts, found.ids, precedent.claims)
        export_labels, export_names = self._exports.name(one_sided, found.export_ids, {})
        import_labels, import_names = self._imports.name(one_sided, found.import_ids, {})

        trades_so, fits_name = np.zeros((2, len(labels)), dtype=bool)
        for label, name in enumerate(names.values()):
            if not name.claim.is_mixed:
                trades_so[labels == label], fits_name[labels == label] = name.trades_so, name.fits
        cosines = likenesses(flows)
        typical = matrix.countries[typical_members(cosines, labels, facts.totals["traders"])]
        return YearFit(
            year=matrix.year,
            countries=matrix.countries,
            labels=labels,
            export_labels=export_labels,
            import_labels=import_labels,
            confidence=found.confidence * np.where(trades_so, 1, MISFIT_CONFIDENCE),
            fits_name=fits_name,
            coordinates=map_countries(cosines, labels, self._recipe.seed),
            clusters=tuple(
                Cluster(id_, name.text, name.claim, code, found.stability[id_])
                for (id_, name), code in zip(names.items(), typical.tolist(), strict=True)
            ),
            export_names=tuple(name.text for name in export_names.values()),
            import_names=tuple(name.text for name in import_names.values()),
            screes=found.screes,
            note=_note(facts, len(names), self._recipe.k),
        )


def _note(facts: Facts, n_clusters: int, k: int | None) -> str | None:
    """Why the year's clusters say less than usual, if they do."""
    reasons = []
    if len(facts.flows) < FEW_COUNTRIES:
        reasons.append(f"Only {len(facts.flows)} countries trade, too few to show lasting blocs.")
    if np.count_nonzero(facts.totals["exporters"]) == 1:
        reasons.append("There is only one exporter, so its customers differ only in size.")
    if np.count_nonzero(facts.totals["buyers"]) == 1:
        reasons.append("There is only one importer, so its suppliers differ only in size.")
    if k is not None and n_clusters < k:
        reasons.append(f"Of the {k} clusters asked for, the year's trade tells {n_clusters} apart.")
    return " ".join(reasons) or None
