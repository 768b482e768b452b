"""Gives every row the meaning of its label, which is worked out once for each distinct label."""

from collections import defaultdict
from collections.abc import Callable, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from krafty_lib.ingest.tables import Cells, Mask, Rows
from krafty_lib.ingest.vocabulary import LabelError

Codes = NDArray[np.int32]

# What a label can mean besides a code or an index: it is an error, it adds up other rows, the user
# drops it, or it says that the row has no amount.
WRONG, TOTAL, DROPPED, ABSENT = -1, -2, -3, -4


class Lookup:
    """A label is a row's cells in some columns. With `by_first`, the first tells labels apart."""

    def __init__(
        self, columns: Mapping[str, int], find: Callable[[Cells], int], *, by_first: bool = False
    ) -> None:
        self._columns, self._find = columns, find
        self._key = list(columns.values())[: 1 if by_first else None]
        self._labels = pa.array([], pa.string())
        self._meanings: list[int] = []
        self._errors: dict[int, LabelError] = {}

    def __call__(self, rows: Rows) -> Codes:
        places = self._places(rows)
        return np.array(self._meanings, np.int32).take(places)

    def errors(self, rows: Rows, is_wrong: Mask) -> list[tuple[int, LabelError]]:
        """Of these rows, the number of the first with each label, and what is wrong with it."""
        wrong = rows.where(is_wrong)
        places, firsts = np.unique(self._places(wrong), return_index=True)
        numbers = wrong.numbers[firsts].tolist()
        return [
            (number, self._errors[at]) for number, at in sorted(zip(numbers, places, strict=True))
        ]

    def _places(self, rows: Rows) -> NDArray[np.int32]:
        """Each row's place among the labels met so far."""
        if not self._key:
            if not self._meanings:
                self._learn(defaultdict(str))
            return np.zeros(len(rows), np.int32)
        labels = rows.joined(self._key)
        places = pc.index_in(labels, self._labels)
        if places.null_count:
            new = pc.unique(labels.filter(places.is_null()))
            for cells in rows.cells(self._columns, np.asarray(pc.index_in(new, labels))):
                self._learn(cells)
            self._labels = pa.concat_arrays([self._labels, new])
            places = pc.index_in(labels, self._labels)
        return np.asarray(places)

    def _learn(self, cells: Cells) -> None:
        """A wrong label matters only in a row that is kept, so its error waits."""
        try:
            self._meanings.append(self._find(cells))
        except LabelError as error:
            self._errors[len(self._meanings)] = error
            self._meanings.append(WRONG)
