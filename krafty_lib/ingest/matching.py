"""Matches a row of headers with a layout, and with what the user has said about them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from krafty_lib.ingest.columns import THINGS, Amount, Breakdown, Columns
from krafty_lib.ingest.directions import Reporter, direction_named
from krafty_lib.ingest.layouts import AmountHeaders, Layout
from krafty_lib.ingest.options import ReadingOptions
from krafty_lib.ingest.units import is_money, is_weight, known_unit
from krafty_lib.ingest.vocabulary import says, words_of
from krafty_lib.text.words import fold

# FAO writes Y2016, with Y2016F for its flags and Y2016N for notes. R writes X2016.
_YEAR = re.compile(r"[xy]?((?:19|2\d)\d\d)0?")
_DIRECTION = re.compile(r"(?i:(?<![a-z])(ex|im)port(ations?|ed|s)?)(?![a-z])[ _.,]*")
_THING_OF_OPTION = {"exporter": "reporter", "importer": "partner"}


@lru_cache(maxsize=10_000)
def header_key(header: str) -> str:
    """Equal for "Item Code (CPC)", R's "Item.Code..CPC." and "item_code_cpc"."""
    return fold(header).replace(" ", "")


def header_keys(header: Sequence[str]) -> list[str]:
    return [header_key(name or f"column {at + 1}") for at, name in enumerate(header)]


def match(layout: Layout, header: tuple[str, ...], options: ReadingOptions) -> Columns:
    return _Matcher(layout, header, options).columns()


