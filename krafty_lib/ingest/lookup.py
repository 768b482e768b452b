"""Gives every row of a column the meaning of its label, which is worked out once."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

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


class Lookup:
    def __init__(self, columns: Mapping[str, int], find: Callable[[Cells], int]) -> None:
        self._columns, self._find = columns, find
        # Numbers the distinct texts, for as long as this series lives.
        self._texts = pl.Series([""], dtype=pl.Categorical(pl.Categories.random()))
        self._by_text: Codes = np.empty(0, np.int32)
        self._by_number: Codes = np.empty(0, np.int32)

    def __call__(self, rows: Rows) -> Codes:
        present = [rows.column(at) for at in self._present(rows).values()]
        if not present:
            return np.full(rows.frame.height, self._try(rows, 0), np.int32)
        if present[0].dtype == pl.UInt16:
            self._by_number, codes = self._look_up(rows, present[0], self._by_number)
            # Once its name has been read, an unknown code is known.
            self._by_number[self._by_number == WRONG] = _UNSEEN
            return codes
        labels = present[0].fill_null("")
        for other in present[1:]:
            labels = labels + "\0" + other.fill_null("")
        numbers = labels.cast(self._texts.dtype).to_physical()
        self._by_text, codes = self._look_up(rows, numbers, self._by_text)
        return codes

    def errors(self, rows: Rows, wrong: NDArray[np.intp]) -> Iterator[tuple[int, LabelError]]:
        """Of these rows, the first with each WRONG label, and what is wrong with it."""
        if not wrong.size:
            return
        labels = rows.frame[wrong].select(*map(str, self._present(rows).values()), row=wrong)
        for row in labels.unique(labels.columns[:-1] or "row", maintain_order=True, keep="first")[
            "row"
        ]:
            try:
                self._find(self._cells(rows, row))
            except LabelError as error:
                yield row, error
            else:
                yield row, LabelError("an earlier row has its code but no name")

    def _look_up(self, rows: Rows, labels: pl.Series, known: Codes) -> tuple[Codes, Codes]:
        numbers = labels.to_numpy()
        if (n_new := int(numbers.max()) + 1 - known.size) > 0:
            known = np.pad(known, (0, n_new), constant_values=_UNSEEN)
        codes = known.take(numbers)
        if codes.min() >= 0 or not (unseen := np.flatnonzero(codes == _UNSEEN)).size:
            return known, codes
        for row in unseen[np.unique(numbers[unseen], return_index=True)[1]].tolist():
            known[numbers[row]] = self._try(rows, row)
        return known, known.take(numbers)

    def _try(self, rows: Rows, row: int) -> int:
        """A wrong label matters only in a row that has an amount, so a footnote is no error."""
        try:
            return self._find(self._cells(rows, row))
        except LabelError:
            return WRONG

    def _cells(self, rows: Rows, row: int) -> Cells:
        present = self._present(rows).items()
        return defaultdict(str, {role: tidy(rows.text(at, row)) for role, at in present})

    def _present(self, rows: Rows) -> dict[str, int]:
        return {role: at for role, at in self._columns.items() if str(at) in rows.frame}
