"""What a figure measures: the reporter's side of the flow, and the unit."""

import re
from dataclasses import dataclass
from enum import IntEnum

from krafty_lib.words import fold


class Side(IntEnum):
    EXPORTER = 0
    IMPORTER = 1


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


# An element's code is its side's hundred plus its measure: 5910 is exports in tonnes.
_SIDES = {59: Side.EXPORTER, 56: Side.IMPORTER}
_UNITS_OF_ELEMENTS = {7: "No", 8: "An", 9: "1000 An", 10: "t", 16: "m3", 22: "1000 USD"}

# Spellings are folded, with "$" as "usd".
_TONNES = ("t", "tonne", "tonnes", "ton", "tons", "metric ton", "metric tons", "metric tonnes")
_DOLLARS = ("usd", "us usd", "us dollars", "usd eu", "usd e u", "usd ee uu")
_KNOWN_UNITS = {
    spelling: (measure, times, per)
    for spellings, measure, times, per in [
        ((*_TONNES, "tonelada", "toneladas"), Measure.TONNES, 1, 1),
        (("kg", "kgs", "kilogram", "kilograms"), Measure.TONNES, 1, 1000),
        (("kt",), Measure.TONNES, 1000, 1),
        (_DOLLARS, Measure.VALUE_USD, 1, 1),
        (("an", "head", "heads", "tete", "tetes", "cabeza", "cabezas"), Measure.HEAD_COUNT, 1, 1),
    ]
    for spelling in spellings
}


def side_of_code(element_code: int) -> Side | None:
    return _SIDES.get(element_code // 100)


def side_named(element: str) -> Side | None:
    """From "Export quantity", "Importations - Valeur" or "Valor de exportación"."""
    name = fold(element)
    if re.search(r"\bre ?(ex|im)port", name):
        return None
    sides = [side for side in Side if side.name[:6].lower() in name]
    return sides[0] if len(sides) == 1 else None


def unit_of_code(element_code: int) -> Unit | None:
    name = _UNITS_OF_ELEMENTS.get(element_code % 100)
    return unit_named(name) if name else None


def unit_named(name: str) -> Unit:
    """Any unit that isn't a weight, dollars or animals is kept as it is, apart from the rest."""
    spelling, n_thousands = re.subn(r"^(1 ?000|thousand) ?", "", fold(name.replace("$", " usd ")))
    if spelling not in _KNOWN_UNITS:
        return Unit(name.replace("³", "3"), Measure.OTHER_QUANTITY)
    measure, times, per = _KNOWN_UNITS[spelling]
    return Unit(name, measure, times * 1000**n_thousands, per)
