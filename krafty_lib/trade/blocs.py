"""The default recipe's view of one side: blocs of countries with like partners, and the rest.

Small traders change partners from one shipment to the next, so a country's reach grows with its
size: a large one always joins its nearest bloc, and a small one only if it is much like the
members. Those that join none are in state 0, "few exports" or "few imports".
"""

from dataclasses import dataclass
from math import ceil, sqrt

import numpy as np

from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.method.joint.elbow import elbows
from krafty_lib.trade.bloc_search import find_centres
from krafty_lib.trade.results import Scree, Side
from krafty_lib.trade.sides import VIEW_SCREE_LENGTH, SideFlows, View, unit_rows


@dataclass(frozen=True)
class SideTuning:
    power: float  # of partner shares, in a profile
    weight_power: float  # of a country's size, in a centre
    slope: float  # of reach against log size: steeper makes clusters last longer and predict less
    blocs: int  # before unusual giants get their own; more than these don't recur the next year


TUNING: dict[Side, SideTuning] = {
    # Sellers are few and unequal, and the large ones should set the blocs.
    "export": SideTuning(power=1 / 2, weight_power=1 / 3, slope=0.25, blocs=3),
    # A buyer's list of suppliers outlasts their shares, so its profile is flattened more.
    "import": SideTuning(power=1 / 3, weight_power=0.1, slope=0.4, blocs=5),
}

# Reach is a squared distance between profiles, which run from 0 to 2 apart.
REACH_AT_PIVOT = 0.7
FULL_REACH = 2.0

# From this share of world exports, or of imports, a country is never a small trader, however
# unusual its partners: it joins a bloc on that side, unless it already has one among the buyers.
SIZEABLE_SHARE = 0.0025

# From this share of world exports it is a seller, whatever it buys.
SELLER_SHARE = 0.01

# From this share it may have a bloc to itself.
GIANT_SHARE = 0.02

# Exports are concentrated in every item, so one pivot serves. A lower one lets in re-exporters,
# whose customers don't last; a higher one leaves out real producers.
EXPORT_PIVOT = 0.004

# The import pivot is the size of a middling importer: the geometric mean between these quantiles,
# which noise moves less than the median. The cap keeps it small when importers are few.
MIDDLING = (0.34, 0.64)
LARGEST_IMPORT_PIVOT = 0.001


@dataclass(frozen=True, eq=False)
class BlocView(View):
    """State 0 has a centre of zeros. From its `sure_sizes` entry, a country always joins a bloc."""

    pivot: float
    sure_sizes: Floats
    has_few = True

    def assign(self, shares: Floats) -> Ints:
        flows, blocs = self.flows, self.centres[1:]
        flattened = shares ** TUNING[flows.side].power
        lengths = np.sqrt(flows.totals(flattened**2))
        products = flows.project(flattened, blocs) / np.where(lengths > 0, lengths, 1)
        distances = 1 - 2 * products + (blocs**2).sum(axis=1)[:, None, None]
        reaches = _reach(flows.totals(shares), flows.side, self.pivot, self.sure_sizes[:, None])
        return np.where(distances.min(axis=0) <= reaches, 1 + distances.argmin(axis=0), 0)


def fit_blocs(sold: SideFlows, bought: SideFlows, extra: int = 0) -> tuple[BlocView, BlocView]:
    """The export and import views, each allowed `extra` more blocs than usual."""
    sizeable = np.full(bought.n_countries, SIZEABLE_SHARE)
    imports = _fit_side(bought, _import_pivot(bought.sizes), sizeable, extra)
    sure_sizes = np.where(imports.states > 0, SELLER_SHARE, SIZEABLE_SHARE)
    return _fit_side(sold, EXPORT_PIVOT, sure_sizes, extra), imports


def _reach(sizes: Floats, side: Side, pivot: float, sure_sizes: Floats) -> Floats:
    """How far, in squared distance, countries of these sizes go to join a bloc."""
    with np.errstate(divide="ignore"):
        by_size = REACH_AT_PIVOT + TUNING[side].slope * np.log(sizes / pivot)
    return np.where(sizes >= sure_sizes, np.maximum(by_size, FULL_REACH), by_size)


def _fit_side(flows: SideFlows, pivot: float, sure_sizes: Floats, extra: int) -> BlocView:
    tuning = TUNING[flows.side]
    reaches = _reach(flows.sizes, flows.side, pivot, sure_sizes)
    can_join = reaches > 0
    sizes = flows.sizes[can_join]
    profiles = unit_rows(flows.table[can_join] ** tuning.power)
    # A handful of traders can't support the usual number of blocs.
    usual = min(tuning.blocs, ceil(sqrt(len(sizes))))
    centres = find_centres(
        profiles,
        sizes**tuning.weight_power,
        reaches[can_join],
        k=min(usual + extra, len(sizes)),
        giants=np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= GIANT_SHARE)],
    )
    values = np.linalg.svd(profiles, compute_uv=False)[:VIEW_SCREE_LENGTH]
    scree = Scree(flows.side, tuple(values.tolist()), elbows(values, 2)[-1])
    centres = np.vstack([np.zeros(flows.n_countries), centres])
    return BlocView(flows, centres, scree, pivot, sure_sizes)


def _import_pivot(sizes: Floats) -> float:
    logs = np.sort(np.log(sizes[sizes > 0]))
    first, last = (int(quantile * len(logs)) for quantile in MIDDLING)
    return min(float(np.exp(logs[first : last + 1].mean())), LARGEST_IMPORT_PIVOT)
