"""Names as people type them, and the package's own lists of them."""

import csv
import re
import unicodedata
from pathlib import Path

DATA_FOLDER = Path(__file__).parent / "data"


def tidy(text: str) -> str:
    """A name fit to show: one line, single spaces, no control characters."""
    printable = (c if unicodedata.category(c) != "Cc" else " " for c in text)
    return " ".join(unicodedata.normalize("NFC", "".join(printable)).split())


def whole_number(text: str) -> int | None:
    """A code or year, also with FAO's apostrophe (`'076`) or a spreadsheet's decimals (`76.0`)."""
    match = re.fullmatch(r"'?(\d{1,9})(?:[.,]0+)?", text)
    return int(match[1]) if match else None


def read_list(name: str) -> list[dict[str, str]]:
    with (DATA_FOLDER / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
