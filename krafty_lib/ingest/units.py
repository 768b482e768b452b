"""What a unit measures, and how much of it."""

import re
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache

from krafty_lib.ingest.vocabulary import LabelError, read_toml
from krafty_lib.text.words import fold


class FigureKind(IntEnum):
    """Quantities come first, since a side's flag is that of its first figure."""

    TONNES = 0
    HEAD_COUNT = 1
    OTHER_QUANTITY = 2
    VALUE_USD = 3


@dataclass(frozen=True)
class Unit:
    """An amount in this unit is `amount * times / per` of its measure."""

    name: str
    measure: FigureKind
    times: int = 1
    per: int = 1
    is_money: bool = False

    @property
    def is_one_tonne(self) -> bool:
        return self.measure == FigureKind.TONNES and self.times == self.per

    def is_same_as(self, other: "Unit") -> bool:
        is_named_alike = self.measure != FigureKind.OTHER_QUANTITY or self.name == other.name
        is_as_large = self.times * other.per == other.times * self.per
        return self.measure == other.measure and is_named_alike and is_as_large


def unit_named(name: str) -> Unit:
    """Any unit that isn't a weight, dollars or animals is kept as it is, apart from the rest."""
    if known := known_unit(name):
        return known
    if is_weight(name):
        raise LabelError(
            f"the unit '{name}' looks like a weight, but not one that krafty can convert for "
            "certain. Write it as t, kg or lb, with any factor in front, as in '60 kg'"
        )
    return other_unit(name)


def other_unit(name: str) -> Unit:
    return Unit(name.replace("³", "3"), FigureKind.OTHER_QUANTITY)


def known_unit(name: str) -> Unit | None:
    """
    >>> known_unit("Weight in thousand kg").times, known_unit("US$ million").times
    (1000, 1000000)
    """
    data = read_toml("units")
    if set(data["ambiguous"]) & set(name.split()) or re.search(r"\d[.,](?!000)\d|/", name):
        return None
    text = re.sub(data["fillers"], "", fold(name.replace("$", " usd ").replace("€", " eur ")))
    scale, rest = 1, []
    for word in re.findall(r"\d+s\b|\d+|[^\d ]+", text):
        if factor := data["scales"].get(word) or (word.isdecimal() and int(word)):
            scale *= factor
        else:
            rest.append(word)
    base = _spellings().get(" ".join(rest))
    if base is None or (base.is_money and scale % 1000 and scale > 1):
        return None  # "2015 US$" are the dollars of a year.
    is_other = base.measure == FigureKind.OTHER_QUANTITY  # Its name is stored with its amounts.
    return replace(base, name=base.name if is_other else name, times=base.times * scale)


def unit_in(text: str) -> Unit | None:
    """The weight or sum of dollars that a sentence mentions in the most words.

    >>> unit_in("Exports, 2020 (thousand tonnes)").name, unit_in("An item")
    ('thousand tonnes', None)
    """
    words = re.findall(r"[\w$]+", re.sub(r"\b((19|20)\d\d|in|of)\b", "", text))
    names = (" ".join(words[at : at + n]) for n in (3, 2, 1) for at in range(len(words) - n + 1))
    units = (known_unit(name) for name in names if len(name) > 1)
    return next((unit for unit in units if unit and unit.measure != FigureKind.HEAD_COUNT), None)


def is_weight(name: str) -> bool:
    """Also for one that can't be converted."""
    return bool(re.search(read_toml("units")["weight_words"], fold(name)))


def is_money(name: str) -> bool:
    unit = known_unit(name)
    return unit is not None and unit.is_money


@cache
def _spellings() -> dict[str, Unit]:
    units: dict[str, Unit] = {}
    for entry in map(dict, read_toml("units")["units"]):
        names, measure = entry.pop("spellings"), FigureKind[entry.pop("measure").upper()]
        units |= dict.fromkeys(names, Unit(names[0].upper(), measure, **entry))
    return units
