"""The rows that the queries in sql/report/ return."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from datetime import date
from typing import TYPE_CHECKING, TypeVar

from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.sql_files import read_sql

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Row = TypeVar("Row", bound="DataclassInstance")
Key = TypeVar("Key")
# A cluster of one view: its number and its name.
Bloc = tuple[int, str]


def fetch(con: DuckDBPyConnection, kind: type[Row], query: str, **parameters: object) -> list[Row]:
    """Run a query, and keep the columns that `kind` has fields for."""
    result = con.execute(read_sql(f"report/{query}"), parameters)
    columns = [name for name, *_ in result.description]
    wanted = [columns.index(field.name) for field in fields(kind)]
    return [kind(*[row[place] for place in wanted]) for row in result.fetchall()]


def grouped(rows: Iterable[Row], key: Callable[[Row], Key]) -> dict[Key, list[Row]]:
    """Rows by key, in their order; a key without rows gives an empty list."""
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


@dataclass(frozen=True)
class Source:
    description: str
    is_fao_data: bool
    is_whole_world: bool
    release_date: date | None
    accessed_on: date | None
    checksum: str


@dataclass(frozen=True)
class Area:
    country_code: int
    country: str
    name: str
    iso3: str | None
    m49: str | None
    successor_codes: list[int]


@dataclass(frozen=True)
class Item:
    """An analysis. Its figures are those of `main_year`: the last complete one, if any is."""

    item_code: int
    name: str
    measure: str
    unit: str
    reported_by: str
    recipe: str
    k: int | None
    seed: int
    stale_reason: str | None
    years: list[int]
    provisional_years: list[int]
    crossed_years: list[list[int]]
    main_year: int
    n_countries: int
    is_thin: bool
    n_clusters: int | None
    previous_year: int | None
    n_confirmed: int | None
    redirected_share: float | None
    fits_digest: str

    def label(self, year: int) -> str:
        return f"{year} (provisional)" if year in self.provisional_years else str(year)


@dataclass(frozen=True)
class Volume:
    item_code: int
    amount: float


@dataclass(frozen=True)
class Member:
    """`trade_share` is the mean of the country's shares of world exports and imports."""

    year: int
    country_code: int
    cluster_id: int
    export_bloc: Bloc
    import_bloc: Bloc
    confidence: float
    fastmap_x: float
    fastmap_y: float
    exports: float
    imports: float
    trade_share: float
    top_buyer_code: int | None
    top_buyer_share: float
    top_supplier_code: int | None
    top_supplier_share: float
    is_likely_hub: bool


@dataclass(frozen=True)
class Cluster:
    year: int
    cluster_id: int
    name: str
    n_countries: int
    typical_country_code: int
    export_share: float
    import_share: float
    stability: float
    note: str | None


@dataclass(frozen=True)
class Partner:
    year: int
    cluster_id: int
    side: str
    partner_code: int
    share: float


@dataclass(frozen=True)
class Scree:
    year: int
    matrix: str
    elbow: int
    singular_values: list[float]


@dataclass(frozen=True)
class MatrixCell:
    year: int
    exporter_code: int
    importer_code: int
    share: float


@dataclass(frozen=True)
class Silence:
    year: int
    side: str
    country_code: int
    share: float
    share_year: int


@dataclass(frozen=True)
class Coverage:
    year: int
    n_reporters: int
    both_sides_share: float


@dataclass(frozen=True)
class Revision:
    year: int
    country_code: int
    previous_cluster_id: int | None
    cluster_id: int | None


@dataclass(frozen=True)
class Move:
    from_year: int
    to_year: int
    country_code: int
    from_cluster_id: int | None
    to_cluster_id: int | None
    change: str
    verdict: str | None
    reason: str | None
    amount_redirected: float


@dataclass(frozen=True)
class Event:
    from_year: int
    to_year: int
    from_cluster_id: int | None
    to_cluster_id: int | None
    event: str

    def involved(self, moves: Iterable[Move]) -> list[Move]:
        """The moves along this link; all in or out of a cluster that appeared or dissolved."""
        return [
            move
            for move in moves
            if self.from_cluster_id in {None, move.from_cluster_id}
            and self.to_cluster_id in {None, move.to_cluster_id}
        ]

    def is_reporting_gap(self, moves: Iterable[Move]) -> bool:
        verdicts = [move.verdict for move in self.involved(moves)]
        return 2 * verdicts.count("reporting_gap") > len(verdicts)


@dataclass(frozen=True)
class Trader:
    """One side of a country in two years.

    `size` is the larger of its shares of world trade. `hidden_share` is the larger amount on routes
    that can't be compared, over the larger of its two totals.
    """

    country_code: int
    side: str
    size: float
    from_amount: float
    to_amount: float
    from_world_share: float
    to_world_share: float
    from_comparable_amount: float
    to_comparable_amount: float
    from_comparable_world_share: float
    to_comparable_world_share: float
    share_gain: float
    from_unobserved_amount: float
    to_unobserved_amount: float
    hidden_share: float
    top_unobserved_partner_code: int | None
    partner_shift: float
    amount_redirected: float
    from_has_reported: bool
    to_has_reported: bool
    has_state_changed: bool


@dataclass(frozen=True)
class Route:
    exporter_code: int
    importer_code: int
    size: float
    from_amount: float
    to_amount: float
    from_comparable_amount: float
    to_comparable_amount: float
    comparable_change: float | None
    from_comparable_share_of_exports: float
    to_comparable_share_of_exports: float
    from_comparable_share_of_imports: float
    to_comparable_share_of_imports: float
    from_is_disputed: bool | None
    to_is_disputed: bool | None
    is_disputed: bool


@dataclass(frozen=True)
class CrossYearCluster:
    side: str
    krafty_cluster: int
    country_codes: list[int]
    mase_clusters: list[int]
