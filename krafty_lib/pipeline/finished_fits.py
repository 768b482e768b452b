"""Fits that are done but not yet published, so that an interrupted refresh keeps its work."""

import pickle
import shutil
from importlib.metadata import version
from pathlib import Path

from krafty_lib.trade.results import ItemFit


class FinishedFits:
    def __init__(self, folder: Path) -> None:
        self._root = folder
        self._folder = folder / version("krafty")

    def get(self, digest: str) -> ItemFit | None:
        try:
            fit: ItemFit = pickle.loads((self._folder / digest).read_bytes())
        except (FileNotFoundError, EOFError, pickle.UnpicklingError):
            # A file cut short by a kill is fitted again.
            return None
        return fit

    def put(self, digest: str, fit: ItemFit) -> None:
        # Pickles run code when read, so nobody else may write here.
        self._root.mkdir(mode=0o700, exist_ok=True)
        self._folder.mkdir(exist_ok=True)
        (self._folder / digest).write_bytes(pickle.dumps(fit))

    def clear(self) -> None:
        shutil.rmtree(self._root, ignore_errors=True)
