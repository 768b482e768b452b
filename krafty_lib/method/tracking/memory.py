"""Where every row was when it was last seen, so that one that returns can start from there."""

from collections.abc import Hashable, Sequence

import numpy as np

from krafty_lib.method.arrays import Floats, Ints


class Memory:
    """Each row's label in every run, and its id. `fading` is what a unit of absence leaves."""

    def __init__(self, n_runs: int, fading: float) -> None:
        self._fading = fading
        self._columns: dict[Hashable, int] = {}
        # The last column stands for every newcomer.
        self._labels, self._ids, self._times = np.full((n_runs, 1), -1), np.full(1, -1), np.zeros(1)

    def recall(self, rows: Sequence[Hashable], time: float) -> tuple[Ints, Ints, Floats]:
        """The rows' (runs, n) labels and their ids, or -1, and how fresh these are, up to 1."""
        at = np.array([self._columns.get(row, -1) for row in rows])
        absences = np.maximum(time - 1 - self._times[at], 0)
        return self._labels.take(at, axis=1), self._ids[at], self._fading**absences

    def keep(self, rows: Sequence[Hashable], time: float, labels: Ints, ids: Ints) -> None:
        """Store a time's results. An absent row keeps its label while that cluster goes on."""
        at = np.array([self._columns.setdefault(row, len(self._columns)) for row in rows])
        if len(self._columns) >= len(self._ids):
            # The column of the newcomers is repeated for each of them.
            grown = np.minimum(np.arange(len(self._columns) + 1), len(self._ids) - 1)
            self._labels, self._ids = self._labels[:, grown], self._ids[grown]
            self._times = self._times[grown]
        run = np.arange(len(labels))[:, None]
        had_home, is_open = np.zeros((2, len(run), max(labels.max(), self._labels.max()) + 2), bool)
        had_home[run, self._labels[:, at]] = is_open[run, labels] = True
        numbers = is_open.cumsum(axis=1) - 1
        self._labels = np.where(had_home & is_open, numbers, -1)[run, self._labels]
        self._labels[:, at], self._ids[at], self._times[at] = numbers[run, labels], ids, time
