"""Finds the country that the cells of a row stand for, and the system of a table's numbers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from krafty_lib.errors import KraftyError
from krafty_lib.fao.areas import FIRST_GROUP_CODE, UNSPECIFIED_CODE, Area, area_numbered
from krafty_lib.ingest import countries
from krafty_lib.ingest.countries import SYSTEM_NAMES, Place, name_key
from krafty_lib.ingest.options import ReadingError, ReadingOptions, option
from krafty_lib.ingest.tables import Cells, Rows
from krafty_lib.ingest.vocabulary import LabelError, no_data, says, whole_number

_UNSPECIFIED = Area(UNSPECIFIED_CODE, "Unspecified Area", is_aggregate=True)
NO_PARTNER = Place(_UNSPECIFIED, "NA")
_SUM = Area(FIRST_GROUP_CODE, "totals", is_aggregate=True)
_MOST_UNKNOWN_NAMES = 300


class UnknownCountryError(LabelError):
    def __init__(self, label: str) -> None:
        super().__init__(f"unknown country '{label}'")
        self.label = label


@dataclass(frozen=True)
class Choices:
    """The user's mappings by the key of their label; None drops it."""

    places: dict[str, Place | None]

    @classmethod
    def of(cls, options: ReadingOptions) -> "Choices":
        places: dict[str, Place | None] = {_key(name): None for name in options.dropped_countries}
        for name, _, target in (text.rpartition("=") for text in options.mapped_countries):
            if not (area := countries.area_named(target)):
                raise KraftyError(f"The mapping '{name}={target}' is to an {_unknown([target])}.")
            places[_key(name)] = Place(area, name.strip())
        return cls(places)


def unknown_countries_error(where_met: Mapping[str, str]) -> ReadingError:
    """For the labels that are no known country, each given with where it was first met."""
    shown = list(where_met)[:_MOST_UNKNOWN_NAMES]
    more = f"; and {len(where_met) - len(shown):,} more" * (len(where_met) > len(shown))
    likely = {label: [*countries.similar_countries(label), "unspecified"][0] for label in shown}
    mappings = " ".join(option("map-country", f"{label}={likely[label]}") for label in shown)
    return ReadingError(
        f"{where_met[shown[0]]}{' and later rows' * (len(shown) > 1)}: {_unknown(shown)}{more}",
        f"Say which country each is, as in {mappings}, or leave their rows out with "
        f"{' '.join(option('drop-country', label) for label in shown)}.",
    )


def _unknown(labels: Iterable[str]) -> str:
    """The labels, each with the countries that it resembles."""
    similar = {label: countries.similar_countries(label) for label in labels}
    return "unknown country " + "; ".join(
        f"'{label}'" + (f" (did you mean {' or '.join(names)}?)" if names else "")
        for label, names in similar.items()
    )


