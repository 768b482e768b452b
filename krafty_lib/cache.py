"""Where krafty keeps the files that it can make or fetch again."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    root = os.environ.get("KRAFTY_CACHE_DIR") or platformdirs.user_cache_dir("krafty")
    return Path(root).expanduser().absolute()