class _Matcher:
    """Gives out a header's columns, each to the first role that asks for it."""

    def __init__(self, layout: Layout, header: tuple[str, ...], options: ReadingOptions) -> None:
        self._layout, self._header, self._options = layout, header, options
        self._keys = header_keys(header)
        self._free = {key: at for at, key in reversed(list(enumerate(self._keys)))}
        self._named = [
            (role, at)
            for role, name in options.roles()
            if role != "sum" and (at := self._take([name])) is not None
        ]

    def columns(self) -> Columns:
        layout, roles = self._layout, self._roles()
        sums = [name for role, name in self._options.roles() if role == "sum"]
        breakdowns = [Breakdown(at) for name in sums if (at := self._take([name])) is not None]
        amounts = self._amounts(roles)
        breakdowns += [
            Breakdown(at, frozenset(map(fold, each.totals)))
            for each in layout.breakdowns
            if (at := self._take(each.headers)) is not None
        ]
        known = (self._take([name]) for name in layout.ignored)
        named = {role for role, _ in self._named}
        return Columns(
            layout,
            self._header,
            roles,
            tuple(amounts),
            tuple(breakdowns),
            ignored=(*self._chosen("ignore"), *(at for at in known if at is not None)),
            by_reporter="reporter" in named
            or (layout.by_reporter and not named & _THING_OF_OPTION.keys()),
            lists_shipments=any(header_key(name) in self._keys for name in sums),
        )

    def _roles(self) -> dict[str, int]:
        roles, settled = {}, set[str]()
        for role, at in self._named:
            if (thing := _THING_OF_OPTION.get(role, role)) in ("reporter", "partner"):
                roles[f"{thing}_name"] = at
                settled |= set(THINGS[thing])
            elif role not in ("amount", "ignore"):
                roles[role] = at
                settled.add(role)
        for role, headers in self._layout.columns.items():
            if role not in settled and (found := self._take(headers)) is not None:
                roles[role] = found
        if self._layout.is_own and {"item", "item_fao"} <= roles.keys():
            roles.setdefault("product_code", roles.pop("item_fao"))  # A user's codes aren't FAO's.
        return roles

    def _amounts(self, roles: dict[str, int]) -> list[Amount]:
        has_units = bool(roles.keys() & THINGS["unit"])
        if named := self._chosen("amount"):
            return [
                self._with_unit(self._named_amount(at), has_units and self._owns_units(at))
                for at in named
            ]
        if not roles.keys() & {"year", "period"}:
            return [self._with_unit(each, has_units, default="t") for each in self._years()]
        amounts = [
            self._with_unit(self._listed_amount(at, each), has_units, default="t")
            for each in self._layout.amounts
            if each.unit or has_units or not each.is_optional
            if (at := self._take(each.headers)) is not None
        ]
        if self._layout.is_own:
            amounts += self._described_amounts(has_units, has_quantity=bool(amounts))
        if amounts or not has_units:
            return amounts
        bare = (self._free.get(header_key(word)) for word in self._layout.measured)
        owners = (at for at in bare if at is not None and self._owns_units(at))
        return [Amount(at, unit_from="column") for at in owners]

    def _owns_units(self, at: int) -> bool:
        """Whether the column of units is this amount's, and not that of a quantity beside it."""
        listed = (each.headers for each in self._layout.amounts if not each.unit)
        if usual := [key for each in listed for key in map(header_key, each) if key in self._keys]:
            return self._keys[at] in usual
        is_quantity = [says("quantity", words_of(name)) for name in self._header]
        return is_quantity[at] or not any(is_quantity)

    def _with_unit(self, amount: Amount, has_units: bool, default: str | None = None) -> Amount:
        if amount.unit:
            return amount
        if has_units:
            return replace(amount, unit_from="column")
        if self._options.unit:
            return replace(amount, unit=self._options.unit, unit_from="option")
        return replace(amount, unit=default, unit_from="default" if default else None)

    def _listed_amount(self, at: int, listed: AmountHeaders) -> Amount:
        return Amount(
            at,
            listed.unit,
            reported_by=direction_named(listed.direction or ""),
            flag=self._take(listed.flag),
            is_optional=listed.is_optional,
        )

    def _named_amount(self, at: int) -> Amount:
        """One that the user names. Only the layout or its header can say what its unit is."""
        for listed in self._layout.amounts:
            if self._keys[at] in map(header_key, listed.headers):
                return self._listed_amount(at, listed)
        side, rest = self._split_direction(at)
        unit = None if self._options.unit else self._unit_in(rest, anywhere=True)
        return Amount(at, unit, reported_by=side, is_optional=side is not None)

    def _described_amounts(self, has_units: bool, *, has_quantity: bool) -> list[Amount]:
        """Those whose headers are like "weight (kg)", "export_value" or "imports_tonnes"."""
        described, bare = [], []
        for at in sorted(self._free.values()):
            side, rest = self._split_direction(at)
            amount = Amount(at, self._unit_in(rest), reported_by=side, is_optional=side is not None)
            if amount.unit:
                described.append(amount)
            elif side is not None and fold(rest) in ("", *map(fold, self._layout.measured)):
                bare.append(amount)
        known = [each for each in described if known_unit(each.unit or "")]
        has_quantity = has_quantity or not all(is_money(each.unit or "") for each in known)
        # Any word may follow "quantity", so it is a unit only if nothing else gives a quantity.
        others = {each.unit for each in described if each not in known}
        is_needed = len(others) == 1 and not has_quantity
        amounts = [a for a in described if a in known or is_needed or is_weight(a.unit or "")]
        if has_quantity or is_needed:
            return amounts
        quantities = [each for each in bare if not says("money", words_of(self._header[each.at]))]
        bare = quantities or ([] if amounts else bare)
        return amounts + [self._with_unit(each, has_units) for each in bare]

    def _years(self) -> list[Amount]:
        amounts = []
        for key, at in sorted(self._free.items(), key=lambda entry: entry[1]):
            if year := _YEAR.fullmatch(key):
                amounts.append(Amount(at, flag=self._take([f"{key}f"]), year=int(year[1])))
                if (notes := self._take([f"{key}n"])) is not None:
                    self._named.append(("ignore", notes))
        return amounts

    def _split_direction(self, at: int) -> tuple[Reporter | None, str]:
        """ "export_value" is the exporter's report of "value"."""
        name = self._header[at]
        if len(found := list(_DIRECTION.finditer(name))) != 1:
            return None, name
        return direction_named(found[0][0]), _DIRECTION.sub("", name).strip(" _.,")

    def _unit_in(self, name: str, *, anywhere: bool = False) -> str | None:
        """The unit in "weight (kg)", "amount_m3" or "tonnes"."""
        words = "|".join(word.replace(" ", "[ _.]") for word in self._layout.measured)
        if found := re.fullmatch(rf"(?:{words})[ _.,(\[]+(?:in[ _])?(.+?)[.)\]]*", name, re.I):
            return found[1]
        starts = [0, *(gap.end() for gap in re.finditer(r"(?<!per)[ _.(\[]+", name) if anywhere)]
        endings = (name[start:].strip(".()[]") for start in starts)
        is_long = anywhere or name[1:]
        return next((text for text in endings if is_long and known_unit(text)), None)

    def _chosen(self, role: str) -> list[int]:
        return [at for named, at in self._named if named == role]

    def _take(self, headers: Iterable[str]) -> int | None:
        key = next((key for key in map(header_key, headers) if key in self._free), None)
        return None if key is None else self._free.pop(key)
