"""Stops at a column that isn't read but could change what its rows mean."""

import re

import pyarrow.compute as pc

from krafty_lib.ingest.directions import direction_named
from krafty_lib.ingest.options import ReadingError, option
from krafty_lib.ingest.periods import period_named
from krafty_lib.ingest.tables import Rows, is_blank
from krafty_lib.ingest.units import known_unit
from krafty_lib.ingest.vocabulary import no_data, read_toml, says, tidy, words_of

# A column of directions, units or months has no more values than this.
_MAX_VALUES = 24


def filled_unread(rows: Rows) -> list[int]:
    """The columns that nobody has explained and that aren't empty, if none of them may matter."""
    columns = rows.table.columns
    filled = [at for at in columns.unread if not is_blank(rows.column(at)).all()]
    for at in filled:
        values = _some_values(rows, at)
        if role := _role_by_values(values) or _role_by_header(rows, at):
            raise _refusal(rows, at, role, values)
    return filled


def _some_values(rows: Rows, at: int) -> set[str]:
    """All of the column's, unless they are many."""
    distinct = pc.unique(rows.column(at))[: 2 * _MAX_VALUES].to_pylist()
    return set(map(tidy, distinct)) - set(no_data())


def _role_by_values(values: set[str]) -> str | None:
    if not 0 < len(values) <= _MAX_VALUES:
        return None
    is_spelt_out = all(says("direction", text) for text in values)
    if _are_readable("direction", values) and (is_spelt_out or len(values) == 2):
        return "direction"
    units = [unit for unit in map(known_unit, values) if unit]
    if 2 * len(units) >= len(values) and not all(unit.is_one_tonne for unit in units):
        return "unit"
    are_months = all(text.isalpha() and not says("total", text) for text in values)
    return "month" if are_months and len(values) > 1 and _are_readable("month", values) else None


def _role_by_header(rows: Rows, at: int) -> str | None:
    words = words_of(rows.table.columns.header[at])
    for role, each in read_toml("words")["meanings"].items():
        if re.search(each["header"], words) and not any(
            _follows(rows, at, thing) for thing in each.get("follows", [])
        ):
            return str(role)
    return None


def _follows(rows: Rows, at: int, thing: str) -> bool:
    """Whether rows that agree on the thing agree in this column too."""
    known = list(rows.table.columns.of(thing).values())
    filled = rows.where(~is_blank(rows.column(at)))
    n_together = len(pc.unique(filled.joined([*known, at])))
    if not known:  # Without any other, even a direction that never changes matters.
        return thing != "direction" and n_together <= 1
    return n_together == len(pc.unique(filled.joined(known)))


def _are_readable(role: str, values: set[str]) -> bool:
    if role == "direction":
        return all(direction_named(text) is not None for text in values)
    return role != "month" or all(map(period_named, values))


def _refusal(rows: Rows, at: int, role: str, values: set[str]) -> ReadingError:
    """It suggests a role only if the column can have it."""
    columns = rows.table.columns
    name, meaning = columns.name(at), read_toml("words")["meanings"][role]["meaning"]
    is_week = role == "month" and re.search(r"\b(week|day|semester)", words_of(name))
    choices = [f"{option('column', f'ignore={name}')} if it makes no difference"]
    if role != "sum" and role not in columns.roles and not is_week and _are_readable(role, values):
        choices.insert(0, f"{option('column', f'{role}={name}')} to read it")
    elif role in ("sum", "month", "product_code"):
        choices.insert(0, f"{option('column', f'sum={name}')} to add its rows up")
    return ReadingError(
        f"{rows.table.name}: the column '{name}' may give {meaning}, which would change what its "
        "rows mean",
        f"Add {', or '.join(choices)}.",
    )
