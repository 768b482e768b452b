"""The default recipe's view of one side: blocs of countries with like partners, and the rest.

Small traders change partners from one shipment to the next, so a country's reach grows with its
size: a large one always joins its nearest bloc, and a small one only if it is much like the
members. Those that join none are in state 0, "few exports" or "few imports".
"""

from dataclasses import dataclass
from functools import cached_property
from math import ceil, sqrt

import numpy as np

from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.method.elbow import elbows
from krafty_lib.trade.bloc_search import find_centres
from krafty_lib.trade.results import Scree, Side
from krafty_lib.trade.sides import VIEW_SCREE_LENGTH, SideFlows, unit_rows

# Profiles are partner shares to this power. A buyer's list of suppliers outlasts their shares, so
# imports are flattened more.
POWER: dict[Side, float] = {"export": 1 / 2, "import": 1 / 3}

# More blocs than these don't recur in the next year. Taking the number from each view's own elbow
# made clusters less persistent and no more predictive.
MOST_BLOCS: dict[Side, int] = {"export": 4, "import": 6}

# Reach, as a squared distance between profiles (0 to 2), is REACH_AT_PIVOT + REACH_SLOPE *
# ln(size / pivot). A steeper slope makes clusters last longer and predict less.
REACH_AT_PIVOT = 0.7
REACH_SLOPE = 0.35

# A country with this share of world trade is never "few", however unusual its partners.
GIANT_SHARE = 0.02
GIANT_REACH = 2.0

# Exports are concentrated in every item, so one pivot serves. A lower one lets in re-exporters,
# whose customers don't last; a higher one leaves out real producers.
EXPORT_PIVOT = 0.004

# The import pivot is the size of the middling importer: the geometric mean between these
# quantiles, which noise moves less than the median. The cap keeps it small when importers are few.
MIDDLING = (0.35, 0.65)
LARGEST_IMPORT_PIVOT = 0.001

# Weights in a centre are size to this power: giants count for more, but don't set it alone.
WEIGHT_POWER = 0.1


@dataclass(frozen=True, eq=False)
class BlocView:
    """`centres` has a row for each state; that of state 0 is zero."""

    flows: SideFlows
    pivot: float
    centres: Floats
    scree: Scree
    has_few = True

    @property
    def n_states(self) -> int:
        return len(self.centres)

    @cached_property
    def states(self) -> Ints:
        return self.assign(self.flows.shares[:, None])[:, 0]

    def assign(self, shares: Floats) -> Ints:
        """The (countries, draws) states that other (routes, draws) shares would get."""
        blocs = self.centres[1:]
        flattened = shares ** POWER[self.flows.side]
        lengths = np.sqrt(self.flows.totals(flattened**2))
        products = self.flows.project(flattened, blocs) / np.where(lengths > 0, lengths, 1)
        distances = 1 - 2 * products + (blocs**2).sum(axis=1)[:, None, None]
        joins = distances.min(axis=0) <= reach(self.flows.totals(shares), self.pivot)
        return np.where(joins, 1 + distances.argmin(axis=0), 0)


def reach(sizes: Floats, pivot: float) -> Floats:
    """How far, in squared distance, countries of these sizes go to join a bloc."""
    with np.errstate(divide="ignore"):
        by_size = REACH_AT_PIVOT + REACH_SLOPE * np.log(sizes / pivot)
    return np.where(sizes >= GIANT_SHARE, np.maximum(by_size, GIANT_REACH), by_size)


def fit_blocs(flows: SideFlows, extra: int = 0) -> BlocView:
    """Find one side's blocs, allowing `extra` more than usual."""
    pivot = EXPORT_PIVOT if flows.side == "export" else _import_pivot(flows.sizes)
    reaches = reach(flows.sizes, pivot)
    can_join = reaches > 0
    profiles = unit_rows(flows.table[can_join] ** POWER[flows.side])
    # A handful of traders can't support the usual number of blocs.
    usual = min(MOST_BLOCS[flows.side], ceil(sqrt(len(profiles))))
    centres = find_centres(
        profiles,
        flows.sizes[can_join] ** WEIGHT_POWER,
        reaches[can_join],
        min(usual + extra, len(profiles)),
    )
    values = np.linalg.svd(profiles, compute_uv=False)[:VIEW_SCREE_LENGTH]
    scree = Scree(flows.side, tuple(values.tolist()), elbows(values, 2)[-1])
    return BlocView(flows, pivot, np.vstack([np.zeros(flows.n_countries), centres]), scree)


def _import_pivot(sizes: Floats) -> float:
    logs = np.sort(np.log(sizes[sizes > 0]))
    first, last = (int(quantile * len(logs)) for quantile in MIDDLING)
    return min(float(np.exp(logs[first : last + 1].mean())), LARGEST_IMPORT_PIVOT)
