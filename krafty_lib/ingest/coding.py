"""Replaces each label in a table's rows with its code, or its index in the inventory."""

from functools import partial

from krafty_lib.fao import elements
from krafty_lib.fao.areas import UNSPECIFIED_CODE
from krafty_lib.ingest.columns import Amount, Breakdown
from krafty_lib.ingest.country_labels import Choices, CountryLabels
from krafty_lib.ingest.directions import Reporter, direction_named
from krafty_lib.ingest.inventory import Inventory, Part
from krafty_lib.ingest.lookup import ABSENT, DROPPED, TOTAL, Lookup
from krafty_lib.ingest.options import option
from krafty_lib.ingest.periods import Calendar, RowDate
from krafty_lib.ingest.products import ProductLabels
from krafty_lib.ingest.tables import Cells, Rows
from krafty_lib.ingest.units import is_money, known_unit, other_unit, unit_named
from krafty_lib.ingest.vocabulary import LabelError, as_code, no_data, says, whole_number, words_of
from krafty_lib.text.words import fold


class Coder:
    """For one table, whose first rows show what its numbers and dates are."""

    def __init__(self, first: Rows, inventory: Inventory, choices: Choices) -> None:
        self._inventory = inventory
        self._columns = columns = first.table.columns
        self._layout = layout = columns.layout
        self._countries = CountryLabels(first, inventory.options, choices)
        self.systems = self._countries.systems
        is_release = inventory.is_release
        self._products = ProductLabels(first, inventory.listed_items, is_release=is_release)
        self._calendar = Calendar(first.distinct(columns.of("year")))

        # In a release, each of FAO's codes has one name.
        by_code = partial(Lookup, by_first=is_release)
        self.of_rows = {
            **{s: by_code(columns.of(s), partial(self._country, s)) for s in layout.sides},
            "item": by_code(columns.of("item"), self._item),
            "direction": by_code(columns.of("direction"), self._direction),
        }
        if not columns.is_wide:
            self.of_rows["year"] = Lookup(columns.of("year"), self._year)
        splits = {str(each.at): each.at for each in columns.breakdowns}
        if layout.re_exports == "separate":
            splits |= columns.of("direction")
        if splits or columns.lists_shipments or not is_release:
            self.of_rows["part"] = Lookup(splits | columns.of("year"), self._part)
        self.of_units = {
            each.at: Lookup(self._unit_columns(each), partial(self._unit, each))
            for each in columns.amounts
        }
        self.of_flags = {
            each.at: Lookup({} if each.flag is None else {"flag": each.flag}, self._flag)
            for each in columns.amounts
        }

    def _country(self, side: str, cells: Cells) -> int:
        place = self._countries.place(side, cells)
        if place is None:
            return DROPPED
        if place.area.is_aggregate and place.area.code != UNSPECIFIED_CODE:
            self._inventory.aggregates.add(place.stand_in or place.area.name)
            return TOTAL
        return self._inventory.places.add(place)

    def _item(self, cells: Cells) -> int:
        return self._inventory.add_product(self._products.product(cells))

    def _year(self, cells: Cells) -> int:
        if says("total", cells["year"] or cells["period"]):
            return TOTAL
        period = self._calendar.period(cells)
        assert period.year
        self._inventory.periods[period.year].add(period)
        return period.year

    def _direction(self, cells: Cells) -> int:
        """Who reported the row. ABSENT for an element that isn't the statistic being read."""
        columns, code = self._columns, whole_number(cells["element_code"])
        text = self._layout.directions.get(as_code(cells["direction"]), cells["direction"])
        if not columns.of("direction"):
            return Reporter.EXPORTER
        if self._layout.statistic == "production":
            is_production = code == elements.PRODUCTION if code else says("production", text)
            return Reporter.EXPORTER if is_production else ABSENT
        if says("re_export", text) and self._layout.re_exports != "separate":
            if self._layout.re_exports == "included":
                return TOTAL
            raise LabelError(
                f"'{text}' may or may not be counted in the exports and imports already. Remove "
                "such rows, or add them to those"
            )
        if says("money", text) and any(each.unit_from == "default" for each in columns.amounts):
            raise LabelError(f"'{text}' is money, but no column gives each row's unit")
        side = direction_named((elements.direction_of(code) or "") if code else text)
        if side is None:
            header = columns.name_of("direction")
            raise LabelError(f"'{text or code or ''}' under '{header}' is no export or import")
        self.refuse_reversed(side)
        return side

    def refuse_reversed(self, side: Reporter) -> None:
        """Where the user calls a column of reporters the exporters, its imports would be wrong."""
        columns = self._columns
        if columns.by_reporter:
            return
        ends = [columns.name_of("reporter"), columns.name_of("partner")]
        reporting, other = ends[side], ends[1 - side]
        if says("reporter", words_of(other)) or says("partner", words_of(reporting)):
            raise LabelError(
                f"'{other}' seems to be the country that reports, so here it is the "
                f"{side.name.lower()}",
                f"In place of exporter and importer, give {option('column', f'reporter={other}')} "
                f"{option('column', f'partner={reporting}')}.",
            )

    def _part(self, cells: Cells) -> int:
        columns = self._columns
        period = RowDate() if columns.is_wide else self._calendar.period(cells)
        texts = {each: as_code(cells[str(each.at)]) for each in columns.breakdowns}
        values = [None if self._is_total(each, text) else text for each, text in texts.items()]
        sums = [value for each, value in zip(texts, values, strict=True) if not each.totals]
        is_total = set(sums) == {None}
        if self._layout.re_exports == "separate":
            direction = cells["direction"]
            values.append(None if says("gross", direction) else str(says("re_export", direction)))
        is_shipment = bool(period.day) or (columns.lists_shipments and not is_total)
        return self._inventory.parts.add(Part.of(period, values, is_shipment=is_shipment))

    def _is_total(self, breakdown: Breakdown, text: str) -> bool:
        """Under "port", "All ports" is the total, but "All Saints" may be a port."""
        header = self._columns.name(breakdown.at)
        if fold(text) in breakdown.totals or not says("total", text):
            return fold(text) in breakdown.totals
        own_words = tuple(word[:4] for word in words_of(header).split())
        if all(says("word_of_a_total", w) or w.startswith(own_words) for w in fold(text).split()):
            return True
        raise LabelError(
            f"'{text}' under '{header}' may or may not be the total of other rows",
            "If it is, write Total; if not, give it another name.",
        )

    def _unit_columns(self, amount: Amount) -> dict[str, int]:
        """A column of units belongs to the amount without one, or else to one that isn't money."""
        columns, amounts = dict(list(self._columns.of("unit").items())[:1]), self._columns.amounts
        if amount.unit is None:
            return columns
        is_checked = self._layout.is_own and all(each.unit_from == "header" for each in amounts)
        return columns if is_checked and not is_money(amount.unit) else {}

    def _unit(self, amount: Amount, cells: Cells) -> int:
        name = cells["unit"] or elements.unit_of(whole_number(cells["element_code"]) or 0) or ""
        if amount.unit:
            unit = unit_named(amount.unit)
            if name and not says("no_unit", name) and not unit.is_same_as(unit_named(name)):
                header = self._columns.name(amount.at)
                raise LabelError(f"the unit is '{name}', but the header is '{header}'")
        elif says("no_unit", name) or (amount.is_optional and name in no_data()):
            return ABSENT
        elif name in no_data():
            raise LabelError("the unit is missing")
        elif amount.is_optional and not self._layout.is_own:
            unit = known_unit(name) or other_unit(name)  # Comtrade's "kg N" is no weight of goods.
        else:
            unit = unit_named(name)
        return self._inventory.units.add(unit)

    def _flag(self, cells: Cells) -> int:
        text = "" if cells["flag"] in no_data() else cells["flag"]
        known = {flag.casefold(): stored for flag, stored in self._layout.flags.items()}
        return self._inventory.flags.add(known.get(text.casefold(), text))
