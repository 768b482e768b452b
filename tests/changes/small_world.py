"""Trade small enough to work out by hand: an item for each case, with its clusters given.

Argentina sells to North Africa and Brazil to the Andes. In most cases Morocco then joins the Andes.
"""

from enum import IntEnum, auto

from benchmarks.changes.made_sources import MadeSource
from krafty_lib.warehouse.naming.subjects import known_subjects
from krafty_lib.warehouse.results.analyses import Analysis, save_current
from krafty_lib.warehouse.results.changes import rebuild_changes
from krafty_lib.warehouse.results.routes import settle_item, store_routes
from tests.warehouse.made_fits import made_fit, store

ARG, BRA, CAN, FRA, DEU, JPN = 9, 21, 33, 68, 79, 110
DZA, EGY, MAR, CHL, COL, PER, TUN, KEN = 4, 59, 143, 40, 44, 170, 222, 114
OLD_SUDAN, SUDAN, SOUTH_SUDAN = 206, 276, 277
SILENT = {2012: (CAN, JPN), 2013: (CAN, JPN)}

STEADY = {(ARG, DZA): 100, (ARG, EGY): 100, (BRA, CHL): 100, (BRA, COL): 100, (BRA, PER): 100}
# Beside this route, Morocco is a small trader.
GIANT = {(FRA, TUN): 1e6}
BEFORE = ((ARG,), (BRA,), (DZA, EGY, MAR), (CHL, COL, PER))
AFTER = ((ARG,), (BRA,), (DZA, EGY), (MAR, CHL, COL, PER))


class Case(IntEnum):
    SWITCH = 9001
    RECENT, BLIP, RETURN, STILL, TINY, SELLER, DISTANT = (auto() for _ in range(7))
    HIDDEN, OTHER_SIDE, ROUTES, SUCCESSION, NEW_STATE, SHOCKS = (auto() for _ in range(6))
    REGROUPED, GIANT_SILENT = auto(), auto()


def bought(from_argentina, from_brazil):
    return {(ARG, MAR): from_argentina, (BRA, MAR): from_brazil}


def moving(before, after, rest=None):
    """Morocco's routes in the years up to 2011, and in those from 2012, in which it moves."""
    return {
        year: (routes | (rest or {}), AFTER if year >= 2012 else BEFORE)
        for year, routes in enumerate([*before, *after], 2012 - len(before))
    }


OLD, NEW = bought(100, 0), bought(0, 100)


def shocks(year):
    """Steady until 2012, but for Kenya, whose imports always swing."""
    usual = {(ARG, MAR): 100, (FRA, TUN): 100, (FRA, KEN): 300 if year % 2 else 30}
    changed = {(ARG, MAR): 0, (BRA, MAR): 100, (FRA, TUN): 10, (BRA, PER): 400, (BRA, CHL): 130}
    return usual | changed if year == 2012 else usual


# For each case and year, the routes beside STEADY, and the clusters.
CASES = {
    Case.SWITCH: moving(
        [bought(80, 10), bought(100, 10), bought(90, 10)],
        [bought(40, 160), bought(0, 200), bought(20, 180)],
    ),
    Case.RECENT: moving([OLD] * 3, [NEW] * 2),
    Case.BLIP: moving([OLD] * 3, [NEW, OLD, NEW]),
    Case.RETURN: moving([NEW, NEW, OLD], [NEW] * 3),
    Case.STILL: moving([bought(52, 48)] * 3, [bought(48, 52)] * 3),
    Case.TINY: moving([OLD] * 3, [NEW] * 3, rest=GIANT),
    Case.SELLER: moving([OLD] * 3, [OLD | {(MAR, PER): 300}] * 3),
    Case.DISTANT: moving([OLD] * 2, [NEW] * 3),
    Case.HIDDEN: moving([bought(99, 1)], [bought(1, 99)], rest={(CAN, MAR): (170, None)}),
    Case.OTHER_SIDE: moving([bought((90, None), 10)], [bought((None, 1), 10)]),
    Case.GIANT_SILENT: moving(
        [OLD, OLD | {(CAN, MAR): (1000, None)}], [OLD | {(CAN, MAR): (1000, None)}]
    ),
    Case.ROUTES: {
        2011: (
            {
                (FRA, JPN): (10, 20),
                (CAN, TUN): (10, 20),
                (CAN, JPN): (10, 20),
                (CAN, KEN): (10, None),
            }
            | {(FRA, TUN): (10, None), (FRA, KEN): (10, None), (FRA, EGY): (21, 10)},
            BEFORE,
        ),
        2012: (
            {
                (FRA, JPN): (30, 40),
                (FRA, TUN): (None, 40),
                (FRA, MAR): (30, None),
                (FRA, EGY): (20, 10),
            },
            BEFORE,
        ),
        2013: ({(FRA, MAR): (60, None)}, BEFORE),
    },
    Case.SUCCESSION: {
        2011: ({(OLD_SUDAN, EGY): 300}, BEFORE),
        2012: ({(SUDAN, EGY): 100, (SOUTH_SUDAN, EGY): 200, (SUDAN, SOUTH_SUDAN): 7}, BEFORE),
    },
    Case.NEW_STATE: {1990: ({}, BEFORE)}
    | {year: ({(ARG, DEU): (300, None)}, BEFORE) for year in (1991, 1992, 1993)},
    Case.REGROUPED: {
        2011: ({(FRA, TUN): 5}, ((ARG, DZA, EGY), (BRA, CHL, COL), (PER,), (FRA, TUN))),
        2012: ({(KEN, MAR): 5}, ((ARG, DZA), (EGY,), (BRA, CHL, COL, PER), (KEN, MAR))),
    },
    Case.SHOCKS: {year: (shocks(year), BEFORE) for year in range(2008, 2013)},
}


def build(con, folder):
    items = {
        case.value: {year: both_sides(STEADY | routes) for year, (routes, _) in years.items()}
        for case, years in CASES.items()
    }
    groups = {
        case.value: {year: clusters for year, (_, clusters) in years.items()}
        for case, years in CASES.items()
    }
    MadeSource(items, SILENT).load(con, folder)
    with_given_clusters(con, groups)


def with_given_clusters(con, groups):
    """Settle and judge each item of `groups`, which holds its clusters by year."""
    subjects = known_subjects(con)
    for item, years in groups.items():
        settled = settle_item(con, subjects[item])
        store_routes(con, settled)
        store(con, *(fit_of(settled.routes, *each) for each in years.items()), item=item)
        save_current(con, Analysis(item, f"Item {item}"), run_id=1, inputs_digest="")
    rebuild_changes(con, *groups)


def both_sides(routes):
    return {
        route: tonnes if isinstance(tonnes, tuple) else (tonnes, tonnes)
        for route, tonnes in routes.items()
        if tonnes
    }


def fit_of(routes, year, groups):
    """The groups' members that trade, and a cluster of the other traders."""
    rows = (routes["year"] == year) & (routes["amount"] + routes["held_amount"] > 0)
    traders = {*routes["exporter_code"][rows].tolist(), *routes["importer_code"][rows].tolist()}
    clusters = [traders.intersection(group) for group in groups] + [traders.difference(*groups)]
    return made_fit(year, *filter(None, clusters))
