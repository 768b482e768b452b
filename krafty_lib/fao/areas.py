"""Countries, and the areas that are sums or remainders of countries."""

from dataclasses import dataclass
from functools import cache

from krafty_lib.fao.names import read_list

# FAO numbers its regions and other groups of countries from here.
FIRST_GROUP_CODE = 5000
# Trade whose partner the reporter didn't name.
UNSPECIFIED_CODE = 252


@dataclass(frozen=True)
class Area:
    code: int
    name: str
    m49: str | None = None
    iso3: str | None = None
    iso2: str | None = None
    continent: str | None = None
    region: str | None = None
    first_year: int | None = None
    last_year: int | None = None
    successors: tuple[int, ...] = ()
    short_name: str | None = None
    is_aggregate: bool = False


@cache
def countries() -> tuple[Area, ...]:
    return tuple(_area(row, is_aggregate=False) for row in read_list("areas.csv"))


@cache
def aggregates() -> tuple[Area, ...]:
    return tuple(_area(row, is_aggregate=True) for row in read_list("aggregates.csv"))


def area_numbered(code: int) -> Area | None:
    return _by_code().get(code)


@cache
def _by_code() -> dict[int, Area]:
    return {area.code: area for area in aggregates() + countries()}


def _area(row: dict[str, str], *, is_aggregate: bool) -> Area:
    given = {column: value for column, value in row.items() if value}
    return Area(
        code=int(given["code"]),
        name=given["name"],
        m49=given.get("m49"),
        iso3=given.get("iso3"),
        iso2=given.get("iso2"),
        continent=given.get("continent"),
        region=given.get("region"),
        first_year=int(given["first_year"]) if "first_year" in given else None,
        last_year=int(given["last_year"]) if "last_year" in given else None,
        successors=tuple(map(int, given.get("successors", "").split())),
        short_name=given.get("short_name"),
        is_aggregate=is_aggregate,
    )
