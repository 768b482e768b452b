"""The script, style sheet and map that pages hold or share."""

import hashlib
import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

from krafty_lib.warehouse.database.sql_files import sql_digest

_PACKAGE = Path(__file__).resolve().parents[1]
_ASSETS = _PACKAGE / "assets"
_IMPORT = re.compile(r'^import \{[^}]*\} from "(.*)";\n', re.MULTILINE)
_EXPORT_OR_INDENT = re.compile(r"^(export | +)", re.MULTILINE)


@cache
def read_asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


@cache
def script() -> str:
    """The modules as one plain script, since a page on disk may not import any.

    They then share a scope, in which a name that two of them define is a syntax error.
    """
    texts = {path: path.read_text(encoding="utf-8") for path in sorted(_ASSETS.rglob("*.js"))}
    imports = {
        path: [(path.parent / name).resolve() for name in _IMPORT.findall(text)]
        for path, text in texts.items()
    }
    modules = "".join(texts[path] for path in TopologicalSorter(imports).static_order())
    body = _EXPORT_OR_INDENT.sub("", _IMPORT.sub("", modules))
    return f'"use strict";\n{{\nconst WORLD = {read_asset("world.json").strip()};\n{body}}}\n'


def shared_name(ending: str) -> str:
    """Named for the design, so that a page never meets the script of another release."""
    return f"krafty-{design_digest()[:8]}.{ending}"


def digest_of(*inputs: object) -> str:
    """Differs when the inputs do, or when another release of krafty would draw them differently."""
    return hashlib.sha256(repr((design_digest(), inputs)).encode()).hexdigest()[:16]


@cache
def design_digest() -> str:
    digest = hashlib.sha256(sql_digest().encode())
    for path in sorted(_PACKAGE.rglob("*.*")):
        if "__pycache__" not in path.parts:
            digest.update(path.read_bytes())
    return digest.hexdigest()
