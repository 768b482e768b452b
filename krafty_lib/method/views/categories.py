"""Labels of any type as whole numbers."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from krafty_lib.method.arrays import Ints


@dataclass(frozen=True)
class Categories:
    """The labels of a 1-D view or a categorical column, sorted."""

    values: Any

    @classmethod
    def among(cls, labels: Any) -> Self:
        labels = labels[~pd.isna(labels)]
        if labels.dtype.kind != "O":
            return cls(np.unique(labels))
        distinct = pd.unique(labels)
        keys = [(type(x).__name__, x if isinstance(x, int | float) else str(x)) for x in distinct]
        return cls(distinct[sorted(range(len(keys)), key=keys.__getitem__)])

    def __len__(self) -> int:
        return len(self.values)

    def codes(self, labels: Any) -> Ints:
        """The position of each label, or -1 for one that is missing or wasn't seen."""
        if labels.dtype.kind == self.values.dtype.kind != "O" and len(self):
            places = np.minimum(np.searchsorted(self.values, labels), len(self) - 1)
            return np.where(self.values[places] == labels, places, -1)
        known = pd.Index(self.values, dtype=object, tupleize_cols=False)
        return known.get_indexer(pd.Index(labels, dtype=object, tupleize_cols=False))

    def labels(self, codes: Ints) -> Ints:
        """As the model of a view, each label is a cluster."""
        return codes
