"""Fits written by hand, for tests of what comes after a fit."""

from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from krafty_lib.method.tracking.lineage import Lineage
from krafty_lib.trade.ids import take_over_ids
from krafty_lib.trade.results import Claim, Cluster, CrossYearFit, ItemFit, Scree, YearFit
from krafty_lib.warehouse.results.fits import (
    first_free_id,
    fitted_digests,
    published_ids,
    store_fit,
)

ITEM = 7


@contextmanager
def rolled_back(con):
    con.begin()
    try:
        yield con
    finally:
        con.rollback()


def made_fit(year, *groups, note=None):
    """Each group of country codes is a cluster, jointly and on both sides. `store` gives ids."""
    label_of = {code: label for label, group in enumerate(groups) for code in group}
    countries = np.array(sorted(label_of))
    labels = np.array([label_of[code] for code in countries])
    names = tuple(f"Group of {min(group)}" for group in groups)
    return YearFit(
        year,
        countries,
        labels,
        labels,
        labels,
        confidence=np.full(len(countries), 0.5),
        fits_name=np.full(len(countries), True),
        coordinates=np.column_stack([countries, -countries]) / 10,
        clusters=tuple(
            Cluster(0, name, Claim("exporters"), min(group), 0.75)
            for name, group in zip(names, groups, strict=True)
        ),
        export_names=names,
        import_names=names,
        screes=(Scree("joint", (3.0, 2.0, 0.5), 2),),
        note=note,
    )


def made_cross_year(from_year, to_year):
    labels = np.array([0, 1])
    return CrossYearFit("export", from_year, to_year, np.array([1, 2]), *[labels] * 4)


def store(con, *fits, run_id=1, item=ITEM):
    """Store these as all of the item's years, with ids as a recipe would give them."""
    lineage = Lineage()

    def with_ids(fit):
        ids = lineage.advance(fit.countries.tolist(), fit.labels, np.ones(len(fit.labels)))
        id_of = dict(zip(fit.labels.tolist(), ids.tolist(), strict=True))
        clusters = (replace(each, id=id_of[label]) for label, each in enumerate(fit.clusters))
        return replace(fit, clusters=tuple(clusters))

    years = tuple(with_ids(fit) for fit in sorted(fits, key=lambda fit: fit.year))
    weights = np.ones(sum(len(fit.labels) for fit in years))
    years = take_over_ids(years, weights, published_ids(con, item), (), first_free_id(con, item))
    digests = {fit.year: f"{fit.countries}{fit.ids}" for fit in years}
    outdated = tuple(dict(digests.items() - fitted_digests(con, item).items()))
    store_fit(con, ItemFit(item, years, digests, tuple(digests), outdated), run_id)


def rows(con, query):
    return con.execute(query).fetchall()
