"""What a refresh is asked to do."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, Self

from krafty_lib.errors import KraftyError
from krafty_lib.trade.matrix import RecipeName
from krafty_lib.warehouse.analyses import Analysis, Measure, ReportedBy

_YEARS = re.compile(r"(\d{4})(?:\s*[-\N{EN DASH}:]\s*(\d{4}))?")


def as_texts(given: object) -> tuple[str, ...]:
    """None, one value or several, as text."""
    values = given if isinstance(given, list | tuple) else [] if given is None else [given]
    return tuple(map(str, values))


def parse_years(years: str | int | Sequence[int] | None) -> tuple[int, ...] | None:
    """Years from `2023`, `2010,2023`, `2010-2023`, a mix of those, or a list."""
    parts = [part for text in as_texts(years) for part in text.split(",")]
    chosen: set[int] = set()
    for part in parts:
        match = _YEARS.fullmatch(part.strip())
        if not match:
            raise KraftyError(f"Can't read {part!r} as years. Write 2023, 2010,2023 or 2010-2023.")
        first, last = sorted([int(match[1]), int(match[2] or match[1])])
        chosen.update(range(first, last + 1))
    return tuple(sorted(chosen)) or None


@dataclass(frozen=True)
class Request:
    """The items to analyse. A setting left as None stays as each item has it."""

    items: tuple[str, ...] = ()
    all_items: bool = False
    years: tuple[int, ...] | None = None
    measure: Measure | None = None
    reported_by: ReportedBy | None = None
    recipe: RecipeName | None = None
    k: int | Literal["auto"] | None = None
    seed: int | None = None

    @classmethod
    def from_parameters(cls, parameters: Mapping[str, Any]) -> Self:
        """From the refresh flow's parameters, which include others."""
        given = {field.name: parameters[field.name] for field in fields(cls)}
        given.update(items=as_texts(given["items"]), years=parse_years(given["years"]))
        return cls(**given)

    def __post_init__(self) -> None:
        if self.items and self.all_items:
            raise KraftyError("Give --item or --all-items, not both.")
        if isinstance(self.k, int) and not 1 <= self.k < 2**31:
            raise KraftyError(f"--k is a number of clusters from 1 up, or auto; got {self.k}.")
        if self.seed is not None and not 0 <= self.seed < 2**32:
            raise KraftyError(f"--seed runs from 0 to {2**32 - 1}; got {self.seed}.")

    def applied_to(self, analysis: Analysis) -> Analysis:
        recipe = analysis.recipe
        years = None
        if self.years and analysis.years is not None:
            years = tuple(sorted({*analysis.years, *self.years}))
        return replace(
            analysis,
            measure=self.measure or analysis.measure,
            reported_by=self.reported_by or analysis.reported_by,
            recipe=replace(
                recipe,
                name=self.recipe or recipe.name,
                k=None if self.k == "auto" else self.k or recipe.k,
                seed=recipe.seed if self.seed is None else self.seed,
            ),
            years=years,
        )
