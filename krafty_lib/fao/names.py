"""The package's lists of FAO's codes and names."""

import csv
from pathlib import Path

DATA_FOLDER = Path(__file__).parent / "data"


def read_list(name: str, folder: Path = DATA_FOLDER) -> list[dict[str, str]]:
    with (folder / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
