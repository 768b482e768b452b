"""FAO's bulk service: a catalogue of data sets, and one zip for each."""

import os
import re
from datetime import date, datetime
from pathlib import Path
from urllib.parse import urlsplit

from krafty_lib.errors import KraftyError, TransientError
from krafty_lib.fao.download import Download, Verify, download
from krafty_lib.fao.locations import without_secrets
from krafty_lib.fao.transport import DownloadError, PassingError, get_json
from krafty_lib.progress import say

BASE_URL = "https://bulks-faostat.fao.org/production/"
CATALOGUE_NAME = "datasets_E.json"
BULK_NAME = "Trade_DetailedTradeMatrix_E_All_Data_(Normalized).zip"
# A data set on fertilisers has nearly the same name, so the code is what tells them apart.
DATASET_CODE = "TM"

_WEB_PAGE = "the server sent a web page in place of the file"


def fetch_release(verify: Verify) -> Download:
    """FAO's present release. Its headers tell whether it changed: the catalogue's date doesn't."""
    mirror = os.environ.get("KRAFTY_FAO_URL")
    base = (mirror or BASE_URL).rstrip("/") + "/"
    url, updated_on, is_outage = base + BULK_NAME, None, False
    try:
        listed, updated_on = find_dataset(get_json(base + CATALOGUE_NAME))
        url = base + urlsplit(listed).path.rpartition("/")[2] if mirror else listed
    except DownloadError as error:
        say(f"FAO's catalogue is unavailable ({error}); trying the file's usual address.")
        is_outage = isinstance(error, PassingError)

    def verify_bulk(path: Path) -> None:
        # FAO has no other file at this address, so anything else is a notice of maintenance.
        if _is_web_page(path):
            raise PassingError(_WEB_PAGE)
        if not _start_of(path).startswith(b"PK"):
            raise PassingError("what the server sent is not a zip file")
        verify(path)

    try:
        return download(url, verify_bulk, updated_on)
    except DownloadError as error:
        advice = (
            "Try again later, or fetch the file by hand from "
            "https://www.fao.org/faostat/en/#data/TM and give it to --source."
        )
        raise _failure(url, error, advice, may_pass=is_outage) from None


def fetch_file(url: str, verify: Verify) -> Download:
    def verify_file(path: Path) -> None:
        if _is_web_page(path):
            raise KraftyError(_WEB_PAGE)
        verify(path)

    try:
        return download(url, verify_file)
    except DownloadError as error:
        advice = "You can also fetch the file by hand and give its path to --source."
        raise _failure(url, error, advice) from None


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


def _failure(url: str, error: DownloadError, advice: str, may_pass: bool = False) -> KraftyError:
    message = f"Can't download {without_secrets(url)}: {error}. {advice}"
    if may_pass or isinstance(error, PassingError):
        return TransientError(message, str(error))
    return KraftyError(message)


def _is_web_page(path: Path) -> bool:
    return bool(re.match(rb"\W*<(!doctype|html|head|body|\?xml)", _start_of(path), re.IGNORECASE))


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(200)
