"""Installs a release of krafty, or another package, in an environment of its own."""

import subprocess
import sys
from pathlib import Path

from uv import find_uv_bin

PROJECT = Path(__file__).parents[1]


def uv(*arguments):
    subprocess.run([find_uv_bin(), "--quiet", *map(str, arguments)], check=True)


def install(folder, requirement, *options):
    """The folder of the new environment's programs."""
    uv("venv", "--python", sys.executable, folder)
    uv("pip", "install", "--python", folder, requirement, *options)
    return folder / "bin"
