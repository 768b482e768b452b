"""What the user says about a table that can't speak for itself."""

import json
import shlex
from dataclasses import asdict, dataclass

from krafty_lib.errors import KraftyError

# Raise it when a table would be read differently, so that warehouses read theirs again.
READER_VERSION = 1

ROLES = (
    *("exporter", "importer", "reporter", "partner", "direction", "year", "month"),
    *("item", "product_code", "amount", "unit", "sum", "ignore"),
)
CODE_SYSTEMS = ("fao", "m49", "comtrade")


class ReadingError(KraftyError):
    """A table that can't be read as it is, and the options that would let it be."""

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(f"{cause}. {advice}".strip())
        self.cause, self.advice = cause, advice


def option(name: str, value: str) -> str:
    """An option as a message suggests it, quoted so that it can be pasted into a shell.

    >>> option("column", "sum=port"), option("unit", "1000 t")
    ('--column sum=port', "--unit '1000 t'")
    """
    return f"--{name} {shlex.quote(value)}"


@dataclass(frozen=True)
class ReadingOptions:
    """The default reads every layout that krafty knows."""

    columns: tuple[str, ...] = ()
    """Each is ROLE=HEADER. Rows are added up over a `sum` column; an `ignore` one is left out."""
    unit: str | None = None
    """Of amounts whose table names none."""
    codes: str | None = None
    """The system of countries that are bare numbers."""
    mapped_countries: tuple[str, ...] = ()
    """Each is NAME=COUNTRY."""
    dropped_countries: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        # Equal options compare equal, in whichever order and container they came.
        for name in ("columns", "mapped_countries", "dropped_countries"):
            object.__setattr__(self, name, tuple(sorted(set(getattr(self, name)))))
        for text in self.columns:
            role, _, header = text.partition("=")
            if role not in ROLES or not header:
                raise KraftyError(
                    f"--column takes ROLE=HEADER, not '{text}'. The roles are {', '.join(ROLES)}."
                )
        for text in self.mapped_countries:
            if not all(text.rpartition("=")):
                raise KraftyError(f"--map-country takes NAME=COUNTRY, not '{text}'.")
        if self.codes not in (None, *CODE_SYSTEMS):
            raise KraftyError(f"--codes is one of {', '.join(CODE_SYSTEMS)}, not '{self.codes}'.")

    def roles(self) -> list[tuple[str, str]]:
        return [(role, name) for role, _, name in (text.partition("=") for text in self.columns)]

    def as_typed(self) -> str:
        given = {
            "column": self.columns,
            "unit": [self.unit],
            "codes": [self.codes],
            "map-country": self.mapped_countries,
            "drop-country": self.dropped_countries,
        }
        return " ".join(option(name, each) for name in given for each in given[name] if each)

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "ReadingOptions":
        return cls(**json.loads(text))
