"""Gives every row the meaning of its label, which is worked out once for each distinct label."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from krafty_lib.ingest.tables import Cells, Rows, first_rows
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
        self._meanings: dict[str, int] = {}
        self._errors: dict[str, LabelError] = {}

    def __call__(self, rows: Rows) -> Codes:
        labels, places = rows.labels(self._key)
        if new := [at for at, label in enumerate(labels) if label not in self._meanings]:
            for at, cells in zip(
                new, rows.cells(self._columns, first_rows(places)[new]), strict=True
            ):
                self._learn(labels[at], cells)
        return np.array([self._meanings[label] for label in labels], np.int32).take(places)

    def errors(self, wrong: Rows) -> list[tuple[int, LabelError]]:
        """Of these rows, the number of the first with each label, and what is wrong with it."""
        labels, places = wrong.labels(self._key)
        numbers = wrong.numbers[first_rows(places)].tolist()
        return [
            (number, self._errors[label]) for number, label in zip(numbers, labels, strict=True)
        ]

    def _learn(self, label: str, cells: Cells) -> None:
        """A wrong label matters only in a row that is kept, so its error waits."""
        try:
            self._meanings[label] = self._find(cells)
        except LabelError as error:
            self._meanings[label], self._errors[label] = WRONG, error
