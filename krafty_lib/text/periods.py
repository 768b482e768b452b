"""A year, or a run of years whose mean is wanted."""

import re
from dataclasses import dataclass
from typing import Self

from krafty_lib.errors import KraftyError

_PERIOD = re.compile(r"(\d{1,4})(?:\s*[-\N{EN DASH}]\s*(\d{1,4}))?")


@dataclass(frozen=True, order=True)
class Period:
    """
    >>> str(Period.parse("2008-2010")), str(Period.parse(2023))
    ('2008-2010', '2023')
    """

    first: int
    last: int

    @classmethod
    def parse(cls, text: int | str) -> Self:
        found = _PERIOD.fullmatch(str(text).strip())
        if not found:
            raise KraftyError(f"{text!r} is neither a year nor a period such as 2008-2010.")
        period = cls(int(found[1]), int(found[2] or found[1]))
        if period.last < period.first:
            raise KraftyError(f"The period {text} ends before it starts. Write both years in full.")
        return period

    @property
    def years(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def label(self) -> str:
        return str(self).replace("-", "\N{EN DASH}")

    def __str__(self) -> str:
        """As the `compare_` macros take it."""
        return str(self.last) if self.first == self.last else f"{self.first}-{self.last}"
