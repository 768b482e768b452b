"""A report as it is staged: 24 bytes, with a key that is one integer, as those sort fastest."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from krafty_lib.ingest.figures import Reports
from krafty_lib.ingest.labels import YEARS, Side
from krafty_lib.ingest.units import Measure

RECORD = np.dtype(
    [("key", np.int64), ("amount", np.float64), ("row", np.uint32), ("part", np.uint32)]
)
Records = NDArray[np.void]
# Keys in their order, and the amount of each.
Figures = tuple[NDArray[np.int64], NDArray[np.float64]]
Keys = TypeVar("Keys", int, NDArray[np.int64])

# The stored columns, in the order of a key's figure.
FIGURES = [f"{side.name}_{measure.name}".lower() for measure in Measure for side in Side]


@dataclass(frozen=True)
class Field:
    shift: int
    n_bits: int

    def of(self, keys: Keys) -> Keys:
        return keys >> self.shift & (1 << self.n_bits) - 1


YEAR, EXPORTER, IMPORTER = Field(54, 9), Field(41, 13), Field(28, 13)
FIGURE, FLAG, UNREAD = Field(25, 3), Field(20, 5), Field(0, 20)


def pack(reports: Reports, out: Records) -> None:
    # The halves are put together in 32 bits, which takes half as long.
    high = (reports.year - YEARS.start) << EXPORTER.n_bits | reports.exporter
    low = reports.importer << FIGURE.n_bits | reports.measure * len(Side) + reports.side
    low = low << FLAG.n_bits | (0 if reports.flag is None else reports.flag)
    keys = high.astype(np.int64) << EXPORTER.shift | low.astype(np.int64) << FLAG.shift
    if reports.unread is not None:
        keys |= UNREAD.of(reports.unread.view(np.int64))
    out["key"], out["amount"], out["row"] = keys, reports.amount, reports.row
    out["part"] = 0 if reports.part is None else reports.part


def in_order(staged: Records) -> Figures:
    if staged.size >> UNREAD.n_bits:
        order = staged["key"].argsort()
        return staged["key"][order], staged["amount"][order]
    # Sorting with each position in a key's last bits is three times as quick as argsort.
    keys = staged["key"] & -1 << UNREAD.n_bits
    keys |= np.arange(keys.size)
    keys.sort()
    return keys, staged["amount"].take(UNREAD.of(keys))


def add_up(keys: NDArray[np.int64], amounts: NDArray[np.float64]) -> Figures:
    """One sorted key and sum for each figure. Neither depends on the order of the rows."""
    order = np.lexsort((amounts, keys >> FIGURE.shift))
    starts = np.flatnonzero(differs_from_previous(keys[order] >> FIGURE.shift))
    # The greatest key has a flag if any has.
    return np.maximum.reduceat(keys[order], starts), np.add.reduceat(amounts[order], starts)


def differs_from_previous(values: NDArray[np.int64]) -> NDArray[np.bool_]:
    return np.concatenate(([True], values[1:] != values[:-1]))
