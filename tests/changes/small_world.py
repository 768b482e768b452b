"""Trade small enough to work out by hand: an item for each case, with its clusters given.

Argentina sells to North Africa and Brazil to the Andes. In most cases Morocco then joins the Andes.
"""

from enum import IntEnum, auto

from benchmarks.changes.made_sources import MadeSource
from krafty_lib.warehouse.analyses import Analysis, save_current
from krafty_lib.warehouse.changes import rebuild_changes
from krafty_lib.warehouse.routes import settle_item, store_routes
from krafty_lib.warehouse.subjects import known_subjects
from tests.warehouse.made_fits import made_fit, store

ARG, BRA, CAN, FRA, JPN = 9, 21, 33, 68, 110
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
    BLIP, DRIFT, STILL, WRONG_WAY, TINY, SELLER = (auto() for _ in range(6))
    RETURN, SLUMP = auto(), auto()
    HIDDEN, OTHER_SIDE, ROUTES, SUCCESSION, AMONG_MANY, SHOCKS = (auto() for _ in range(6))


def bought(from_argentina, from_brazil):
    return {(ARG, MAR): from_argentina, (BRA, MAR): from_brazil}


def moving(*years, rest=None):
    """Morocco's routes in the years up to 2012, in which it moves."""
    first = 2013 - len(years)
    return {
        y: (routes | (rest or {}), AFTER if y == 2012 else BEFORE)
        for y, routes in enumerate(years, first)
    }


def shocks(year):
    """Steady until 2012, but for Kenya, whose imports always swing."""
    usual = {(ARG, MAR): 100, (FRA, TUN): 100, (FRA, KEN): 300 if year % 2 else 30}
    changed = {(ARG, MAR): 0, (BRA, MAR): 100, (FRA, TUN): 10, (BRA, PER): 400, (BRA, CHL): 130}
    return usual | changed if year == 2012 else usual


# For each case and year, the routes beside STEADY, and the clusters.
CASES = {
    Case.SWITCH: moving(bought(90, 10), bought(40, 160)) | {2013: (bought(0, 200), AFTER)},
    Case.BLIP: moving(bought(100, 0), bought(0, 100)) | {2013: (bought(100, 0), BEFORE)},
    Case.DRIFT: moving(bought(75, 25), bought(65, 35), bought(55, 45), bought(45, 55)),
    Case.STILL: moving(bought(52, 48), bought(48, 52)),
    Case.WRONG_WAY: moving(bought(52, 48), bought(95, 5)),
    Case.TINY: moving(bought(0.5, 0), bought(0, 0.5)),
    Case.RETURN: moving(
        *(bought(*each) for each in ((0, 5e3), (0, 5e3), (5e3, 0), (0, 5e3))), rest=GIANT
    ),
    Case.SLUMP: moving(
        *(bought(*each) for each in ((5e3, 0), (5e3, 0), (5e3, 0), (0, 1e3))), rest=GIANT
    ),
    Case.SELLER: {
        2011: (bought(100, 0), BEFORE),
        2012: (bought(100, 0) | {(MAR, PER): 300}, ((ARG,), (BRA, MAR), (DZA, EGY), BEFORE[3])),
    },
    Case.HIDDEN: moving(
        *(bought(*each) | {(CAN, MAR): (170, None)} for each in ((99, 1), (1, 99)))
    ),
    Case.OTHER_SIDE: moving(bought((90, None), 10), bought((None, 1), 10)),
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
    Case.AMONG_MANY: {
        2011: ({}, ((ARG,), (BRA, CHL, COL, PER))),
        2012: ({(ARG, TUN): 1, (ARG, KEN): 1, (ARG, MAR): 1}, ((ARG, TUN, KEN, MAR), (BRA, CHL))),
    },
    Case.SHOCKS: {year: (shocks(year), BEFORE) for year in range(2008, 2013)},
}


def build(con, folder):
    items = {
        case.value: {year: both_sides(STEADY | routes) for year, (routes, _) in years.items()}
        for case, years in CASES.items()
    }
    MadeSource(items, SILENT).load(con, folder)
    subjects = known_subjects(con)
    for case, years in CASES.items():
        settled = settle_item(con, subjects[case])
        store_routes(con, settled)
        fits = [fit_of(settled.routes, year, groups) for year, (_, groups) in years.items()]
        store(con, *fits, item=case.value)
        save_current(con, Analysis(case.value, case.name), run_id=1, inputs_digest="")
    rebuild_changes(con, *items)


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
