"""Turns templates and data into files that need nothing else."""

import base64
import gzip
import hashlib
import html
import json
import re
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from krafty_lib.report.findings import wording
from krafty_lib.warehouse.schema import definitions_digest
from krafty_lib.warehouse.sql_files import SQL_ROOT
from krafty_lib.words import counted, listed

_PACKAGE = Path(__file__).parents[1]
# What would start emphasis, code, a link, a table cell or a formula, and GitHub's bare links.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]|~$#@]|:(?=//)|(?<=www)\.")


@cache
def read_asset(name: str) -> str:
    return (_PACKAGE / "assets" / name).read_text(encoding="utf-8")


def render(template: str, **values: object) -> str:
    return _environment(is_markdown=template.endswith(".md")).get_template(template).render(values)


def render_blocks(name: str, **values: object) -> dict[str, str]:
    """The HTML that a template sets under each of its public names."""
    module = _environment(is_markdown=False).get_template(name).make_module(values)
    return {slot: text for slot, text in vars(module).items() if not slot.startswith("_")}


def pack(data: Mapping[str, Any]) -> str:
    """A page's data with the charts' specifications, compressed; base64 can't hold markup."""
    names = sorted(path.stem for path in (_PACKAGE / "assets" / "charts").iterdir())
    specs = {name: json.loads(read_asset(f"charts/{name}.json")) for name in names}
    text = json.dumps({**data, "specs": specs}, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=4, mtime=0)).decode()


def digest_of(*inputs: object) -> str:
    """Differs when the inputs do, or when another release of krafty would draw them differently."""
    return hashlib.sha256(repr((_design_digest(), inputs)).encode()).hexdigest()[:16]


@cache
def _design_digest() -> str:
    digest = hashlib.sha256(definitions_digest().encode())
    for path in sorted([*_PACKAGE.rglob("*.*"), *(SQL_ROOT / "report").iterdir()]):
        if "__pycache__" not in path.parts:
            digest.update(path.read_bytes())
    return digest.hexdigest()


def markdown_text(value: object) -> str:
    """Any value as one line that Markdown shows as it is; `Markup` is text of our own."""
    if isinstance(value, Markup):
        return value
    line = " ".join(str(value).split())
    return html.escape(_MARKDOWN_SYNTAX.sub(r"\\\g<0>", line), quote=False)


@cache
def _vega() -> Markup:
    import vl_convert

    return Markup(vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;"))


@cache
def _environment(*, is_markdown: bool) -> Environment:
    environment = Environment(
        loader=PackageLoader("krafty_lib.report"),
        autoescape=select_autoescape(["html"]),
        finalize=markdown_text if is_markdown else None,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters |= {
        "amount": wording.amount,
        "percent": wording.percent,
        "counted": counted,
        "listed": listed,
    }
    environment.globals |= {
        "asset": lambda name: Markup(read_asset(name)),
        "movement": wording.movement,
        "vega": _vega,
        "version": version("krafty"),
    }
    return environment
