"""Stops at a column that isn't read but could change what its rows mean."""

import re

import polars as pl

from krafty_lib.errors import KraftyError
from krafty_lib.ingest.labels import month_named, side_named
from krafty_lib.ingest.tables import Rows
from krafty_lib.ingest.units import known_unit
from krafty_lib.ingest.vocabulary import read_toml, tidy
from krafty_lib.words import fold

# A column of directions, units or months has no more values than this.
_MAX_VALUES = 24


def refuse_meaningful(rows: Rows, unread: list[int]) -> None:
    columns = rows.table.columns
    for at in unread:
        if role := _role_by_header(rows, at) or _role_by_values(rows.column(at)):
            name = columns.name(at)
            meanings = {each["role"]: each["meaning"] for each in read_toml("words")["meanings"]}
            raise KraftyError(
                f"{rows.table.name}: the column '{name}' may give {meanings[role]}, which would "
                f"change what its rows mean. Add --column '{role}={name}' to read it, or "
                f"--column 'ignore={name}' if it makes no difference."
            )


def _role_by_header(rows: Rows, at: int) -> str | None:
    columns = rows.table.columns
    words = fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", columns.header[at]))
    for each in read_toml("words")["meanings"]:
        if re.search(each["header"], words) and not any(
            _follows(rows, at, thing) for thing in each.get("follows", [])
        ):
            return str(each["role"])
    return None


def _follows(rows: Rows, at: int, thing: str) -> bool:
    """Whether rows that agree on the thing agree in this column too."""
    known = [str(position) for position in rows.table.columns.of(thing).values()]
    filled = rows.frame.filter(rows.column(at).str.strip_chars() != "")
    if not known:  # Without any other, even a direction that never changes matters.
        return thing != "direction" and filled.n_unique(str(at)) <= 1
    return filled.n_unique([*known, str(at)]) == filled.n_unique(known)


def _role_by_values(column: pl.Series) -> str | None:
    distinct = column.unique()
    if distinct.len() > _MAX_VALUES:
        return None
    values = {tidy(text) for text in distinct.drop_nulls()} - set(read_toml("words")["no_data"])
    if not values:
        return None
    is_spelt_out = all(
        re.match(r"(re ?)?(ex|im)p(ort(s|ations?)?)?\b", fold(text)) for text in values
    )
    if all(side_named(text) is not None for text in values) and (is_spelt_out or len(values) == 2):
        return "direction"
    units = [unit for unit in map(known_unit, values) if unit]
    if 2 * len(units) >= len(values) and not all(unit.is_one_tonne for unit in units):
        return "unit"
    are_months = all(text.isalpha() and month_named(text) for text in values)
    return "month" if are_months and len(values) > 1 else None
