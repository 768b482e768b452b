"""How firmly countries sit in their clusters, from perturbed trade put through the fitted model."""

import numpy as np
from numpy.typing import NDArray

from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.trade.sides import View

DRAWS = 100

# Standard deviations of log amounts, of the order of one year's real change: each route moves by
# itself, and so does all that one country sells, or buys.
ROUTE_SIGMA = 1.0
COUNTRY_SIGMA = 0.5


def perturbed_labels(exports: View, imports: View, cell_labels: Ints, seed: int) -> Ints:
    """Each country's cluster in each draw, as (countries, draws). Nothing is refitted."""
    flows = exports.flows
    rng = np.random.default_rng(seed)
    selling, buying = rng.normal(0, COUNTRY_SIGMA, (2, flows.n_countries, DRAWS))
    routes = rng.normal(0, ROUTE_SIGMA, (len(flows.shares), DRAWS))
    shares = flows.shares[:, None] * np.exp(routes + selling[flows.owners] + buying[flows.partners])
    shares /= shares.sum(axis=0)
    labels: Ints = cell_labels[exports.assign(shares), imports.assign(shares)]
    return labels


def confidence(labels: Ints, perturbed: Ints) -> Floats:
    """The share of draws in which each country keeps its cluster."""
    kept: Floats = (perturbed == labels[:, None]).mean(axis=1)
    return kept


def stability(members: NDArray[np.bool_], perturbed_members: NDArray[np.bool_]) -> float:
    """A cluster's mean Jaccard overlap with its (countries, draws) perturbed selves."""
    shared = (members[:, None] & perturbed_members).sum(axis=0)
    either = (members[:, None] | perturbed_members).sum(axis=0)
    return float((shared / either).mean())
