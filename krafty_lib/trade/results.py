"""What a fit returns. These travel between processes, so they hold plain data only."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from krafty_lib.method.arrays import Bools, Floats, Ints
from krafty_lib.trade.places import Region

Side = Literal["export", "import"]
Role = Literal["exporters", "buyers", "traders"]
# The ids that a warehouse holds, by year and then by country code.
PublishedIds = Mapping[int, Mapping[int, int]]


class Claim(NamedTuple):
    """What a name says of a cluster's members.

    They have the `role`, lie in the `place`, and do most of their trade with the `partners` (by
    code) or with the `partner_place`. The `leaders` are the largest. Without a role, a name only
    lists those.
    """

    role: Role | None
    place: Region | None = None
    partners: tuple[int, ...] = ()
    partner_place: Region | None = None
    leaders: tuple[int, ...] = ()

    @property
    def is_mixed(self) -> bool:
        """Most countries buy, so those that buy from no common source share nothing."""
        return self.role != "exporters" and not (self.partners or self.partner_place)


@dataclass(frozen=True)
class Cluster:
    """A joint cluster in one year. `stability` is its overlap with itself in perturbed runs."""

    id: int
    name: str
    claim: Claim
    typical_country_code: int
    stability: float


@dataclass(frozen=True)
class Scree:
    """Singular values in falling order; `elbow` is the rank, from 1, of the last above it."""

    matrix: Literal["export", "import", "joint", "mase"]
    singular_values: tuple[float, ...]
    elbow: int


@dataclass(frozen=True, eq=False)
class Grouping:
    """What a recipe finds in a year, with a row per country. All three kinds of id last."""

    ids: Ints
    export_ids: Ints
    import_ids: Ints
    confidence: Floats
    stability: Mapping[int, float]
    screes: tuple[Scree, ...]


@dataclass(frozen=True, eq=False)
class YearFit:
    """One year's clusters. Each array has a row per entry of `countries`.

    `labels` are positions in `clusters`; `export_labels` and `import_labels` are positions in
    `export_names` and `import_names`. `coordinates` is (n, 2), from FastMap. `note` says why a
    thin year got a simpler answer.
    """

    year: int
    countries: Ints
    labels: Ints
    export_labels: Ints
    import_labels: Ints
    confidence: Floats
    fits_name: Bools
    coordinates: Floats
    clusters: tuple[Cluster, ...]
    export_names: tuple[str, ...]
    import_names: tuple[str, ...]
    screes: tuple[Scree, ...]
    note: str | None = None

    @property
    def ids(self) -> Ints:
        return np.take([cluster.id for cluster in self.clusters], self.labels)


@dataclass(frozen=True, eq=False)
class CrossYearFit:
    """One side's views of two years clustered jointly, on the countries that trade in both."""

    side: Side
    from_year: int
    to_year: int
    countries: Ints
    from_labels: Ints
    to_labels: Ints
    krafty_labels: Ints
    mase_labels: Ints


@dataclass(frozen=True, eq=False)
class ItemFit:
    """Every year of an item, each with its digest.

    `published_years` are to be in the tables, and `outdated_years` are those of them that aren't
    there yet in this form. With nothing outdated, `years` is empty. `cross_years` renews the
    comparisons that the outdated years were part of.
    """

    item_code: int
    years: tuple[YearFit, ...]
    digests: Mapping[int, str]
    published_years: tuple[int, ...]
    outdated_years: tuple[int, ...]
    has_new_settings: bool = False
    is_new_method: bool = False
    cross_years: tuple[CrossYearFit, ...] = ()

    @property
    def n_fitted(self) -> int:
        return len(self.outdated_years)
