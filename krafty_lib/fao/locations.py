"""The paths and URLs that users give as sources: what tells two apart, and what is secret."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from krafty_lib.errors import KraftyError

# Ends a stored address whose password, folders or query were left out.
_WITHHELD = "#withheld"
# The same in warehouses of format 1, where the digest after it covers tokens too.
_WITHHELD_IN_FORMAT_1 = "#hidden-"
_FOLDERS_WITHHELD = re.compile(r"/withheld-[0-9a-f]{8}")

# Parameters that grant access to a file, as opposed to those that choose one.
_GRANTS_ACCESS = re.compile(
    r"""
    x-amz-.* | x-goog-.* | x-oss-.* | .*access_?(key_?)?id | key-pair-id | policy  # S3 and the like
    | s[etpvri] | s(ip|pr|rt|s|dd) | sk(oid|tid|[tesv])                           # Azure
    | (.*[-_.])?(sig|key|auth|jwt|hmac|nonce|exp|expires|expiry|credentials?)([-_.]?at)?
    | .*(token|signature|secret|password|apikey|accesskey).*
    """,
    re.IGNORECASE | re.VERBOSE,
)
_FILE_NAME = re.compile(r".*\.(csv|tsv|txt|zip|gz|parquet|xlsx?)", re.IGNORECASE)


def is_url(location: str) -> bool:
    return bool(re.match(r"https?://", location, re.IGNORECASE))


def absolute(location: str) -> str:
    """Links stay links, so that one to "the latest" file or folder is followed anew each time."""
    return location if is_url(location) else str(Path(location).expanduser().absolute())


def without_secrets(url: str) -> str:
    """An address fit to show: its host and the file's name. All else may hold a token."""
    host, folders, name = _split(url)
    return host + "/..." * bool(folders) + name


def file_name(url: str) -> str:
    """What to call the download, safe as the name of a file."""
    name = unquote(_split(url)[2].lstrip("/"))
    return re.sub(r"[^\w()., -]", "_", name).strip(". ")[-120:] or "download"


def without_login(url: str) -> str:
    """What chooses the file: the same whatever the password, or the token in the query."""
    return "".join(_split(url)) + _digest_of_query(url)


def storable(location: str) -> str:
    """Fit for a warehouse that may be passed on. Digests stand for the folders and the query."""
    if not is_url(location) or without_secrets(location) == location:
        return location
    host, folders, name = _split(location)
    if folders and not _FOLDERS_WITHHELD.fullmatch(folders):
        folders = f"/withheld-{_digest(folders)}"
    if is_withheld(location):
        return f"{host}{folders}{name}#{location.partition('#')[2]}"
    return f"{host}{folders}{name}{_digest_of_query(location) or _WITHHELD}"


def is_withheld(location: str) -> bool:
    """Whether this is the stored form of an address, which can't be fetched as it is."""
    return is_url(location) and (_WITHHELD in location or _WITHHELD_IN_FORMAT_1 in location)


def identity(location: str) -> str:
    """Equal for two locations that lead to one file, by whichever links or credentials."""
    if is_url(location):
        return storable(location).removesuffix(_WITHHELD)
    path = Path(location)
    return str(path.parent.resolve() / path.name)


def are_same(held: Sequence[str], given: Sequence[str]) -> bool:
    """Whether the locations that a warehouse holds and those given now are one source."""
    sides = [sorted(map(identity, side)) for side in (held, given)]
    if any(is_url(location) and _WITHHELD_IN_FORMAT_1 in location for location in held):
        sides = [[location.partition("#")[0] for location in side] for side in sides]
    return sides[0] == sides[1]


def checksum_of(path: Path) -> str:
    if path.exists() and not path.is_file():
        raise KraftyError(f"{path} is not a file. For a folder, name the files in it.")
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise KraftyError(f"Can't read {path}: {error.strerror}.") from error


def _split(url: str) -> tuple[str, str, str]:
    """Scheme and host, folders, and a file's name if the path ends in one; no login or query."""
    scheme, _, rest = url.partition("://")
    # A password that was typed unescaped may hold any of / ? # @; a path may hold an @.
    rest = re.sub(r"^([^/?#]*|[^/?#:\[]*:(?!\d*/)[^@]*)@", "", rest)
    host, slash, path = re.split("[?#]", rest)[0].partition("/")
    last = path.rpartition("/")[2]
    name = f"/{last}" if _FILE_NAME.fullmatch(last) else ""
    return f"{scheme}://{host}", (slash + path).removesuffix(name), name


def _digest_of_query(url: str) -> str:
    query = url.partition("#")[0].partition("?")[2]
    choice = "&".join(sorted(filter(_chooses_the_file, query.split("&"))))
    return f"{_WITHHELD}-{_digest(choice)}" if choice else ""


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def _chooses_the_file(parameter: str) -> bool:
    name, _, value = map(unquote, parameter.partition("="))
    return bool(name) and (not _GRANTS_ACCESS.fullmatch(name) or bool(_FILE_NAME.fullmatch(value)))
