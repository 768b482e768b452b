"""Tells all of a FAO release from a region or a selection of it."""

import re
from dataclasses import replace
from functools import partial
from itertools import islice

from krafty_lib.errors import KraftyError
from krafty_lib.fao.areas import area_numbered
from krafty_lib.ingest.archives import Member, members
from krafty_lib.ingest.delimited import read_delimited
from krafty_lib.ingest.headers import find_header
from krafty_lib.ingest.options import ReadingOptions
from krafty_lib.ingest.sources import Source, as_release
from krafty_lib.ingest.tables import OtherTable, Rows
from krafty_lib.ingest.vocabulary import is_companion, whole_number
from krafty_lib.text.words import fold

_FAOS_NAME = re.compile(
    r"(trade|commerce|comercio) .* (all data|toutes les donn\w* ?\w*|todos los datos)"
    r"( norm\w*| noflag)?( \d)?"
)
# A selection seldom has this many, and the first rows of a release have hundreds.
_MANY_ITEMS = 20
_MANY_REPORTERS = 50
_PIECES_TO_LOOK_AT = 2


def identify(source: Source) -> Source:
    """The source, marked as a release if it is one."""
    paths = [path for path in source.paths if not is_companion(path.name)]
    if source.kind != "files" or len(paths) != 1:
        return source
    *others, data = members(paths[0])
    has_lists = len(source.paths) > 1 or any(is_companion(other.name) for other in others)
    is_whole = data.format == "text" and _is_whole(data, has_lists)
    return as_release(source, data.day, paths[0].name) if is_whole else source


def _is_whole(member: Member, has_lists: bool) -> bool:
    try:
        rows, is_long = _read_start(member)
    except KraftyError:  # The load will say what is wrong.
        return False
    if not isinstance(rows, Rows) or not rows.table.columns.layout.is_fao:
        return False
    if _FAOS_NAME.fullmatch(fold(member.stem)):
        return True
    columns = rows.table.columns
    # Downloads from FAO's website begin with the domain, and the bulk files with the reporter.
    is_bulk = columns.roles.get("reporter_code") == 0 and "item_fao" in columns.roles
    if not is_bulk:
        return False
    codes = [whole_number(text) for text in rows.column(0).unique().to_pylist() if text]
    continents = {area.continent for code in codes if code and (area := area_numbered(code))}
    # FAO cuts only its wide files into regions.
    if columns.is_wide and len(continents) < 3:
        return False
    has_many_items = len(rows.column(columns.roles["item_fao"]).unique()) >= _MANY_ITEMS
    return has_lists or (has_many_items and (is_long or len(codes) >= _MANY_REPORTERS))


def _read_start(member: Member) -> tuple[Rows | OtherTable | None, bool]:
    """A file's first rows, and whether it goes on."""
    start = list(islice(member.pieces(lambda _: None), _PIECES_TO_LOOK_AT + 1))
    if is_long := len(start) > _PIECES_TO_LOOK_AT:
        start[-1] = start[-1].partition(b"\n")[0]
    cut = replace(member, pieces=lambda _: (piece for piece in start))
    runs = read_delimited(cut, partial(find_header, "trade", ReadingOptions()), lambda _: None)
    return next(runs, None), is_long
