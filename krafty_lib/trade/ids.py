"""Carries published ids over to a refit, so that saved queries last.

It only renames. A lineage, which is one cluster through all of its years, is renamed as a whole,
so who moved and who stayed is the same in every warehouse.
"""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

import numpy as np

from krafty_lib.method.arrays import Floats
from krafty_lib.method.tracking.lineage import matches, relabel
from krafty_lib.trade.results import PublishedIds, YearFit


def take_over_ids(
    fits: Sequence[YearFit],
    weights: Floats,
    published: PublishedIds,
    unchanged_years: Container[int],
    first_id: int,
) -> tuple[YearFit, ...]:
    """Give each lineage the published id that it overlaps most, or else one from `first_id` on.

    `weights` has an entry for each country of each fit. The `unchanged_years` are matched first,
    so that a revision of later ones leaves their ids alone.
    """
    rows = [(fit.year, code) for fit in fits for code in fit.countries.tolist()]
    old = np.array([published.get(year, {}).get(code, -1) for year, code in rows])
    is_unchanged = np.array([year in unchanged_years for year, _ in rows])
    lineages = np.concatenate([fit.ids for fit in fits])

    kept = matches(np.where(is_unchanged, old, -1), lineages, weights)
    ids = relabel(lineages, matches(old, lineages, weights, kept), first_id)
    renamed = dict(zip(lineages.tolist(), ids.tolist(), strict=True))
    return tuple(_renamed(fit, renamed) for fit in fits)


def _renamed(fit: YearFit, ids: Mapping[int, int]) -> YearFit:
    return replace(fit, clusters=tuple(replace(each, id=ids[each.id]) for each in fit.clusters))
