"""The work that is sent to workers: matrices in, fits out, and no disk or warehouse between."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from krafty_lib.errors import explain
from krafty_lib.trade.matrix import METHOD_VERSION, Recipe, TradeMatrix
from krafty_lib.trade.results import YearFit


@dataclass(frozen=True)
class FitFailure:
    reason: str


FitResults = list[YearFit] | FitFailure


class FitJob:
    """No dataclass, since Prefect would search every field of one for futures, several times."""

    def __init__(self, matrices: Sequence[TradeMatrix], recipe: Recipe) -> None:
        self.matrices, self.recipe = matrices, recipe


class Workers(Protocol):
    @property
    def count(self) -> int: ...

    def submit(self, job: FitJob) -> Callable[[], FitResults]:
        """Start fitting; the function returned waits for the results."""


def fit_matrices(job: FitJob) -> FitResults:
    # scikit-learn takes a second to import, which a refresh with nothing to fit shouldn't pay.
    from krafty_lib.trade.fit import fit_year

    fits = []
    for matrix in job.matrices:
        try:
            fits.append(fit_year(matrix, job.recipe))
        except Exception as error:
            return FitFailure(f"Clustering {matrix.year} failed. {explain(error)}")
    return fits


def fit_digest(matrix: TradeMatrix, recipe: Recipe) -> str:
    """Equal exactly when the fits would be."""
    digest = hashlib.sha256(repr((METHOD_VERSION, recipe, matrix.year, matrix.names)).encode())
    for array in (matrix.countries, matrix.exporters, matrix.importers, matrix.amounts):
        digest.update(array.tobytes())
    return digest.hexdigest()
