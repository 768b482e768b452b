"""The paths and URLs that users give as sources."""

import hashlib
import re
from pathlib import Path
from urllib.parse import urlsplit

_HIDDEN = "#hidden-"


def is_url(location: str) -> bool:
    return bool(re.match(r"https?://", location, re.IGNORECASE))


def absolute(location: str) -> str:
    if is_url(location):
        return location
    # A link to "the latest file" stays a link, so that it is followed anew at each refresh.
    path = Path(location).expanduser()
    return str(path.parent.resolve() / path.name)


def without_secrets(url: str) -> str:
    """An address fit to show: no user name, password or query."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def storable(location: str) -> str:
    """Fit for a warehouse that may be passed on, yet different for a different query."""
    if not is_url(location) or without_secrets(location) == location:
        return location
    query = hashlib.sha256(urlsplit(location).query.encode()).hexdigest()[:8]
    return f"{without_secrets(location)}{_HIDDEN}{query}"


def lacks_its_secrets(location: str) -> bool:
    return is_url(location) and _HIDDEN in location
