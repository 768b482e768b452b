"""What a fit is given: one year's trade in one item, and the recipe to apply."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

RecipeName = Literal["default", "paper"]

# Raise this when the same matrix and recipe would give another fit: refreshes then redo old years.
METHOD_VERSION = 1


@dataclass(frozen=True)
class Recipe:
    name: RecipeName = "default"
    k: int | None = None
    seed: int = 0


@dataclass(frozen=True, eq=False)
class TradeMatrix:
    """The routes of one item and year, without self-trade; every amount is positive.

    `countries` holds the sorted codes of all that trade and `names` their names. `exporters` and
    `importers` are positions in `countries`, sorted by exporter and then importer.
    """

    year: int
    countries: NDArray[np.int64]
    names: tuple[str, ...]
    exporters: NDArray[np.int64]
    importers: NDArray[np.int64]
    amounts: NDArray[np.float64]

    def to_dense(self) -> NDArray[np.float64]:
        """Exporters in rows, importers in columns."""
        dense = np.zeros((len(self.countries), len(self.countries)))
        dense[self.exporters, self.importers] = self.amounts
        return dense
