"""The work that is sent to workers: matrices in, fits out, and no disk or warehouse between."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from krafty_lib.errors import explain, is_interrupt
from krafty_lib.trade.matrix import METHOD_VERSION, Recipe, TradeMatrix
from krafty_lib.trade.results import YearFit


@dataclass(frozen=True)
class Order:
    matrix: TradeMatrix
    recipe: Recipe

    @cached_property
    def digest(self) -> str:
        """Equal for two orders exactly when their fits would be."""
        matrix = self.matrix
        labels = repr((METHOD_VERSION, self.recipe, matrix.year, matrix.names))
        digest = hashlib.sha256(labels.encode())
        for array in (matrix.countries, matrix.exporters, matrix.importers, matrix.amounts):
            digest.update(array.tobytes())
        return digest.hexdigest()


@dataclass(frozen=True)
class FitFailure:
    reason: str


FitResult = YearFit | FitFailure


class FitJob:
    """No dataclass, since Prefect would search every field of one for futures, several times."""

    def __init__(self, orders: Sequence[Order]) -> None:
        self.orders = orders


class Workers(Protocol):
    @property
    def count(self) -> int: ...

    def submit(self, job: FitJob) -> Callable[[], list[FitResult]]:
        """Start fitting; the function returned waits for the results."""


def fit_matrices(job: FitJob) -> list[FitResult]:
    return [_fit(order) for order in job.orders]


def _fit(order: Order) -> FitResult:
    # scikit-learn takes a second to import, which a refresh with nothing to fit shouldn't pay.
    from krafty_lib.trade.fit import fit_year

    try:
        return fit_year(order.matrix, order.recipe)
    except Exception as error:
        if is_interrupt(error):
            raise
        return FitFailure(f"Clustering {order.matrix.year} failed. {explain(error)}")
