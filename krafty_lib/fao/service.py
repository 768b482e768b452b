"""FAO's bulk service: a catalogue of data sets, and one zip for each."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from urllib.parse import urlsplit

from krafty_lib.errors import KraftyError, RetryableError
from krafty_lib.fao.download import Download, Verify, download
from krafty_lib.fao.locations import without_secrets
from krafty_lib.fao.transport import Pace, get, raise_for_status
from krafty_lib.text.progress import say

BASE_URL = "https://bulks-faostat.fao.org/production/"
CATALOGUE_NAME = "datasets_E.json"
# FAO's has 0.1 MB.
MAX_CATALOGUE_BYTES = 20 * 10**6

_WEB_PAGE = "the server sent a web page in place of the file"


@dataclass(frozen=True)
class Dataset:
    code: str
    """What finds it in the catalogue, where names are nearly alike."""
    file_name: str
    """Its usual name, for when the catalogue is missing."""
    option: str
    """The option that takes a copy fetched by hand."""


TRADE = Dataset("TM", "Trade_DetailedTradeMatrix_E_All_Data_(Normalized).zip", "--source")
PRODUCTION = Dataset(
    "QCL", "Production_Crops_Livestock_E_All_Data_(Normalized).zip", "--production"
)


def fetch_release(verify: Verify, dataset: Dataset = TRADE) -> Download:
    """FAO's present release. Its headers tell whether it changed: the catalogue's date doesn't."""

    def verify_zip(path: Path) -> None:
        # FAO has no other file at this address, so anything else is a notice of maintenance.
        if _is_web_page(path):
            raise RetryableError(_WEB_PAGE)
        if not _start_of(path).startswith(b"PK"):
            raise RetryableError("what the server sent is not a zip file")
        verify(path)

    mirror = os.environ.get("KRAFTY_FAO_URL")
    base = (mirror or BASE_URL).rstrip("/") + "/"
    url, updated_on = base + dataset.file_name, None
    advice = (
        "Try again later, or fetch the file by hand from "
        f"https://www.fao.org/faostat/en/#data/{dataset.code} and give it to {dataset.option}."
    )
    with _failure_explained(url, advice):
        try:
            listed, updated_on = find_dataset(_catalogue(base), dataset)
            url = base + urlsplit(listed).path.rpartition("/")[2] if mirror else listed
        except RetryableError:
            raise  # The file is on the same server.
        except KraftyError as error:
            say(f"FAO's catalogue is of no use ({error}); trying the file's usual address.")
        return download(url, verify_zip, updated_on)


def fetch_file(url: str, verify: Verify) -> Download:
    def verify_file(path: Path) -> None:
        if _is_web_page(path):
            raise KraftyError(_WEB_PAGE)
        verify(path)

    with _failure_explained(url, "You can also fetch the file by hand and give its path."):
        return download(url, verify_file)


def find_dataset(catalogue: object, dataset: Dataset) -> tuple[str, date | None]:
    """Its address, and the day that it was last updated."""
    match catalogue:
        case {"Datasets": {"Dataset": list(entries)}}:
            for entry in entries:
                match entry:
                    case {"DatasetCode": dataset.code, "FileLocation": str(url)}:
                        return url, _day(str(entry.get("DateUpdate")))
    raise KraftyError(f"it doesn't list the data set {dataset.code}")


def _catalogue(base: str) -> object:
    body = bytearray()
    with get(base + CATALOGUE_NAME) as response:
        raise_for_status(response)
        for piece in Pace().read(response):
            body += piece
            if len(body) > MAX_CATALOGUE_BYTES:
                raise KraftyError("it is too long")
    try:
        return json.loads(body)
    except ValueError:
        raise KraftyError("it is not JSON") from None


def _day(timestamp: str) -> date | None:
    try:
        return datetime.fromisoformat(timestamp).date()
    except ValueError:
        return None


@contextmanager
def _failure_explained(url: str, advice: str) -> Iterator[None]:
    try:
        yield
    except KraftyError as error:
        kind = RetryableError if isinstance(error, RetryableError) else KraftyError
        cause = str(error).rstrip(".")
        raise kind(f"Can't download {without_secrets(url)}: {cause}. {advice}") from None


def _is_web_page(path: Path) -> bool:
    return bool(re.match(rb"\W*<(!doctype|html|head|body|\?xml)", _start_of(path), re.IGNORECASE))


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(200)
