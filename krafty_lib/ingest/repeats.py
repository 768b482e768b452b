"""Settles reports of one figure: a repeat counts once, parts add up, a total beats its parts."""

import numpy as np
import polars as pl

from krafty_lib.errors import KraftyError
from krafty_lib.fao.areas import FIRST_GROUP_CODE
from krafty_lib.ingest import records
from krafty_lib.ingest.country_labels import NO_PARTNER
from krafty_lib.ingest.inventory import Inventory
from krafty_lib.ingest.labels import YEARS
from krafty_lib.ingest.records import EXPORTER, FIGURE, FLAG, IMPORTER, UNREAD, YEAR, Records
from krafty_lib.words import listed


class Repeats:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._parts = pl.DataFrame()
        self.n_repeated_rows = 0
        self.n_rows_within_totals = 0

    def settle(self, item: int, staged: Records) -> records.Figures:
        """The sorted keys, one for each figure, and their amounts."""
        reports = self._frame(staged)
        once = reports.unique(["figure", "part", "unread", "amount"], keep="first").sort("row")
        self.n_repeated_rows += _n_rows(reports) - _n_rows(once)
        clashes = once.filter(pl.len().over("figure", "part") > 1)
        if clashes.height:
            first = (pl.col(name) == pl.col(name).first() for name in ("figure", "part"))
            raise self._conflict(item, clashes.filter(*first).head(2))

        # Rows that are split in the same way can't overlap, so the coarsest such set is the flow.
        is_coarsest = pl.col("split") == pl.col("split").min().over("figure", "month")
        has_whole_year = (pl.col("month") == 0).any().over("figure")
        counted = once.filter(is_coarsest & ((pl.col("month") == 0) | ~has_whole_year))
        self.n_rows_within_totals += _n_rows(once) - _n_rows(counted)
        keys = counted["figure"].to_numpy() << FIGURE.shift
        keys |= counted["flag"].to_numpy() << FLAG.shift
        return records.add_up(keys, counted["amount"].to_numpy())

    def _frame(self, staged: Records) -> pl.DataFrame:
        keys, part, row = staged["key"], staged["part"], staged["row"].astype(np.int64)
        # Rows without a partner may each have had another.
        stand_ins = self._inventory.stand_ins.values
        unnamed = [FIRST_GROUP_CODE + at for at, each in enumerate(stand_ins) if each == NO_PARTNER]
        lacks_partner = np.isin(EXPORTER.of(keys), unnamed) | np.isin(IMPORTER.of(keys), unnamed)
        return self._described_parts()[part].with_columns(
            figure=keys >> FIGURE.shift,
            flag=FLAG.of(keys),
            unread=UNREAD.of(keys),
            amount=np.ascontiguousarray(staged["amount"]),
            row=row,
            part=np.where(lacks_partner, -row, part),
        )

    def _described_parts(self) -> pl.DataFrame:
        """Each part's month, and the rank of how it is split: the fewer columns, the lower."""
        if self._parts.is_empty():
            parts = self._inventory.parts.values
            splits = [
                tuple(at for at, value in enumerate(part.values) if value is not None)
                for part in parts
            ]
            ranked = sorted(set(splits), key=lambda split: (len(split), split))
            months = [part.month for part in parts]
            self._parts = pl.DataFrame({"month": months, "split": list(map(ranked.index, splits))})
        return self._parts

    def _conflict(self, item: int, pair: pl.DataFrame) -> KraftyError:
        inventory = self._inventory
        first, second = pair.rows(named=True)
        (earlier, first_row), (record, row) = map(inventory.locate, pair["row"])
        other = f"row {first_row}" + f" of {earlier.table.name}" * (earlier is not record)
        key, area_codes = int(first["figure"]) << FIGURE.shift, inventory.area_codes()
        exporter, importer = (inventory.areas[area_codes[f.of(key)]] for f in (EXPORTER, IMPORTER))
        flow = (
            f"{inventory.products[item].item.name}, {YEAR.of(key) + YEARS.start}, {exporter.name} "
            f"to {importer.name}, {records.FIGURES[FIGURE.of(key)]}"
        )
        if first["unread"] == second["unread"]:
            return record.table.error(
                row,
                f"a duplicate of {other} with a different amount, {second['amount']:,.15g} against "
                f"{first['amount']:,.15g} ({flow}). Keep one, or add them up",
            )
        names = sorted(
            {each.table.columns.name(at) for each in (earlier, record) for at in each.unread}
        )
        example = names[0] if len(names) == 1 else "HEADER"
        return record.table.error(
            row,
            f"the same flow as {other} ({flow}), but they differ in what isn't read: "
            f"{listed(map(repr, names))}. To add such rows up, give --column 'sum={example}'; if "
            f"they are repeats, --column 'ignore={example}'",
        )


def _n_rows(reports: pl.DataFrame) -> int:
    """A row can give several figures: a weight and a value, or one for each of a table's years."""
    year = pl.col("figure") // (1 << YEAR.shift - FIGURE.shift)
    return reports.select("row", year).n_unique()
