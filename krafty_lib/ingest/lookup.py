"""Gives every row of a column the meaning of its label, which is worked out once."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from krafty_lib.ingest.tables import Rows
from krafty_lib.ingest.vocabulary import LabelError, tidy

Cells = Mapping[str, str]
"""A row's text by the role of its column; empty for a role that the rows lack."""
Codes = NDArray[np.int32]

# What a label can mean besides a code or an index.
_UNSEEN, WRONG, TOTAL, DROPPED, ABSENT = -1, -2, -3, -4, -5

_N_SLOTS = 2**16


class Lookup:
    """A label is known by a key: the small number that it is, or else a hash of its cells."""

    def __init__(self, columns: Mapping[str, int], find: Callable[[Cells], int]) -> None:
        self._columns, self._find = columns, find
        self._known: dict[int, int] = {}
        # Caches that NumPy can read in bulk. A hash has the slot of its last bits.
        self._by_number = np.full(_N_SLOTS, _UNSEEN, np.int32)
        self._by_slot, self._hashes = self._by_number.copy(), np.ones(_N_SLOTS, np.int64)

    def __call__(self, rows: Rows) -> Codes:
        keys = self._keys(rows)
        if keys.dtype == np.uint16:
            codes = self._by_number.take(keys)
            is_new = codes == _UNSEEN
        else:
            slots = keys & _N_SLOTS - 1
            codes, is_new = self._by_slot.take(slots), self._hashes.take(slots) != keys
        if is_new.any():
            new = np.flatnonzero(is_new)
            labels = pl.Series(keys[new])
            firsts = new[labels.arg_unique().to_numpy()].tolist()
            meanings = [self._meaning(rows, int(keys[row]), row) for row in firsts]
            codes[new] = labels.replace_strict(pl.Series(keys[firsts]), meanings).to_numpy()
        return codes

    def errors(self, rows: Rows, wrong: NDArray[np.intp]) -> Iterator[tuple[int, LabelError]]:
        """Of these rows, the first with each label, and what is wrong with it."""
        if not wrong.size:
            return
        for row in wrong[pl.Series(self._keys(rows)[wrong]).arg_unique().to_numpy()].tolist():
            try:
                self._find(self._cells(rows, row))
            except LabelError as error:
                yield row, error
            else:
                yield row, LabelError("it has a code without a name")

    def _keys(self, rows: Rows) -> NDArray[Any]:
        columns = [rows.column(at) for at in self._present(rows).values()]
        if not columns:
            return np.zeros(rows.frame.height, np.uint16)
        if columns[0].dtype == pl.UInt16:
            return columns[0].to_numpy()
        hashes = pl.DataFrame(columns).hash_rows() if columns[1:] else columns[0].hash()
        return hashes.to_numpy().view(np.int64)

    def _meaning(self, rows: Rows, key: int, row: int) -> int:
        """A wrong label matters only in a row that has an amount, so a footnote is no error."""
        if key not in self._known:
            try:
                self._known[key] = self._find(self._cells(rows, row))
            except LabelError:
                return WRONG  # Not kept: a new code is right once its name has been read.
        code, slot = self._known[key], key % _N_SLOTS
        if key == slot:
            self._by_number[key] = code
        else:
            self._hashes[slot], self._by_slot[slot] = key, code
        return code

    def _cells(self, rows: Rows, row: int) -> Cells:
        present = self._present(rows).items()
        return defaultdict(str, {role: tidy(rows.text(at, row)) for role, at in present})

    def _present(self, rows: Rows) -> dict[str, int]:
        return {role: at for role, at in self._columns.items() if str(at) in rows.frame}
