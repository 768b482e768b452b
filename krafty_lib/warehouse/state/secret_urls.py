"""Keeps a source's password or token beside the warehouse, since warehouses get passed on."""

import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile

from krafty_lib.errors import KraftyError
from krafty_lib.fao.locations import is_withheld, storable, without_secrets
from krafty_lib.warehouse.state.folder import StateFolder

_FILE_NAME = "urls.json"


def withhold_secrets(state: StateFolder, locations: Sequence[str]) -> tuple[str, ...]:
    """The locations in their stored form, from which `with_secrets` gets the whole ones back."""
    kept = _read(state)
    whole = [url for url in locations if storable(url) != url and not is_withheld(url)]
    urls = kept | {storable(url): url for url in whole}
    if urls != kept:
        state.path.mkdir(parents=True, exist_ok=True)
        # A temporary file is readable by its owner alone.
        with NamedTemporaryFile("w", dir=state.path, suffix=".tmp", delete=False) as file:
            json.dump(urls, file)
        Path(file.name).replace(state.path / _FILE_NAME)
    return tuple(map(storable, locations))


def with_secrets(state: StateFolder, locations: Sequence[str]) -> tuple[str, ...]:
    """The locations as they can be fetched. Whole addresses among them are kept for next time."""
    stored, kept = withhold_secrets(state, locations), _read(state)
    whole = tuple(
        kept.get(key, key) if is_withheld(given) else given
        for given, key in zip(locations, stored, strict=True)
    )
    for url in filter(is_withheld, whole):
        raise KraftyError(
            f"The warehouse doesn't keep the whole address of {without_secrets(url)}, which may "
            "hold a token. Give the whole address again."
        )
    return whole


def _read(state: StateFolder) -> dict[str, str]:
    try:
        kept = dict(json.loads((state.path / _FILE_NAME).read_bytes()))
    except (FileNotFoundError, NotADirectoryError, ValueError, TypeError):
        return {}
    return {storable(key): url for key, url in kept.items()}
