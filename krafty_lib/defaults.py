"""The defaults that the command line and the flows share."""

import os
from pathlib import Path

import platformdirs

DB = Path("krafty.duckdb")
REPORTS = Path("reports")
# Long enough for another program's statement to end, short enough that a person will wait.
WAIT_SECONDS = 30.0


def cache_folder() -> Path:
    """Where krafty keeps the files that it can make or fetch again."""
    root = os.environ.get("KRAFTY_CACHE_DIR") or platformdirs.user_cache_dir("krafty")
    return Path(root).expanduser().absolute()
