"""Reads a source's files, whatever their format and layout, as figures."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pyarrow as pa

from krafty_lib.fao.items import Item, item_numbered
from krafty_lib.ingest.archives import Advance, members
from krafty_lib.ingest.country_labels import Choices, unknown_countries_error
from krafty_lib.ingest.delimited import read_delimited
from krafty_lib.ingest.figures import TableReader
from krafty_lib.ingest.headers import find_header
from krafty_lib.ingest.inventory import Inventory
from krafty_lib.ingest.matching import header_key
from krafty_lib.ingest.parquet import read_parquet
from krafty_lib.ingest.products import hs_code
from krafty_lib.ingest.tables import FindHeader, OtherTable, Rows, Table
from krafty_lib.ingest.vocabulary import is_companion, read_toml, tidy, whole_number
from krafty_lib.ingest.workbooks import read_workbook
from krafty_lib.text.words import fold

_READERS = {"text": read_delimited, "parquet": read_parquet, "workbook": read_workbook}


def read_figures(
    paths: Sequence[Path], inventory: Inventory, advance: Advance, keep: Callable[[pa.Table], None]
) -> None:
    """Hands `keep` tables of FIGURES. `inventory` gathers the names, and counts the other rows."""
    choices, readers = Choices.of(inventory.options), dict[Table, TableReader]()

    def take(rows: Rows | OtherTable) -> None:
        if isinstance(rows, OtherTable):
            inventory.listed_items |= _listed_items(rows)
            inventory.passed_over.append(rows.name)
            return
        if rows.table not in readers:
            readers.clear()
            readers[rows.table] = TableReader(rows, inventory, choices)
        for figures in readers[rows.table].read(rows):
            keep(figures)

    finder = partial(find_header, inventory.statistic, inventory.options)
    # Arrow parses on one core, so another takes each run of rows while the next is parsed.
    with ThreadPoolExecutor(1) as worker:
        taken = worker.submit(lambda: None)
        for rows in _tables(paths, finder, advance):
            taken.result()
            taken = worker.submit(take, rows)
        taken.result()
    if inventory.unknown_countries:
        raise unknown_countries_error(inventory.unknown_countries)


def _tables(
    paths: Sequence[Path], finder: FindHeader, advance: Advance
) -> Iterator[Rows | OtherTable]:
    """Notes and lists are passed over, but each file must hold trade or come with the data."""
    companions = [path for path in paths if is_companion(path.name)]
    for path in [*companions, *(path for path in paths if path not in companions)]:
        refusals, n_runs = [], 0
        for member in members(path):
            for rows in _READERS[member.format](member, finder, advance):
                if isinstance(rows, Rows):
                    n_runs += 1
                elif rows.refusal.n_missing == 1:  # Likelier a slip than a table of something else.
                    raise rows.refusal
                else:
                    refusals.append(rows.refusal)
                yield rows
        is_excused = path in companions and len(companions) < len(paths)
        if refusals and not n_runs and not is_excused:
            raise min(refusals, key=lambda refusal: refusal.n_missing)


def _listed_items(table: OtherTable) -> dict[int | str, Item]:
    """The items in FAO's or BACI's list of them, if that is what the table is."""
    words = read_toml("words")
    cells = iter(table.rows())
    header = [header_key(name) for name in next(cells, [])]
    for entry in words["item_lists"]:
        found = {
            role: header.index(key)
            for role, names in entry.items()
            for key in map(header_key, names)
            if key in header
        }
        if "name" not in found or not found.keys() & {"fao", "hs"}:
            continue
        whole = (row for row in cells if len(row) >= len(header))
        rows = [{role: tidy(row[at]) for role, at in found.items()} for row in whole]
        if "hs" in found:
            return {f"HS {hs_code(row['hs'])}": Item(row["name"]) for row in rows}
        numbered = ((whole_number(row["fao"]), row) for row in rows)
        return {code: _faos_item(code, row) for code, row in numbered if code and row["name"]}
    return {}


def _faos_item(code: int, row: dict[str, str]) -> Item:
    """FAO's lists write a name's commas as semicolons."""
    known, name = item_numbered(code), row["name"].replace(";", ",")
    if known and fold(known.name) == fold(name):
        name = known.name
    return Item(name, code, row.get("cpc", "").removeprefix("'") or None)
