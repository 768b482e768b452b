"""FAO's bulk service: a catalogue of data sets, and one zip for each."""

import os
from datetime import date, datetime
from pathlib import Path
from urllib.parse import urlsplit

from krafty_lib.errors import KraftyError
from krafty_lib.fao.download import Download, download
from krafty_lib.fao.locations import without_secrets
from krafty_lib.fao.transport import DownloadError, get_json
from krafty_lib.ingest.archives import verify
from krafty_lib.progress import say

BASE_URL = "https://bulks-faostat.fao.org/production/"
CATALOGUE_NAME = "datasets_E.json"
BULK_NAME = "Trade_DetailedTradeMatrix_E_All_Data_(Normalized).zip"
# A data set on fertilisers has nearly the same name, so the code is what tells them apart.
DATASET_CODE = "TM"


def fetch_release() -> Download:
    """FAO's present release. Its headers tell whether it changed: the catalogue's date doesn't."""
    mirror = os.environ.get("KRAFTY_FAO_URL")
    base = (mirror or BASE_URL).rstrip("/") + "/"
    try:
        url, updated_on = find_dataset(get_json(base + CATALOGUE_NAME))
    except DownloadError as error:
        say(f"FAO's catalogue is unavailable ({error}); trying the file's usual address.")
        url, updated_on = base + BULK_NAME, None
    else:
        if mirror:
            url = base + urlsplit(url).path.rpartition("/")[2]
    try:
        return download(url, _verify_bulk, updated_on)
    except DownloadError as error:
        raise KraftyError(
            f"Can't download {without_secrets(url)}: {error}. Try again later, or fetch the file "
            "by hand from https://www.fao.org/faostat/en/#data/TM and give it to --source."
        ) from error


def fetch_file(url: str) -> Download:
    try:
        return download(url, verify)
    except DownloadError as error:
        raise KraftyError(
            f"Can't download {without_secrets(url)}: {error}. "
            "You can also fetch the file by hand and give its path to --source."
        ) from error


def find_dataset(catalogue: object) -> tuple[str, date | None]:
    """The trade matrix's address, and the day that it was last updated."""
    match catalogue:
        case {"Datasets": {"Dataset": list(datasets)}}:
            for dataset in datasets:
                match dataset:
                    case {"DatasetCode": code, "FileLocation": str(url)} if code == DATASET_CODE:
                        return url, _day(str(dataset.get("DateUpdate")))
    raise DownloadError("it doesn't list the trade matrix")


def _day(timestamp: str) -> date | None:
    try:
        return datetime.fromisoformat(timestamp).date()
    except ValueError:
        return None


def _verify_bulk(path: Path) -> None:
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            raise KraftyError("what the server sent is not a zip file")
    verify(path)