class CountryLabels:
    """Reads the countries of one table, whose first rows show what its numbers are."""

    def __init__(self, rows: Rows, options: ReadingOptions, choices: Choices) -> None:
        self._columns, self._choices = rows.table.columns, choices.places
        self._is_fao = self._columns.layout.is_fao
        self._new_areas: dict[int, Area] = {}
        sides = self._columns.layout.sides
        labels = {side: rows.distinct(self._columns.of(side)) for side in sides}
        every = [cells for side in sides for cells in labels[side]]
        self._has_mainland = any("mainland" in text for cells in every for text in cells.values())
        self._has_iso2 = {
            kind: _is_iso2(cells.get(f"{side}_{kind}", "") for cells in every for side in sides)
            for kind in ("code", "iso", "name")
        }
        self.systems = {
            role: system
            for side in sides
            for role in self._columns.of(side)
            if (system := self._system_of(role, labels[side], options))
        }
        """The system of each column that has numbers, by its role."""
        if bare := [role for role, system in self.systems.items() if system == "?"]:
            numbers = {n for cells in every for role in bare if (n := self._number(cells, role))}
            self.systems |= dict.fromkeys(bare, _only_system(rows.table.name, numbers))

    def place(self, side: str, cells: Cells) -> Place | None:
        """None for a country that the user drops."""
        labels = {role: cells[role] for role in self._columns.of(side) if cells[role]}
        if not labels:
            raise LabelError(f"'{self._columns.name_of(side)}' is empty")
        for label in reversed(labels.values()):
            if _key(label) in self._choices:
                return self._choices[_key(label)]
        found = {role: self._place(role, label) for role, label in labels.items()}
        name, first = cells[f"{side}_name"], next(iter(labels))
        if (
            self._is_fao
            and self.systems.get(first) == "fao"
            and (code := whole_number(cells[first]))
        ):
            named = found.get(f"{side}_name")
            if named and named.area.is_aggregate and not found[first]:
                return named
            return found[first] or self._new_area(code, name, cells[f"{side}_m49"])
        known = {role: place for role, place in found.items() if place and place is not NO_PARTNER}
        if not known:
            if all(found.values()):
                return NO_PARTNER
            raise UnknownCountryError(name or labels[first])
        role, coded = next(iter(known.items()))
        named = known.get(f"{side}_name", coded)
        return self._better_of(coded, named, role, cells)

    def _better_of(self, coded: Place, named: Place, code_role: str, cells: Cells) -> Place:
        name_role = f"{code_role.partition('_')[0]}_name"
        code, name = cells[code_role], cells[name_role]
        if named.area.is_aggregate and countries.area_named(name) == coded.area:
            # Beside the mainland's code, FAO's "China" is a sum only if the mainland is there too.
            return named if self._has_mainland else coded
        if coded.area == named.area or coded.area.is_aggregate or named.area.is_aggregate:
            return named if named.stand_in or not coded.area.is_aggregate else coded
        if _are_kin(coded.area, named.area):  # An ISO code passes to a state's successor.
            return named if whole_number(code) is None else coded
        headers = (self._columns.name(self._columns.roles[role]) for role in (code_role, name_role))
        raise LabelError(
            f"the code {code} is {coded.area.name}'s, but the name beside it is '{name}'",
            "Mend one, or leave its column out with "
            f"{' or '.join(option('column', f'ignore={header}') for header in headers)}.",
        )

    def _place(self, role: str, label: str) -> Place | None:
        if (number := whole_number(label)) is not None:
            system = self.systems.get(role)
            return countries.place_numbered(number, system) if system else None
        if label.upper() == "NA" and self._has_iso2.get(role.rpartition("_")[2]):
            return countries.place_named(label)
        if label in no_data() or name_key(label) == "na":
            return NO_PARTNER
        if place := (countries.place_named_by_fao if self._is_fao else countries.place_named)(
            label
        ):
            return place
        if says("remainder_of_countries", label):
            return Place(_UNSPECIFIED, label)
        return Place(_SUM, label) if says("sum_of_countries", label) else None

    def _new_area(self, code: int, name: str, m49: str) -> Place:
        """A code that FAO has added takes its name from the file."""
        if code not in self._new_areas:
            if not name and code < FIRST_GROUP_CODE:
                raise UnknownCountryError(str(code))
            area = Area(code, name or str(code), m49.removeprefix("'") or None)
            self._new_areas[code] = replace(area, is_aggregate=code >= FIRST_GROUP_CODE)
        return Place(self._new_areas[code])

    def _system_of(self, role: str, rows: list[Cells], options: ReadingOptions) -> str | None:
        """None for numbers that the names beside them belie; "?" if nothing tells."""
        numbered = [(n, cells) for cells in rows if (n := self._number(cells, role)) is not None]
        if not numbered:
            return None
        kind, layout = role.rpartition("_")[2], self._columns.layout
        # A layout speaks only for its own columns of codes.
        usual = layout.numbers if kind == "code" else None
        stated = kind if kind in SYSTEM_NAMES else options.codes or usual
        pairs = [
            (number, place.area)
            for number, cells in numbered
            for other, label in cells.items()
            if label and whole_number(label) is None and (place := self._place(other, label))
        ]
        if not pairs:
            is_alone = len(self._columns.of(role.partition("_")[0])) == 1
            return stated or ("?" if is_alone else None)
        votes = {
            system: sum(_area_numbered(number, system) == area for number, area in pairs)
            for system in dict.fromkeys([stated or "comtrade", "comtrade", "m49", "fao"])
        }
        best = max(votes, key=votes.__getitem__)
        return best if 2 * votes[best] > len(pairs) else stated

    def _number(self, cells: Cells, role: str) -> int | None:
        label = cells.get(role, "")
        return None if _key(label) in self._choices else whole_number(label)


def _only_system(table: str, numbers: set[int]) -> str:
    """The system that explains the numbers, if no other explains them as well and otherwise."""
    readings = {
        system: {number: _area_numbered(number, system) for number in sorted(numbers)}
        for system in ("fao", "comtrade")
    }
    n_unknown = {system: list(areas.values()).count(None) for system, areas in readings.items()}
    # A system that fails on some numbers has a rival in any other that it doesn't clearly beat.
    fewest = min(n_unknown.values())
    if min(n_unknown["fao"], n_unknown["comtrade"]) < max(n_unknown.values()) - fewest:
        return min(n_unknown, key=n_unknown.__getitem__)
    for number, ours in readings["fao"].items():
        if ours and (theirs := readings["comtrade"][number]) and ours != theirs:
            raise ReadingError(
                f"{table}: its countries could be in FAO's codes or in M49 and Comtrade's, where "
                f"{number} is {theirs.name} and not {ours.name}",
                "Say which with --codes fao, --codes m49 or --codes comtrade.",
            )
    return min(n_unknown, key=n_unknown.__getitem__)


def _area_numbered(number: int, system: str) -> Area | None:
    place = countries.place_numbered(number, system)
    return place.area if place else None


def _is_iso2(labels: Iterable[str]) -> bool:
    """Among two-letter codes NA is Namibia. Elsewhere it is R's mark for a missing value."""
    others = {label for label in labels if label.isalpha() or " " in label} - {"NA", "na"}
    return 2 * sum(len(label) == 2 for label in others) >= max(len(others), 1)


def _are_kin(one: Area, other: Area) -> bool:
    def heirs(area: Area) -> set[int]:
        next_ones = filter(None, map(area_numbered, area.successors))
        return {area.code}.union(*map(heirs, next_ones))

    return one.code in heirs(other) or other.code in heirs(one)


def _key(label: str) -> str:
    number = whole_number(label.strip())
    return name_key(label) or label if number is None else str(number)
