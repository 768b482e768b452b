"""What a unit measures, and how much of it."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from krafty_lib.ingest.vocabulary import LabelError, read_toml
from krafty_lib.words import fold


class Measure(IntEnum):
    TONNES = 0
    VALUE_USD = 1
    HEAD_COUNT = 2
    OTHER_QUANTITY = 3


@dataclass(frozen=True)
class Unit:
    """An amount in this unit is `amount * times / per` of its measure."""

    name: str
    measure: Measure
    times: int = 1
    per: int = 1

    @property
    def is_one_tonne(self) -> bool:
        return self.measure == Measure.TONNES and self.times == self.per

    def is_same_as(self, other: "Unit") -> bool:
        is_named_alike = self.measure != Measure.OTHER_QUANTITY or self.name == other.name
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
    return Unit(name.replace("³", "3"), Measure.OTHER_QUANTITY)


def known_unit(name: str) -> Unit | None:
    """
    >>> known_unit("Weight in thousand kg").times, known_unit("US$ million").times
    (1000, 1000000)
    """
    data = read_toml("units")
    if set(data["ambiguous"]) & set(name.split()) or re.search(r"\d[.,](?!000)\d|/", name):
        return None
    text = re.sub(r"^((net )?weight )?in |\bof ", "", fold(name.replace("$", " usd ")))
    scale, rest = 1, []
    for word in re.findall(r"\d+s\b|\d+|[^\d ]+", text):
        if factor := data["scales"].get(word) or (word.isdecimal() and int(word)):
            scale *= factor
        else:
            rest.append(word)
    base = _spellings().get(" ".join(rest))
    if base is None or (base.measure == Measure.VALUE_USD and scale % 1000 and scale > 1):
        return None  # "2015 US$" are the dollars of a year.
    return Unit(name, base.measure, base.times * scale, base.per)


def unit_in(text: str) -> Unit | None:
    """The weight or sum of dollars that a sentence mentions in the most words.

    >>> unit_in("Exports, 2020 (thousand tonnes)").name, unit_in("An item")
    ('thousand tonnes', None)
    """
    words = re.findall(r"[\w$]+", re.sub(r"\b((19|20)\d\d|in|of)\b", "", text))
    names = (" ".join(words[at : at + n]) for n in (3, 2, 1) for at in range(len(words) - n + 1))
    units = (known_unit(name) for name in names if len(name) > 1)
    return next((unit for unit in units if unit and unit.measure != Measure.HEAD_COUNT), None)


def is_weight(name: str) -> bool:
    """Also for one that can't be converted."""
    return bool(re.search(read_toml("units")["weight_words"], fold(name)))


def is_money(name: str) -> bool:
    unit = known_unit(name)
    return unit is not None and unit.measure == Measure.VALUE_USD


def is_absent(name: str) -> bool:
    return fold(name) in read_toml("units")["absent"]


@cache
def _spellings() -> dict[str, Unit]:
    return {
        name: Unit(name, Measure[unit["measure"].upper()], unit.get("times", 1), unit.get("per", 1))
        for unit in read_toml("units")["units"]
        for name in unit["spellings"]
    }
