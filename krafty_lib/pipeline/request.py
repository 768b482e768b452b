"""What a refresh is asked to do. Light to import, so that a mistake is named at once."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from krafty_lib.errors import KraftyError
from krafty_lib.ingest.sources import SourceRequest

if TYPE_CHECKING:
    from krafty_lib.ingest.options import ReadingOptions
    from krafty_lib.trade.matrix import RecipeName
    from krafty_lib.warehouse.results.analyses import Measure, ReportedBy

_YEARS = re.compile(r"(\d{4})(?:\s*[-\N{EN DASH}:]\s*(\d{4}))?")


@dataclass(frozen=True)
class Request:
    """The items to analyse. A setting left as None stays as each item has it."""

    items: tuple[str, ...] = ()
    all_items: bool = False
    merge: tuple[str, ...] = ()
    item_groups: Mapping[str, object] | None = None
    country_groups: Mapping[str, object] | None = None
    years: tuple[int, ...] | Literal["all"] | None = None
    measure: Measure | None = None
    reported_by: ReportedBy | None = None
    recipe: RecipeName | None = None
    k: int | Literal["auto"] | None = None
    seed: int | None = None
    reading: ReadingOptions | None = None
    production: str | None = None
    replace: bool = False
    accept: str | None = None
    """The checksum of a release that is let in, whatever it changes."""

    def __post_init__(self) -> None:
        if self.items and self.all_items:
            raise KraftyError("Give --item or --all-items, not both.")
        if isinstance(self.k, int) and not 1 <= self.k < 2**31:
            raise KraftyError(f"--k is a number of clusters from 1 up, or auto; got {self.k}.")
        if self.seed is not None and not 0 <= self.seed < 2**32:
            raise KraftyError(f"--seed runs from 0 to {2**32 - 1}; got {self.seed}.")


def named_source(fao: bool, sample: bool, locations: Sequence[str]) -> SourceRequest | None:
    if fao + sample + bool(locations) > 1:
        raise KraftyError("Give one of --fao, --sample and --source.")
    if locations:
        return SourceRequest("files", tuple(locations))
    return SourceRequest("fao" if fao else "sample") if fao or sample else None


def as_texts(given: object) -> tuple[str, ...]:
    """None, one value or several, as text."""
    values = given if isinstance(given, list | tuple) else [] if given is None else [given]
    return tuple(map(str, values))


def parse_years(years: str | int | Sequence[int] | None) -> tuple[int, ...] | Literal["all"] | None:
    """Years from `2023`, `2010,2023`, `2010-2023`, a mix of those, a list, or `all`."""
    if isinstance(years, str) and years.strip().lower() == "all":
        return "all"
    chosen: set[int] = set()
    for part in (part for text in as_texts(years) for part in text.split(",")):
        match = _YEARS.fullmatch(part.strip())
        if not match:
            raise KraftyError(
                f"Can't read {part!r} as years. Write 2023, 2010,2023, 2010-2023 or all."
            )
        first, last = sorted([int(match[1]), int(match[2] or match[1])])
        chosen.update(range(first, last + 1))
    return tuple(sorted(chosen)) or None
