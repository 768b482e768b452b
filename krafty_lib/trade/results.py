"""What a fit returns. These travel between processes, so they hold plain data only."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Side = Literal["export", "import"]


@dataclass(frozen=True)
class Cluster:
    name: str
    typical_country_code: int
    stability: float


@dataclass(frozen=True)
class Scree:
    """Singular values in falling order; `elbow` is the rank, from 1, of the last above it."""

    matrix: Literal["export", "import", "joint", "mase"]
    singular_values: tuple[float, ...]
    elbow: int


@dataclass(frozen=True, eq=False)
class YearFit:
    """One year's clusters. Each array has a row per entry of `countries`.

    `labels` are positions in `clusters`; `export_labels` and `import_labels` are positions in
    `export_names` and `import_names`. `coordinates` is (n, 2), from FastMap. `note` says why a
    thin year got a simpler answer. A country in no bloc has "few exports" or "few imports"; the
    paper's recipe has no such states, and leaves those two arrays out.
    """

    year: int
    countries: NDArray[np.int64]
    labels: NDArray[np.int64]
    export_labels: NDArray[np.int64]
    import_labels: NDArray[np.int64]
    confidence: NDArray[np.float64]
    coordinates: NDArray[np.float64]
    clusters: tuple[Cluster, ...]
    export_names: tuple[str, ...]
    import_names: tuple[str, ...]
    screes: tuple[Scree, ...]
    note: str | None = None
    is_in_export_bloc: NDArray[np.bool_] | None = None
    is_in_import_bloc: NDArray[np.bool_] | None = None


@dataclass(frozen=True, eq=False)
class CrossYearFit:
    """One side's views of two years clustered jointly, on the countries that trade in both."""

    side: Side
    from_year: int
    to_year: int
    countries: NDArray[np.int64]
    from_labels: NDArray[np.int64]
    to_labels: NDArray[np.int64]
    krafty_labels: NDArray[np.int64]
    mase_labels: NDArray[np.int64]
