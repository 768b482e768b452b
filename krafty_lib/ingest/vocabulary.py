"""The files in data/, and the tidying that lets typed text be compared with them."""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

from krafty_lib.text.words import fold

DATA_FOLDER = Path(__file__).parent / "data"


class LabelError(Exception):
    """Says what is wrong with a cell; the caller adds the file and the row."""

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(cause)
        self.advice = advice


@cache
def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def says(meaning: str, text: str) -> bool:
    """Whether the text fits the pattern of that name in words.toml."""
    return bool(re.search(read_toml("words")["patterns"][meaning], fold(text), re.VERBOSE))


def no_data() -> list[str]:
    return list(read_toml("words")["no_data"])


def is_companion(file_name: str) -> bool:
    """Whether this is a list of codes or a note, of those that publishers pack with their data."""
    return bool(re.search(read_toml("words")["companions"], file_name, re.IGNORECASE))


def words_of(header: str) -> str:
    """
    >>> words_of("netWeight_(kg)")
    'net weight kg'
    """
    return fold(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", header))


def tidy(text: str) -> str:
    """A name fit to show: one line, single spaces, no control characters, no quotes around it."""
    words = unicodedata.normalize("NFC", re.sub(r"[\0-\x1f\x7f-\x9f]", " ", text)).split()
    return re.sub(r'^"([^"]*)"$', r"\1", " ".join(words))


def as_code(text: str) -> str:
    """As it was before FAO's apostrophe or a data frame's decimal were added.

    >>> as_code("'042"), as_code("42.0")
    ('042', '42')
    """
    return re.sub(r"^'|(?<=\d)\.0$", "", text)


def whole_number(text: str) -> int | None:
    """A code or year, also with FAO's apostrophe or a spreadsheet's decimals and thousands.

    >>> [whole_number(text) for text in ("'076", "76.0", "2,023", "23161.03")]
    [76, 76, 2023, None]
    """
    if match := re.fullmatch(r"'?(\d{1,12})(?:[.,]00?)?", text):
        return int(match[1])
    is_grouped = re.fullmatch(r"[1-9]\d{0,2}([,.' ]\d{3})+", text)
    return int(re.sub(r"\D", "", text)) if is_grouped else None
