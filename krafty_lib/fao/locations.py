"""The paths and URLs that users give as sources: what tells two apart, and what is secret."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from krafty_lib.errors import KraftyError

# Ends a stored address whose password or query was left out.
_WITHHELD = "#withheld"
# The same in warehouses of format 1, where the digest after it covers tokens too.
_WITHHELD_IN_FORMAT_1 = "#hidden-"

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
    """An address fit to show: no user name, password or query."""
    scheme, _, rest = url.partition("://")
    # A password that was typed unescaped may hold any of / ? # @; a path may hold an @.
    rest = re.sub(r"^([^/?#]*|[^/?#:\[]*:(?!\d*/)[^@]*)@", "", rest)
    return f"{scheme}://{re.split('[?#]', rest)[0]}"


def storable(location: str) -> str:
    """Fit for a warehouse that may be passed on; the same whatever the password or token."""
    if not is_url(location) or is_withheld(location) or without_secrets(location) == location:
        return location
    query = location.partition("#")[0].partition("?")[2]
    choice = "&".join(sorted(filter(_chooses_the_file, query.split("&"))))
    digest = f"-{hashlib.sha256(choice.encode()).hexdigest()[:8]}" if choice else ""
    return f"{without_secrets(location)}{_WITHHELD}{digest}"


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
    if any(is_url(location) and _WITHHELD_IN_FORMAT_1 in location for location in held):
        held, given = (
            [without_secrets(location) if is_url(location) else location for location in side]
            for side in (held, given)
        )
    return sorted(map(identity, held)) == sorted(map(identity, given))


def checksum_of(path: Path) -> str:
    if path.exists() and not path.is_file():
        raise KraftyError(f"{path} is not a file. For a folder, name the files in it.")
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise KraftyError(f"Can't read {path}: {error.strerror}.") from error


def _chooses_the_file(parameter: str) -> bool:
    name, _, value = map(unquote, parameter.partition("="))
    return bool(name) and (not _GRANTS_ACCESS.fullmatch(name) or bool(_FILE_NAME.fullmatch(value)))
